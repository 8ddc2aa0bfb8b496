"""The export formats, and dispatch to their writers, which are imported on first use."""

from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from inklogic import domains
from inklogic.core.errors import InklogicError
from inklogic.language.directories import EXPORTS_FILE
from inklogic.language.domain import Domain, DomainLike, load_domain
from inklogic.language.names import format_suggestion
from inklogic.recognition.diagram import Diagram
lazy from inklogic.language.export_declarations import load_declarations
lazy from inklogic.output.exports.context import ExportContext
lazy from inklogic.output.exports.writers import (
    dot,
    drawio,
    excalidraw,
    gedcom,
    graphml,
    mermaid,
    pptx,
    spice,
    svg,
    tikz,
    verilog,
    xopp,
)
lazy from inklogic.output.labeled_ink import labelled_inkml
lazy from inklogic.output.text import format_diagram_json
lazy from inklogic.recognition.diagram import diagram_svg

# A format's default extension comes first. An extension that two formats share selects the first.
EXTENSIONS = {
    "svg": (".svg",),
    "annotated": (".svg",),
    "excalidraw": (".excalidraw",),
    "drawio": (".drawio",),
    "pptx": (".pptx",),
    "xopp": (".xopp",),
    "tikz": (".tex", ".tikz"),
    "mermaid": (".mmd", ".mermaid"),
    "dot": (".dot", ".gv"),
    "graphml": (".graphml",),
    "spice": (".cir", ".sp", ".spice"),
    "verilog": (".v",),
    "gedcom": (".ged",),
    "inkml": (".inkml",),
    "json": (".json", ".jsonl"),
}
MAPPED_FORMATS = ("spice", "verilog", "gedcom")  # need a section in the domain's exports.toml
MULTIPAGE_FORMATS = ("drawio", "pptx", "xopp")  # one file holds several pages
_REPORTS: dict[str, Callable[[Diagram], str | bytes]] = {
    "annotated": lambda diagram: diagram_svg(diagram),
    "inkml": lambda diagram: labelled_inkml(diagram),
    "json": lambda diagram: format_diagram_json(diagram),
}
# The lambdas defer the lazy imports.
_WRITERS: dict[str, Callable[[], ModuleType]] = {
    "svg": lambda: svg,
    "excalidraw": lambda: excalidraw,
    "drawio": lambda: drawio,
    "pptx": lambda: pptx,
    "xopp": lambda: xopp,
    "tikz": lambda: tikz,
    "mermaid": lambda: mermaid,
    "dot": lambda: dot,
    "graphml": lambda: graphml,
    "spice": lambda: spice,
    "verilog": lambda: verilog,
    "gedcom": lambda: gedcom,
}


def export_formats(domain: DomainLike = domains.DEFAULT) -> dict[str, str]:
    """Return the formats available for `domain`, each with its default file extension."""
    declarations = load_declarations(load_domain(domain))
    return {
        name: extensions[0]
        for name, extensions in EXTENSIONS.items()
        if name not in MAPPED_FORMATS or getattr(declarations, name)
    }


def find_format_by_extension(path: Path) -> str | None:
    return next((name for name, extensions in EXTENSIONS.items() if path.suffix.lower() in extensions), None)


def check_format(name: str, domain: Domain) -> None:
    if name not in EXTENSIONS:
        hint = format_suggestion(name, EXTENSIONS) or f"; there are {', '.join(export_formats(domain))}"
        raise InklogicError(f"there is no format {name!r}{hint}")
    if name not in _REPORTS and name not in export_formats(domain):
        raise InklogicError(
            f"the domain {domain.directory.name} cannot be written as {name}: "
            f"it has no [{name}] in {EXPORTS_FILE}. Is --domain the one that you meant?"
        )


def export(diagram: Diagram, format: str) -> bytes:
    """Return the content of a file in one of `export_formats`."""
    return assemble_document([render_page(diagram, format)], format)


def render_page(diagram: Diagram, format: str) -> Any:
    """Return one picklable page for `assemble_document`."""
    if format in _REPORTS:
        return _REPORTS[format](diagram)
    context = ExportContext.from_diagram(diagram)
    check_format(format, context.domain)
    return _WRITERS[format]().write_page(context)


def assemble_document(pages: Sequence[Any], format: str) -> bytes:
    """Return the file's content. Only a multipage format takes more than one page."""
    content: str | bytes = (
        _WRITERS[format]().write_document(pages) if format in MULTIPAGE_FORMATS else pages[0]
    )
    return content if isinstance(content, bytes) else f"{content}\n".encode()
