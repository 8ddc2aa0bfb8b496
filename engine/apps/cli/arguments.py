"""The argument parser. This module must not import a numeric library."""

import re
from argparse import Action, ArgumentParser, BooleanOptionalAction
from collections.abc import Callable
from pathlib import Path
from typing import Any
lazy from importlib.metadata import version

from inklogic import domains
from inklogic.apps.cli.option_groups import (
    DOMAIN_HELP,
    build_basic_method_options,
    build_batch_options,
    build_domain_options,
    build_format_options,
    build_method_options,
    build_output_options,
    build_perception_options,
    build_selection_options,
)
from inklogic.apps.cli.option_types import (
    parse_positive_int,
)
from inklogic.core.methods import CONCEPTUAL, INSTANCES, JOINT

STROKES_HELP = "ink by its numbers, as in 3-6,9[0:41]"

_AddCommand = Callable[..., ArgumentParser]  # takes a name, a summary and parent parsers


class _IntermixedParser(ArgumentParser):
    """Lets options come between a command's positional arguments, even optional ones."""

    _is_parsing = False

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        self._negative_number_matcher = re.compile(r"-\.?\d")  # so that a region may start with one
        if self._is_parsing or "--" in args:
            return super().parse_known_args(args, namespace)
        self._is_parsing = True
        try:
            return self.parse_known_intermixed_args(args, namespace)
        finally:
            self._is_parsing = False


class _VersionAction(Action):
    """Unlike argparse's own, it loads the package metadata only when the option is given."""

    def __call__(self, parser: ArgumentParser, *_: Any, **__: Any) -> None:
        print(f"inklogic {version('inklogic')}")
        parser.exit()


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        "inklogic", description="Turn pen-drawn diagrams into structured ones, and say why."
    )
    parser.add_argument("--version", action=_VersionAction, nargs=0, help="print the version and exit")
    commands = parser.add_subparsers(
        dest="command", required=True, metavar="COMMAND", parser_class=_IntermixedParser
    )

    def add_command(name: str, summary: str, *parents: ArgumentParser) -> ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, parents=list[Any](parents))

    _add_page_commands(add_command)
    _add_question_commands(add_command)
    _add_authoring_commands(add_command)
    _add_fitting_commands(add_command)
    _add_teaching_commands(add_command)
    _add_interface_commands(add_command)
    return parser


def _add_page_commands(add_command: _AddCommand) -> None:
    recognize = add_command(
        "recognize",
        "read drawings as labelled, linked diagrams",
        build_method_options(),
        build_batch_options(),
        build_selection_options(),
    )
    recognize.add_argument(
        "--format",
        metavar="F",
        help="table, json, svg (neatened), annotated (the ink, labelled), excalidraw, drawio, pptx, xopp,"
        " tikz, mermaid, dot, graphml, inkml, and if the domain maps them spice, verilog, gedcom"
        " (default: by the ending of -o, or table)",
    )
    recognize.add_argument(
        "--no-transcribe", dest="transcribe", action="store_false", help="do not read the handwriting"
    )

    add_command(
        "transcribe",
        "read files that have only handwriting",
        build_batch_options(),
        build_format_options(),
        build_selection_options(),
    )

    segment = add_command(
        "segment",
        "group a drawing's ink in three ways, with no domain",
        build_batch_options(),
        build_selection_options(),
    )
    segment.add_argument("--format", choices=("json", "svg"), help="default: by the ending of -o, or json")
    segment.add_argument("--strong", action="store_true", help="part it only at strong breaks")
    for subparser in (recognize, segment):
        subparser.add_argument(
            "-o", "--output", type=Path, help="the file to write; for several drawings, a directory"
        )

    convert = add_command("convert", "write a file's ink as InkML", build_selection_options())
    convert.add_argument("file", metavar="IN", help="ink in any format, or - for standard input")
    convert.add_argument("output", metavar="OUT.inkml", help="or - for standard output")


