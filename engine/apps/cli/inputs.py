"""Reads the ink that a command's options select."""

from argparse import Namespace

from inklogic.apps.cli.console import print_error
from inklogic.core.picking import Pick
from inklogic.core.sketch import Sketch
from inklogic.formats.sources import read_page


def get_selection(options: Namespace) -> Pick:
    return Pick(options.page, options.layer, options.region, options.colour)


def read_selected_page(options: Namespace) -> Sketch:
    """Return the one selected page of `options.file`, and print its notices."""
    sketch = read_page(options.file, get_selection(options))
    report_notices(sketch)
    return sketch


def report_notices(sketch: Sketch) -> None:
    for notice in sketch.notices:
        print_error(f"{sketch.name}: {notice}")
