"""The commands about single symbols."""

import json
import shlex
from argparse import Namespace
from functools import partial

from inklogic.apps.cli.batch import PageBatch, load_checked_domain
from inklogic.apps.cli.console import print_message
from inklogic.apps.cli.inputs import get_selection, read_selected_page, report_notices
from inklogic.apps.cli.outputs import write_result, write_text_file
from inklogic.core.errors import InklogicError
from inklogic.core.methods import Method
from inklogic.core.printable import printable
from inklogic.core.sketch import Sketch
from inklogic.language.domain import Domain
from inklogic.learning.teaching.draft import lock_domain_directory
from inklogic.learning.teaching.examples import read_drawings
from inklogic.learning.teaching.near_misses import answer, near_misses
from inklogic.learning.teaching.teacher import Teacher, undo_teach
from inklogic.matching.perception.describing import describe
from inklogic.matching.perception.description import description_svg
from inklogic.matching.perception.notation import near_misses_svg
from inklogic.output.text import format_columns
from inklogic.recognition.classification import Ranking, classify

MAX_PREVIEWS = 3  # more lessons get one summary line each


def run_describe(options: Namespace) -> int:
    description = describe(
        read_selected_page(options),
        options.domain,
        name=options.name,
        any_orientation=options.any_orientation,
        mirrored=options.mirrored,
        keep_text=options.keep_text,
        settings=dict(options.settings),
    )
    text = "\n".join(map(printable, description.text(options.trails, options.full).splitlines()))
    write_result(description, options, text, description_svg)
    return 0


def run_teach(options: Namespace) -> int:
    if options.undo == bool(options.files) or (options.undo and options.dry_run):
        raise InklogicError("name the drawings to teach, or give --undo alone")
    if options.undo:
        for change in undo_teach(options.domain):
            print_message(change)
        return 0
    with lock_domain_directory(options.domain):
        return _teach_drawings(options)


def _teach_drawings(options: Namespace) -> int:
    teacher = Teacher(
        options.domain,
        any_orientation=options.any_orientation,
        mirrored=options.mirrored,
        keep_text=options.keep_text,
        leads=options.leads,
        only=options.only,
        force=options.force,
        replace=options.replace,
        settings=dict(options.settings),
    )
    batch = PageBatch[None](options)
    read = partial(read_drawings, selection=get_selection(options), wire_label=teacher.draft.wire_label)
    drawings = [drawing for file in batch.files for drawing in batch.attempt(read, file) or []]
    for drawing in drawings:
        report_notices(drawing.sketch)
    selected = list(filter(teacher.should_learn, drawings))
    if not (selected or batch.failed):
        labels = ", ".join(sorted({drawing.label for drawing in drawings})) or "no symbol"
        raise InklogicError(
            f"nothing to teach: these files have {labels}, and none of that is new or asked for"
        )
    lessons = [lesson for drawing in selected if (lesson := batch.attempt(teacher.learn, drawing))]
    if options.dry_run:
        teacher.draft.validate()
    else:
        teacher.draft.save()
    is_detailed = options.dry_run or len(lessons) <= MAX_PREVIEWS
    for lesson in lessons:
        print_message(lesson)
        for line in (lesson.preview if is_detailed else lesson.summary).splitlines():
            print_message(f"  {line}")
    if options.dry_run:
        print_message("Nothing was written.")
    elif any(lesson.change != "nothing" for lesson in lessons):
        print_message(f"To undo this: inklogic teach --domain {shlex.quote(options.domain)} --undo")
    return int(batch.failed)


def _format_ranking(ranking: Ranking, name: str, brief: bool) -> str:
    rows = [("shape", "confidence", *(() if brief else ("mismatch", "ink left over")), "likeness")]
    for choice in ranking.choices:
        fit = () if brief else (f"{choice.mismatch:.2f}", f"{choice.leftover:.0%}")
        rows.append(
            (
                choice.label,
                f"{choice.confidence:.2f}",
                *fit,
                "" if choice.likeness is None else f"{choice.likeness:.2f}",
            )
        )
    table = format_columns(rows, right=range(1, len(rows[0])), indent="  ") if ranking.choices else []
    return "\n".join([printable(f"{name}: {ranking.label}"), *table])


def _classify_to_output(sketch: Sketch, domain: Domain, method: str, as_json: bool, brief: bool) -> str:
    ranking = classify(sketch, domain, method)
    return json.dumps(ranking.to_dict(brief)) if as_json else _format_ranking(ranking, sketch.name, brief)


def run_classify(options: Namespace) -> int:
    domain, batch = load_checked_domain(options, Method(options.method)), PageBatch[str](options)
    as_json = options.format == "json"
    for _, text in batch.run(
        _classify_to_output, domain=domain, method=options.method, as_json=as_json, brief=not options.full
    ):
        print(text, flush=True)
    return int(batch.failed)


def run_near_misses(options: Namespace) -> int:
    if conflicting := set(options.yes) & set(options.no):
        raise InklogicError(f"near miss {min(conflicting)} cannot get both yes and no")
    if options.output and options.output.suffix.lower() != ".svg":
        raise InklogicError(f"{options.output}: the picture's name must end in .svg")
    if answers := dict.fromkeys(options.yes, True) | dict.fromkeys(options.no, False):
        for change in answer(options.domain, options.shape, answers):
            print_message(change)
    misses = near_misses(options.domain, options.shape)
    if not misses:
        print_message(f"{options.shape} has no uncertain constraint that a drawing can test")
        return 0
    rows = [("number", "breaks", "which is", "and with it")]
    rows += [
        (
            str(miss.number),
            miss.tests,
            "kept" if miss.is_described else "dropped",
            ", ".join(miss.also_breaks),
        )
        for miss in misses
    ]
    print("\n".join(format_columns(rows)))
    if options.output:
        write_text_file(options.output, near_misses_svg(options.shape, misses))
    return 0