def _add_question_commands(add_command: _AddCommand) -> None:
    why = add_command(
        "why",
        "explain a symbol, a net, or a constraint of a taught shape",
        build_method_options(),
        build_output_options(),
        build_selection_options(),
    )
    why.add_argument("file", nargs="?", metavar="FILE")
    why.add_argument("symbol", nargs="?", metavar="ID", help="as 'recognize' prints it, such as s3 or n1")
    why.add_argument("--not", dest="not_label", metavar="LABEL", help="say why it is not this label")
    why.add_argument("--strokes", help=f"in place of an id: {STROKES_HELP}")
    why.add_argument("--full", action="store_true", help="show every part, constraint and cost")
    why.add_argument("--shape", help="in place of a file: a taught shape")
    why.add_argument("--constraint", metavar="TEXT", help="say why that shape has this, or lacks it")

    doubts = add_command(
        "doubts",
        "list the most doubtful symbols and the next best readings",
        build_method_options(),
        build_output_options(),
        build_selection_options(),
    )
    doubts.add_argument("file", metavar="FILE")
    doubts.add_argument(
        "--count", type=parse_positive_int, default=5, metavar="N", help="default: %(default)s"
    )

    correct = add_command(
        "correct",
        "correct a symbol of a drawing, or list its corrections",
        build_domain_options(),
        build_selection_options(),
    )
    correct.add_argument("file", metavar="FILE")
    correct.add_argument("symbols", nargs="*", metavar="ID", help="several become one symbol")
    correct.add_argument("--strokes", default="", help=f"as well or instead: {STROKES_HELP}")
    correct.add_argument("--label")
    for role in ("source", "target", "owner"):
        correct.add_argument(f"--{role}", metavar="ID", help="a symbol, or 'nothing'")
    correct.add_argument("--text", help="what it says, or its name")
    correct.add_argument("--value", help="such as 10k")
    correct.add_argument(
        "--undo", nargs="?", const=0, type=parse_positive_int, metavar="N", help="default: the latest"
    )

    for name, summary in (
        ("join", "connect two nets of a drawing"),
        ("split", "separate two parts of a net"),
    ):
        net_correction = add_command(name, summary, build_domain_options(), build_selection_options())
        net_correction.add_argument("file", metavar="FILE")
        net_correction.add_argument(
            "first", metavar="FIRST", help="a wire, a net, a terminal such as s3.out, or strokes"
        )
        net_correction.add_argument("second", metavar="SECOND", help="likewise")


def _add_authoring_commands(add_command: _AddCommand) -> None:
    init = add_command("init", "start a domain in a new directory")
    init.add_argument("name", metavar="NAME")
    init.add_argument("--from", dest="source", metavar="DOMAIN", help="copy this one")

    add_command("check", "report the errors and warnings of a domain", build_format_options()).add_argument(
        "domain", metavar="DOMAIN", help=DOMAIN_HELP
    )

    show = add_command("show", "draw what a domain's descriptions mean, or print its program")
    show.add_argument("domain", metavar="DOMAIN", help=DOMAIN_HELP)
    show.add_argument("shape", nargs="?", metavar="SHAPE", help="show all the forms of this one")
    show.add_argument("--format", choices=("text", "svg"), help="default: by the ending of -o, or text")
    show.add_argument("--program", action="store_true", help="print the compiled rules instead")
    show.add_argument(
        "--method", choices=(JOINT, CONCEPTUAL), default=JOINT, help="of the program (default: %(default)s)"
    )

    ladder = add_command("import", "translate LADDER descriptions into the shape language")
    ladder.add_argument("file", metavar="FILE")
    for subparser in (show, ladder):
        subparser.add_argument("-o", "--output", type=Path, help="the file to write")

    facts = add_command(
        "facts",
        "print a drawing's primitives, candidates and evidence as clingo facts",
        build_basic_method_options(),
        build_selection_options(),
    )
    facts.add_argument("file", metavar="FILE")


def _add_fitting_commands(add_command: _AddCommand) -> None:
    evaluate = add_command(
        "evaluate",
        "score recognition against labelled ink",
        build_method_options(),
        build_batch_options(),
        build_format_options(),
    )
    evaluate.add_argument(
        "--pictures", type=Path, metavar="DIRECTORY", help="draw each sketch there, errors marked"
    )
    evaluate.add_argument(
        "--suggest",
        action=BooleanOptionalAction,
        help="suggest edits to the shapes from the errors (default: unless the domain is bundled)",
    )
    evaluate.add_argument(
        "--folds",
        type=parse_positive_int,
        metavar="N",
        help="cross-validate by writer, with N fits",
    )
    evaluate.add_argument(
        "--layouts",
        action="store_true",
        help="with --folds: hold out layouts too, told by the last number in a file's name",
    )

    train = add_command("train", "fit a domain's parameters to labelled ink")
    train.add_argument(
        "--domain", required=True, metavar="DIRECTORY", help="where the shapes are and the parameters go"
    )
    train.add_argument(
        "files",
        nargs="*",
        metavar="LABELLED_DIRECTORY",
        help="labelled InkML files, or directories of them (default: those of the last fit)",
    )
    train.add_argument(
        "--traced",
        action="store_true",
        help="also fit separate models for photos and scans; doubles the time",
    )
    for subparser in (train, evaluate):
        subparser.add_argument(
            "--seed", type=parse_positive_int, default=1, help="of a fit (default: %(default)s)"
        )
        subparser.add_argument(
            "--handwriting",
            action="append",
            default=[],
            metavar="DIRECTORY",
            help="other labelled ink, whose text a fit pastes among the symbols",
        )
    evaluate.add_argument(
        "--fit-also",
        action="append",
        default=[],
        metavar="DIRECTORY",
        help="ink that folds fit on but do not score",
    )

    analyze = add_command(
        "analyze", "say which symbols will be confused, and which recogniser to trust", build_format_options()
    )
    analyze.add_argument("domain", metavar="DOMAIN", help=DOMAIN_HELP)
    analyze.add_argument("files", nargs="*", metavar="LABELLED_DIRECTORY", help="ink to measure on")
    analyze.add_argument(
        "--instances",
        choices=INSTANCES,
        help="to predict from (default: drawn if there is ink, or else ideal)",
    )


