"""The commands that explain, inspect and correct the recognition of one page."""

import json
import sys
from argparse import Namespace

from inklogic import domains
from inklogic.apps.cli.batch import get_method, recognize_page, report_unapplied_corrections
from inklogic.apps.cli.console import print_message
from inklogic.apps.cli.inputs import read_selected_page
from inklogic.apps.cli.outputs import choose_format, write_output, write_result
from inklogic.core.errors import InklogicError
from inklogic.core.methods import Method
from inklogic.core.printable import printable
from inklogic.output.explanation.doubts import Doubts, doubts
from inklogic.output.explanation.explainer import why, why_net, why_not
from inklogic.output.explanation.explanation import Explanation
from inklogic.output.explanation.nets import NetExplanation
from inklogic.output.explanation.picture import explanation_svg
from inklogic.output.explanation.refusal import Refusal
from inklogic.output.text import format_diagram_table
from inklogic.recognition.correcting import UNCHANGED_NOTICE, correct, list_corrections, undo_correction
from inklogic.recognition.corrections.store import ROLES
from inklogic.recognition.interpretation.fact_export import export_facts
from inklogic.recognition.net_corrections import join_nets, split_net
lazy from inklogic.output.explanation.constraint_history import why_constraint


def run_why(options: Namespace) -> int:
    if options.shape or options.constraint:
        return _explain_constraint(options)
    if not options.file or bool(options.symbol) == bool(options.strokes):
        raise InklogicError("name a file, and either the id of a symbol or net, or --strokes with --not")
    is_net = bool(options.symbol) and options.symbol.startswith("n")
    if (options.strokes and options.not_label is None) or (is_net and options.not_label is not None):
        raise InklogicError("--not LABEL goes with a symbol or with --strokes, and --strokes needs it")
    diagram = recognize_page(read_selected_page(options), options.domain, get_method(options))
    if options.strokes:
        return _write_answer(why_not(diagram, options.not_label, options.strokes), options)
    return _write_answer(
        why_net(diagram, options.symbol) if is_net else why(diagram, options.symbol, options.not_label),
        options,
    )


def _explain_constraint(options: Namespace) -> int:
    format_name = choose_format(options, "text", "json", "svg")
    if options.file or not (options.shape and options.constraint) or format_name == "svg":
        raise InklogicError("--shape and --constraint go together, with no file, and give text or JSON")
    answer = why_constraint(options.domain or domains.DEFAULT, options.shape, options.constraint)
    write_output(json.dumps(answer.to_dict()) if format_name == "json" else str(answer), options.output)
    return 0


def run_doubts(options: Namespace) -> int:
    return _write_answer(
        doubts(
            recognize_page(read_selected_page(options), options.domain, get_method(options)),
            options.count,
        ),
        options,
    )


def _write_answer(answer: Explanation | Refusal | NetExplanation | Doubts, options: Namespace) -> int:
    text = answer.text(options.full) if isinstance(answer, Explanation | Refusal) else str(answer)
    write_result(answer, options, text, explanation_svg, answer.sketch.page)
    return 0


def run_correct(options: Namespace) -> int:
    sketch = read_selected_page(options)
    changes = {name: getattr(options, name) for name in ("label", *ROLES, "text", "value")}
    if options.symbols or options.strokes or any(value is not None for value in changes.values()):
        if options.undo is not None:
            raise InklogicError("--undo goes alone")
        diagram = correct(sketch, options.domain, options.symbols, strokes=options.strokes, **changes)
        if options.domain is None and diagram.domain:
            print_message(f"No --domain was given, so the ids are those of {diagram.domain.directory.name}.")
        if UNCHANGED_NOTICE in diagram.sketch.notices:
            print_message(f"{sketch.name}: {UNCHANGED_NOTICE}")
        report_unapplied_corrections(diagram)
        print(format_diagram_table(diagram))
        return 0
    if options.undo is not None:
        undo_correction(sketch, options.undo)
    if not (corrections := list_corrections(sketch)):
        print_message(f"{sketch.name} has no corrections")
    for number, line in enumerate(corrections, 1):
        print(printable(f"{number}. {line}"))
    return 0


def run_net_correction(options: Namespace) -> int:
    correct_nets = join_nets if options.command == "join" else split_net
    diagram = correct_nets(read_selected_page(options), options.domain, options.first, options.second)
    report_unapplied_corrections(diagram)
    print(format_diagram_table(diagram))
    return 0


def run_facts(options: Namespace) -> int:
    solution = recognize_page(read_selected_page(options), options.domain, Method(options.method)).solution
    sys.stdout.writelines(f"{line}\n" for line in (export_facts(solution.scene) if solution else ()))
    return 0
