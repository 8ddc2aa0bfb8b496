"""Builds a Sketch from a raw page: applies erasers and filters, and reports what is excluded."""

from collections import Counter
from collections.abc import Sequence
from math import dist, inf
lazy from statistics import median

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.core.colors import BLACK, get_color_name
from inklogic.core.errors import InkError
from inklogic.core.limits import check_ink_size
from inklogic.core.picking import Pick
from inklogic.core.printable import counted
from inklogic.core.sketch import Pen, Sketch
from inklogic.formats.outlines import interpolate_points
from inklogic.formats.raw_page import ERASER, HIDDEN, Layer, RawPage, RawStroke
lazy from inklogic.formats.erasing import find_visible_pieces

_NO_INK = np.empty((0, 2))
_UNPICKED = "unpicked"


def build_sketch(raw_page: RawPage, pick: Pick, file: str, page: int | None) -> Sketch:
    """Return the picked ink. An excluded stroke stays as an empty one, so that indices do not change."""
    raw_strokes, notices = _apply_erasers(_mark_erasers(raw_page, pick))
    excluded = Counter(raw_page.skipped)
    strokes, captions = [], []
    for raw in raw_strokes:
        located = raw.stored if raw_page.image else raw.points  # a region is in the pixels as photographed
        reason = raw.kind or _get_exclusion_reason(raw_page, pick, raw.layer, raw.pen.colour, located)
        strokes.append(_NO_INK if reason else raw.points)
        excluded[f"{reason} stroke"] += bool(raw.kind or (reason and len(raw.points)))
    for caption, layer in raw_page.captions:
        center = np.array([[caption.left + caption.right, caption.top + caption.bottom]]) / 2
        if reason := _get_exclusion_reason(raw_page, pick, layer, caption.colour, center):
            excluded[f"{reason} text"] += 1
        else:
            captions.append(caption)
    if counts := [counted(count, noun) for noun, count in excluded.items() if count]:
        notices.insert(0, f"left out {', '.join(counts)}")
    pens = tuple(raw.pen for raw in raw_strokes)
    is_changed = any(stroke is not raw.stored for stroke, raw in zip(strokes, raw_strokes, strict=True))
    return Sketch(
        tuple(strokes),
        file,
        pens if set(pens) - {Pen()} else (),
        tuple(captions),
        page,
        (*notices, *raw_page.notices),
        tuple(raw.stored for raw in raw_strokes) if is_changed else (),
        raw_page.is_traced,
        raw_page.image,
        raw_page.resolve_bindings(),
    )


def _get_exclusion_reason(
    raw_page: RawPage, pick: Pick, layer: Layer, color: str | None, points: Floats
) -> str | None:
    if pick.layers and not pick.matches_layer(layer.number if raw_page.layers else 1, layer.name):
        return _UNPICKED
    if layer.is_hidden and not pick.layers:
        return HIDDEN
    return None if pick.matches_color(color) and _is_in_region(points, pick.region) else _UNPICKED


def _is_in_region(points: Floats, region: Sequence[float] | None) -> bool:
    """Return whether over half of the stroke's length is in `region`."""
    if region is None or not len(points):
        return True
    x, y = interpolate_points(points, np.linspace(0, 1, 33)).T
    left, top, right, bottom = region
    return bool(np.mean((left <= x) & (x <= right) & (top <= y) & (y <= bottom)) > 0.5)


def _mark_erasers(raw_page: RawPage, pick: Pick) -> list[RawStroke]:
    """Return the strokes, with those in the paper's color as erasers and hidden erasers disabled.

    Unless the paper is plain, such a stroke may be visible, so it erases only if it is wider than the ink.
    """
    paper = bytes.fromhex(raw_page.paper_color[1:])
    pens = [stroke.pen for stroke in raw_page.strokes if not stroke.kind]
    contrasts = {
        color: dist(bytes.fromhex((color or BLACK)[1:]), paper) for color in {pen.colour for pen in pens}
    }
    invisible = {color for color, contrast in contrasts.items() if color and contrast < 12}
    invisible -= {color for color in invisible if pick.colours and pick.matches_color(color)}
    ink_widths = [pen.width or 0 for pen in pens if contrasts[pen.colour] > 200]
    min_width = 0 if raw_page.is_paper_plain else 1.5 * median(ink_widths or [inf]) or inf
    strokes = []
    for stroke in raw_page.strokes:
        if not stroke.kind and stroke.pen.colour in invisible and (stroke.pen.width or 0) >= min_width:
            stroke = stroke._replace(kind=ERASER)
        is_disabled = stroke.kind == ERASER and stroke.layer.is_hidden and not pick.layers
        strokes.append(stroke._replace(kind=HIDDEN) if is_disabled else stroke)
    return strokes


def _apply_erasers(strokes: list[RawStroke]) -> tuple[list[RawStroke], list[str]]:
    """Return the strokes and notices. The visible pieces of an erased stroke are appended as new strokes."""
    if not any(stroke.kind == ERASER and stroke.pen.width for stroke in strokes):
        return strokes, []
    kept = list(strokes)
    for index, pieces in find_visible_pieces(strokes).items():
        kept[index] = strokes[index]._replace(kind="erased")
        kept += [strokes[index]._replace(points=piece, stored=piece) for piece in pieces]
    check_ink_size(len(kept))
    notice = f"what is left of erased strokes is numbered from {len(strokes)}"
    return kept, [notice] * (len(kept) > len(strokes))


def describe_empty_pick(raw_pages: Sequence[RawPage], pick: Pick) -> InkError:
    """Return an error that lists the layers, colors or extent that the file has."""
    strokes = [
        stroke
        for raw_page in raw_pages
        for stroke in raw_page.strokes
        if len(stroke.points) and not stroke.kind
    ]
    facts = []
    if pick.layers:
        layers = (
            f"{layer.number} {layer.name}".strip()
            for raw_page in raw_pages
            for layer in raw_page.layers.values()
        )
        facts.append(f"its layers are {', '.join(list(dict.fromkeys(layers))[:30]) or '1'}")
    if pick.colours and strokes:
        colors = Counter(stroke.pen.colour or BLACK for stroke in strokes).most_common(30)
        facts.append(
            f"its colours are {', '.join(f'{get_color_name(color)} {color}' for color, _ in colors)}"
        )
    if pick.region and strokes:
        points = np.concatenate([stroke.points[:, :2] for stroke in strokes])
        facts.append(f"its ink fills {','.join(f'{value:g}' for value in (*points.min(0), *points.max(0)))}")
    return InkError("; ".join(["no ink is picked", *facts]))