def _add_teaching_commands(add_command: _AddCommand) -> None:
    describe = add_command(
        "describe",
        "print what is seen in a drawing of one symbol",
        build_perception_options(),
        build_output_options(),
        build_selection_options(),
    )
    describe.add_argument("file", metavar="FILE")
    describe.add_argument("--domain", help="a domain whose shapes are familiar (default: none)")
    describe.add_argument("--name", help="default: the file's stem")
    describe.add_argument("--full", action="store_true", help="also list the implied and minor constraints")
    describe.add_argument(
        "--trails", action="store_true", help="say how each constraint, dropped ones too, got its score"
    )

    teach = add_command(
        "teach",
        "add shapes to a domain from drawings of them",
        build_perception_options(),
        build_selection_options(),
    )
    teach.add_argument("--domain", required=True, metavar="DIRECTORY", help="created if need be")
    teach.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="a drawing whose stem names its shape, a labelled sketch, or a directory",
    )
    teach.add_argument(
        "--only", action="append", default=[], metavar="LABEL", help="teach this shape and no others"
    )
    teach.add_argument("--replace", action="store_true", help="forget what these shapes were taught before")
    teach.add_argument("--dry-run", action="store_true", help="show what would be learned, and write nothing")
    teach.add_argument("--undo", action="store_true", help="undo the last teaching in this directory")
    teach.add_argument("--force", action="store_true", help="change a taught file even if it was edited")
    teach.add_argument(
        "--leads", action="store_true", help="the lines that stick out of each drawing are wires"
    )

    classify = add_command(
        "classify",
        "rank a domain's shapes for drawings of one symbol each",
        build_basic_method_options(),
        build_batch_options(),
        build_format_options(),
        build_selection_options(),
    )
    classify.add_argument(
        "--full", action="store_true", help="add mismatch and leftover, which take most of the time"
    )

    near_misses = add_command(
        "near-misses", "draw variations that test a taught shape, or take answers on them"
    )
    near_misses.add_argument("--domain", required=True, metavar="DIRECTORY")
    near_misses.add_argument("shape", metavar="SHAPE")
    near_misses.add_argument("-o", "--output", type=Path, metavar="FILE.svg", help="draw them")
    for word, help_text in (("--yes", "are still the shape"), ("--no", "are not the shape")):
        near_misses.add_argument(
            word,
            type=parse_positive_int,
            nargs="+",
            action="extend",
            default=[],
            metavar="N",
            help=f"these {help_text}",
        )


def _add_interface_commands(add_command: _AddCommand) -> None:
    tui = add_command(
        "tui", "browse sketches, explanations and descriptions in the terminal", build_selection_options()
    )
    tui.add_argument("path", nargs="?", metavar="FILE|DIRECTORY", help="default: the bundled examples")
    tui.add_argument("--domain", help=f"{DOMAIN_HELP} (default: {domains.DEFAULT})")

    pad = add_command("pad", "draw with a pen in the browser, and see it recognised")
    pad.add_argument("--domain", help=f"{DOMAIN_HELP} (default: that of the last page, or {domains.DEFAULT})")
    pad.add_argument("--port", type=parse_positive_int, help="default: that of the last run, if it is free")
    pad.add_argument(
        "--network",
        nargs="?",
        const="",
        metavar="ADDRESS",
        help="also listen on this machine's network address, and print a QR code for a tablet",
    )
    pad.add_argument("--no-browser", action="store_true", help="print the address, and open nothing")

    demo = add_command("demo", "recognise and explain a bundled, generated sketch")
    demo.add_argument("-o", "--output", type=Path, metavar="FILE.svg", help="also draw the result")
