"""The JSON that the browser draws. Coordinates are those of the ink, and strokes are element ids."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import shapely

import inklogic
from inklogic import domains, rules
from inklogic.apps.session.store import PageElement
from inklogic.apps.session.stored_document import StoredDocument
from inklogic.core.arrays import get_box_center
from inklogic.core.sketch import Pen, Symbol
from inklogic.language.domain import Domain
from inklogic.language.expander import UNRECOGNIZED
from inklogic.output.explanation.remark import Remark
from inklogic.recognition.corrections.store import ROLES
from inklogic.recognition.wiring.nets import Joint
lazy from inklogic.output.exports.context import ExportContext
lazy from inklogic.output.exports.neat.neatening import build_picture

type JsonObject = dict[str, Any]

INSTALL_DIRECTORIES = [Path(package.__file__ or "").parent for package in (domains, rules, inklogic)]
THUMBNAIL_PIXELS = 96


def shorten_paths(text: str, directories: Iterable[Path] = ()) -> str:
    """Return `text` with its paths made relative to `directories` or to the installed package."""
    for directory in (*directories, *INSTALL_DIRECTORIES):
        text = text.replace(f"{directory.absolute()}{os.sep}", "").replace(
            f"{directory.resolve()}{os.sep}", ""
        )
    return text


def serialize_element(element: PageElement) -> JsonObject:
    fields: JsonObject = {"id": element.id, "version": element.version, "points": element.points.tolist()}
    if element.pen != Pen():
        fields["pen"] = element.pen._asdict()
    return fields if element.text is None else fields | {"text": element.text}


def get_label_kinds(domain: Domain) -> dict[str, str]:
    """Return the kind of every label: node, link, writing, wire or other."""
    kinds = {label: "link" if label in domain.links else "node" for label in sorted(domain.symbol_labels)}
    bulk = {"writing": domain.writing, "wire": domain.wiring}
    return kinds | {entry.label: kind for kind, entry in bulk.items() if entry} | {UNRECOGNIZED: "other"}


def serialize_remark(remark: Remark, document: StoredDocument) -> JsonObject:
    return {
        "text": shorten_paths(remark.text, document.domain.directories),
        "ink": document.to_element_spans(remark.ink),
        "symbols": remark.symbols,
        "isFlaw": remark.is_flaw,
        "children": [serialize_remark(child, document) for child in remark.children],
    }


def serialize_joint(joint: Joint, document: StoredDocument) -> JsonObject:
    """Return a remark about a doubtful joint, with the request that reverses it."""
    first, second = joint.endpoints
    remark = Remark(f"{joint} ({joint.confidence:.0%} sure)", symbols=joint.symbols)
    reversal = {"first": first, "second": second, "isJoin": not joint.is_joined}
    return serialize_remark(remark, document) | {"position": joint.position, "reversal": reversal}


def serialize_diagram(document: StoredDocument, is_final: bool) -> JsonObject:
    diagram = document.diagram if is_final else document.provisional_diagram
    net_ids = {wire: net.id for net in diagram.nets for wire in net.wires}

    def serialize_symbol(symbol: Symbol) -> JsonObject:
        names = ("id", "label", "confidence", *ROLES, "corrected", "text", "value")
        ink = document.to_element_spans(symbol.ink)
        candidates = symbol.transcription and [
            candidate.text for candidate in symbol.transcription.candidates
        ]
        return {name: getattr(symbol, name) for name in names} | {
            "ink": ink,
            "net": net_ids.get(symbol.id),
            "textCandidates": candidates,  # None unless the text is transcribed
            "isTextDoubtful": symbol.has_uncertain_text,
        }

    fields = {
        "revision": document.page.revision,
        "isFinal": is_final,
        "versions": [[element.id, element.version] for element in document.elements.values()],
        "captionIds": [element.id for element in document.elements.values() if element.text is not None],
        "symbols": [serialize_symbol(symbol) for symbol in diagram.symbols if symbol.ink],
    }
    if is_final:
        fields["endpoints"] = [endpoint._asdict() for endpoint in document.list_net_endpoints()]
        fields["faults"] = [serialize_remark(fault, document) for fault in document.list_faults()]
        fields["unapplied"] = [
            serialize_remark(remark, document) | {"number": number}
            for number, remark in document.list_unapplied_corrections().items()
        ]
    return fields


def serialize_neat_picture(document: StoredDocument) -> JsonObject:
    """Return the picture that the SVG export has."""
    picture = build_picture(ExportContext.from_diagram(document.diagram))
    scale = picture.scale
    paths = [
        {
            "symbol": symbol.id.removesuffix("-ink"),
            "points": (path.flat / scale).round(2).tolist(),
            "isFilled": path.is_filled,
            "isDashed": style.is_dashed,
        }
        for symbol, path, style in picture.iterate_paths()
    ]
    texts = [
        {
            "symbol": text.symbol,
            "text": line,
            "x": text.center[0] / scale,
            "y": baseline / scale,
            "size": text.font_size / scale,
        }
        for text in picture.texts
        for line, baseline in text.baselines()
    ]
    return {"paths": paths, "texts": texts}


def render_thumbnail(elements: Iterable[PageElement]) -> str:
    """Return a square SVG image of the strokes, in a gray that suits both themes."""
    strokes, commands = [element.points[:, :2] for element in elements if element.text is None], []
    if strokes:
        points = np.concatenate(strokes)
        center = get_box_center(points)
        scale = 0.9 * THUMBNAIL_PIXELS / (np.ptp(points, axis=0).max() or 1)
        for stroke in strokes:
            line = shapely.LineString((np.r_[stroke[:1], stroke] - center) * scale + THUMBNAIL_PIXELS / 2)
            corners = shapely.get_coordinates(line.simplify(0.3, preserve_topology=False))
            commands.append("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in corners))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {THUMBNAIL_PIXELS} {THUMBNAIL_PIXELS}">'
        f'<path d="{"".join(commands)}" fill="none"'
        ' stroke="#7b8291" stroke-width="1.4" stroke-linecap="round"/></svg>'
    )
