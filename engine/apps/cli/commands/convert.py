"""The command that writes any ink as InkML."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from inklogic.apps.cli.console import print_message
from inklogic.apps.cli.inputs import get_selection, report_notices
from inklogic.core.errors import InklogicError
from inklogic.core.files import write_atomically
from inklogic.formats.inkml_writer import serialize_sketch
from inklogic.formats.sources import STANDARD_INPUT, read_pages


def run_convert(options: Namespace) -> int:
    """InkML has one page, so several go to OUT-1.inkml, OUT-2.inkml and so on."""
    output, is_piped = Path(options.output), options.output == STANDARD_INPUT
    if not is_piped and output.suffix.lower() != ".inkml":
        raise InklogicError(f"{output}: the name must end in .inkml; for other formats use 'recognize -o'")
    pages = read_pages(options.file, get_selection(options))
    if is_piped and len(pages) > 1:
        raise InklogicError(f"{options.file}: InkML holds one page; pick one of the {len(pages)} with --page")
    paths = [output.with_stem(f"{output.stem}-{page.page}") for page in pages] if pages[1:] else [output]
    for path in paths:
        if not is_piped and os.path.lexists(path):
            raise InklogicError(f"{path}: that file exists, and ink is not written over")
    for page, path in zip(pages, paths, strict=True):
        report_notices(page)
        if is_piped:
            sys.stdout.buffer.write(serialize_sketch(page))
        else:
            write_atomically(path, serialize_sketch(page))
    if len(paths) > 1:
        print_message(f"wrote {len(paths)} pages, as {paths[0]} to {paths[-1]}")
    return 0
