"""An Excalidraw scene. Arrows are bound to their figures, and a figure is grouped with its handwriting."""

import json
from typing import Any

import numpy as np

from inklogic.core.arrays import EPSILON, Floats, cross, normalize_vectors, rotation_matrix
from inklogic.output.exports.context import ExportContext
from inklogic.output.exports.neat.neatening import build_picture
from inklogic.output.exports.neat.picture import LINE_HEIGHT, Connector, Figure, Style, TextBlock

SceneElement = dict[str, Any]
SANS_SERIF = 2
CURVED = {"type": 2}
# A free stroke is drawn several times as wide as its strokeWidth says, and least so with little pressure.
FREE_WIDTH, PRESSURE = 0.5, 0.05


def write_page(context: ExportContext) -> str:
    picture = build_picture(context)
    containers, elements = {}, []
    for element_id, figure in picture.figures.items():
        containers[element_id], *lines = _build_figure(element_id, figure)
        elements += [containers[element_id], *lines]
    for connector in picture.connectors:
        elements.append(arrow := _build_arrow(connector))
        for key, end, step in zip(("startBinding", "endBinding"), connector.ends, (1, -1), strict=True):
            arrow[key] = end and _build_binding(end, picture.figures[end], *connector.points[::step][:2])
        for element_id in filter(None, dict.fromkeys(connector.ends)):
            containers[element_id]["boundElements"].append({"id": connector.id, "type": "arrow"})
    for group in picture.ink_groups:
        element_id, owner = group.symbol.id, group.symbol.owner
        for index, stroke in enumerate(group.strokes, 1):
            element = _build_line("freedraw", f"{element_id}-{index}", stroke.points, stroke.style)
            element |= {"pressures": [PRESSURE] * len(element["points"]), "simulatePressure": False}
            element["strokeWidth"] = round(FREE_WIDTH * stroke.style.width, 2)
            element["groupIds"] = [
                f"group-{member_id}"
                for member_id in (element_id, owner)
                if member_id == element_id or member_id in containers
            ]
            elements.append(element)
    for index, text in enumerate(picture.texts, 1):
        elements.append(element := _build_text(f"t{index}", text))
        if container := containers.get(text.owner or ""):
            element["groupIds"] = container["groupIds"]
            if text.is_inside and container["strokeColor"] != "transparent":
                element["containerId"] = text.owner
                container["boundElements"].append({"id": element["id"], "type": "text"})
    state = {"viewBackgroundColor": "#ffffff"}
    scene = {"type": "excalidraw", "version": 2, "source": "inklogic", "appState": state, "files": {}}
    return json.dumps(scene | {"elements": _sort_by_group(elements)}, ensure_ascii=False)


def _sort_by_group(elements: list[SceneElement]) -> list[SceneElement]:
    """Return the elements with each group's members adjacent, as Excalidraw requires."""
    groups: dict[str, list[SceneElement]] = {}
    for element in elements:
        groups.setdefault([element["id"], *element["groupIds"]][-1], []).append(element)
    return [element for members in groups.values() for element in members]


def _build_element(
    element_type: str, element_id: str, corner: Floats, size: Floats, style: Style
) -> SceneElement:
    x, y, width, height = np.r_[corner, size].round(2).tolist()
    return {
        **{
            "id": element_id,
            "type": element_type,
            "x": x,
            "y": y,
            "width": width,
            "height": height,
            "angle": 0,
        },
        **{"strokeColor": style.color, "strokeWidth": round(style.width, 2), "roughness": 0, "opacity": 100},
        **{"strokeStyle": "dashed" if style.is_dashed else "solid", "roundness": None},
        **{"backgroundColor": "transparent", "fillStyle": "solid", "groupIds": [], "boundElements": []},
        **{"seed": 1, "version": 1, "versionNonce": 1, "isDeleted": False, "locked": False, "link": None},
    }


def _build_line(element_type: str, element_id: str, points: Floats, style: Style) -> SceneElement:
    element = _build_element(element_type, element_id, points[0], np.ptp(points, axis=0), style)
    return element | {"points": (points - points[0]).round(2).tolist()}


def _build_figure(element_id: str, figure: Figure) -> list[SceneElement]:
    """Return a container and any lines. Arrows cannot bind to lines, so those get a transparent container."""
    element_type, style = figure.look.excalidraw if figure.is_canonical else None, figure.style
    container = _build_element(
        element_type or "rectangle", element_id, figure.center - figure.size / 2, figure.size, style
    )
    container |= {"angle": figure.angle % (2 * np.pi), "customData": {"label": figure.symbol.label}}
    elements = [container]
    if not element_type:
        container["strokeColor"] = "transparent"
        elements += [
            _build_line("line", f"{element_id}-{index}", path.flat, style)
            for index, path in enumerate(figure.paths, 1)
        ]
    for element in elements:
        element["groupIds"] = [f"group-{element_id}"]
        if figure.look.filled and element["strokeColor"] != "transparent":
            element["backgroundColor"] = style.color
    return elements


def _build_arrow(connector: Connector) -> SceneElement:
    start, end = ("arrow" if has_head else None for has_head in connector.heads)
    return _build_line("arrow", connector.id, connector.points, connector.style) | {
        "startArrowhead": start,
        "endArrowhead": end,
        "roundness": CURVED if connector.is_smooth else None,
        "elbowed": False,
        "customData": {"label": connector.symbol.label},
    }


def _build_binding(element_id: str, figure: Figure, tip: Floats, before: Floats) -> SceneElement:
    """Return a binding whose focus is the arrow's offset from the center, as a share of the half width."""
    direction = normalize_vectors(tip - before)
    reach = np.abs(direction @ rotation_matrix(figure.angle))[::-1] @ figure.size / 2
    focus = np.clip(cross(tip - figure.center, direction) / (reach + EPSILON), -1, 1)
    return {"elementId": element_id, "focus": round(float(focus), 3), "gap": 1}


def _build_text(element_id: str, text: TextBlock) -> SceneElement:
    content = "\n".join(text.lines)
    return _build_element(
        "text", element_id, text.center - text.size / 2, text.size, Style(text.colour, 1)
    ) | {
        **{"text": content, "originalText": content, "containerId": None, "autoResize": True},
        **{"fontSize": round(text.font_size, 1), "fontFamily": SANS_SERIF, "lineHeight": LINE_HEIGHT},
        **{"textAlign": text.align, "verticalAlign": "middle"},
    }
