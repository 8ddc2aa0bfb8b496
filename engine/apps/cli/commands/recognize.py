"""The commands that write a result for each page."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from math import ceil, floor
from pathlib import Path
from typing import Any

import numpy as np

from inklogic import domains
from inklogic.apps.cli.batch import (
    PageBatch,
    get_method,
    load_checked_domain,
    recognize_page,
    report_unapplied_corrections,
)
from inklogic.apps.cli.console import print_error
from inklogic.apps.cli.outputs import assign_output_paths, choose_format, write_text_file
from inklogic.core.errors import InklogicError
from inklogic.core.files import write_atomically
from inklogic.core.methods import Method
from inklogic.core.sketch import Sketch, measure_box
from inklogic.language.domain import Domain
from inklogic.output.exports.formats import (
    EXTENSIONS,
    MULTIPAGE_FORMATS,
    assemble_document,
    check_format,
    find_format_by_extension,
    render_page,
)
from inklogic.output.exports.saving import check_output
from inklogic.output.text import format_diagram_table
from inklogic.recognition.corrections.store import get_stored_domain
from inklogic.recognition.diagram import Diagram
from inklogic.recognition.recognizer import get_domain_location
lazy from inklogic.models.segmentation.segmenter import segment
lazy from inklogic.output.segments import segmentation_svg
lazy from inklogic.recognition.domain_choice import recognize_auto, suggest_domain

TABLE, JSON = "table", "json"
_BINARY_FORMATS = ("xopp",)


def _recognize_to_output(
    sketch: Sketch,
    format_name: str,
    domain: Domain,
    is_default_domain: bool,
    method: Method,
    hinted_file: str | None,
) -> Any:
    stored_domain = get_stored_domain(sketch) if is_default_domain else None
    diagram = recognize_page(sketch, stored_domain or domain, method)
    # Only the first page of a batch is checked, so that the hint's cost is bounded.
    is_first_page = sketch.file == hinted_file and (sketch.page or 1) == 1
    if is_default_domain and is_first_page and not stored_domain and (better := suggest_domain(diagram)):
        print_error(
            f"{sketch.name}: read as {domains.DEFAULT}, but {better.name} fits much better;"
            f" add --domain {better.name}, or --domain {domains.AUTO}"
        )
    return _render_diagram(diagram, format_name)


def _recognize_auto_to_output(sketch: Sketch, format_name: str, method: Method) -> Any:
    diagrams = {
        get_domain_location(found.domain): found for found in recognize_auto(sketch, method) if found.domain
    }
    if len(diagrams) > 1 and format_name not in (TABLE, JSON):
        options = (
            f"--domain {name} --region={_format_region(diagram)}" for name, diagram in diagrams.items()
        )
        raise InklogicError(
            f"{sketch.name}: its diagrams are of several domains; export each with {' or '.join(options)}"
        )
    for name, diagram in diagrams.items():
        report_unapplied_corrections(diagram)
        if format_name not in (TABLE, JSON):
            print_error(f"{sketch.name}: read as {name}")
            return _render_diagram(diagram, format_name)
    if format_name == JSON:
        return "\n".join(
            json.dumps({"domain": name} | diagram.to_dict()) for name, diagram in diagrams.items()
        )
    return "\n\n".join(
        f"domain {name}\n{format_diagram_table(diagram)}" for name, diagram in diagrams.items()
    )


def _format_region(diagram: Diagram) -> str:
    left, top, right, bottom = measure_box(
        np.concatenate([stroke[:, :2] for stroke in diagram.sketch.strokes])
    )
    return f"{floor(left)},{floor(top)},{ceil(right)},{ceil(bottom)}"


def _render_diagram(diagram: Diagram, format_name: str) -> Any:
    if format_name == TABLE:
        return format_diagram_table(diagram)
    for fault in diagram.faults if format_name != JSON else ():
        print_error(f"{diagram.sketch.name}: {fault.message}")
    return render_page(diagram, format_name)


def _segment_to_output(sketch: Sketch, format_name: str, strong: bool) -> str:
    segmentation = segment(sketch, strong)
    return segmentation_svg(segmentation) if format_name == "svg" else json.dumps(segmentation.to_dict())


def run_recognize(options: Namespace) -> int:
    method, batch = get_method(options), PageBatch[Any](options)
    format_name = options.format or (options.output and find_format_by_extension(options.output)) or TABLE
    if options.domain == domains.AUTO:
        return _write_pages(
            batch, options.output, format_name, partial(_recognize_auto_to_output, method=method)
        )
    domain = load_checked_domain(options, method)
    if format_name != TABLE:
        check_format(format_name, domain)
    function = partial(
        _recognize_to_output,
        domain=domain,
        is_default_domain=not options.domain,
        method=method,
        hinted_file=next(iter(batch.files), None),
    )
    return _write_pages(batch, options.output, format_name, function)


def run_segment(options: Namespace) -> int:
    return _write_pages(
        PageBatch[Any](options),
        options.output,
        choose_format(options, JSON, "svg"),
        partial(_segment_to_output, strong=options.strong),
    )


def _write_pages(
    batch: PageBatch[Any], output: Path | None, format_name: str, function: Callable[..., Any]
) -> int:
    if output:
        check_output(output, batch.files, allow_inkml=format_name == "inkml")
    if format_name in (TABLE, JSON):
        _write_listing(batch.run(function, format_name=format_name), "\n" * (format_name == TABLE), output)
    elif (
        len(batch.files) > 1
        or (batch.has_several_pages and format_name not in MULTIPAGE_FORMATS)
        or (output and output.is_dir())
    ):
        _write_directory(batch, function, format_name, output)
    elif not output and format_name in _BINARY_FORMATS and sys.stdout.isatty():
        raise InklogicError(f"{format_name} is not text: add -o FILE{EXTENSIONS[format_name][0]}")
    elif pages := [page for _, page in batch.run(function, format_name=format_name)]:
        content = assemble_document(pages, format_name)
        write_atomically(output, content) if output else sys.stdout.buffer.write(content)
    return int(batch.failed)


def _write_listing(results: Iterator[tuple[Sketch, str]], separator: str, output: Path | None) -> None:
    if output is None:
        for index, (_, text) in enumerate(results):
            print(separator * bool(index) + text, flush=True)
    elif texts := [text for _, text in results]:
        write_text_file(output, f"\n{separator}".join(texts))


def _write_directory(
    batch: PageBatch[Any], function: Callable[..., Any], format_name: str, directory: Path | None
) -> None:
    if directory is None or (directory.suffix.lower() in EXTENSIONS[format_name] and not directory.is_dir()):
        page_hint = ", or pick one with --page" * (len(batch.files) == 1)
        raise InklogicError(
            f"several drawings need a directory: add --format {format_name} -o DIRECTORY{page_hint}"
        )
    paths = assign_output_paths(directory, batch.files, EXTENSIONS[format_name][0][1:])
    check = partial(check_output, inputs=batch.files, allow_inkml=True)
    for path in paths.values():
        check(path)
    results = batch.run(function, format_name=format_name)
    for (file, page), group in groupby(
        results, lambda result: (result[0].file, format_name not in MULTIPAGE_FORMATS and result[0].page)
    ):
        path = paths[file or ""]
        if page:
            check(path := path.with_suffix(f".page{page}{path.suffix}"))
        write_atomically(path, assemble_document([output for _, output in group], format_name))
