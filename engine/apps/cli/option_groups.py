"""Groups of options that several commands share, as parent parsers."""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from inklogic import domains
from inklogic.apps.cli.option_types import (
    parse_colors,
    parse_pages,
    parse_positive_int,
    parse_region,
    parse_setting,
)
from inklogic.core.methods import CONCEPTUAL, CREDIBILITIES, JOINT, MEASURED, METHODS

DOMAIN_HELP = f"a directory, or a bundled domain: {', '.join(domains.list_domain_names())}"


def build_selection_options() -> ArgumentParser:
    parent = ArgumentParser(add_help=False)
    add = parent.add_argument_group("selecting the ink").add_argument
    add("--page", type=parse_pages, action="extend", metavar="N", help="counted from 1, as in 2 or 1,4-6")
    add("--layer", action="append", metavar="NAME|N", help="may be repeated")
    add("--region", type=parse_region, metavar="LEFT,TOP,RIGHT,BOTTOM", help="in the file's coordinates")
    add("--colour", "--color", type=parse_colors, action="extend", help="as in blue or '#3333cc,black'")
    return parent


def build_basic_method_options(names: Sequence[str] = (JOINT, CONCEPTUAL)) -> ArgumentParser:
    parent = ArgumentParser(add_help=False, parents=[build_domain_options()])
    descriptions = "; ".join(f"{name}: {METHODS[name]}" for name in names)
    parent.add_argument(
        "--method", choices=names, default=JOINT, help=f"{descriptions} (default: %(default)s)"
    )
    return parent


def build_domain_options() -> ArgumentParser:
    parent = ArgumentParser(add_help=False)
    parent.add_argument(
        "--domain",
        help=f"{DOMAIN_HELP}; for recognize, also {domains.AUTO}"
        f" (default: that of the page's corrections, or {domains.DEFAULT})",
    )
    return parent


def build_method_options() -> ArgumentParser:
    parent = build_basic_method_options(list(METHODS))
    parent.add_argument(
        "--presegment", action="store_true", help="bound each recogniser by strong breaks from the other two"
    )
    parent.add_argument(
        "--credibility",
        choices=CREDIBILITIES,
        default=MEASURED,
        help="for product and serial (default: %(default)s)",
    )
    return parent


def build_batch_options() -> ArgumentParser:
    parent = ArgumentParser(add_help=False)
    parent.add_argument(
        "files", nargs="+", metavar="FILE", help="ink, a directory of it, or - for standard input"
    )
    parent.add_argument(
        "--jobs", type=parse_positive_int, metavar="N", help="processes to use (default: up to one a core)"
    )
    return parent


def build_format_options() -> ArgumentParser:
    parent = ArgumentParser(add_help=False)
    parent.add_argument("--format", choices=("text", "json"), default="text", help="default: %(default)s")
    return parent


def build_output_options() -> ArgumentParser:
    parent = ArgumentParser(add_help=False)
    parent.add_argument(
        "--format", choices=("text", "json", "svg"), help="default: by the ending of -o, or text"
    )
    parent.add_argument("-o", "--output", type=Path, help="the file to write")
    return parent


def build_perception_options() -> ArgumentParser:
    parent = ArgumentParser(add_help=False)
    parent.add_argument("--any-orientation", action="store_true", help="the shape may be turned")
    parent.add_argument(
        "--keep-text", action="store_true", help="handwriting inside the drawing is part of the shape"
    )
    parent.add_argument("--mirrored", action="store_true", help="its mirror image is the same shape")
    parent.add_argument(
        "--set",
        dest="settings",
        type=parse_setting,
        action="append",
        default=[],
        metavar="NAME=NUMBER",
        help="a constant of perception, such as max_offset=40 or extensions=0",
    )
    return parent
