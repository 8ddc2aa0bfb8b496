"""Separates the neat drawing of an exported Xournal++ file from ink added to its layer later.

Picking that layer reads all of it. In exports of 0.5.0, added ink is identified by its precision and its
distance from the original.
"""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

import numpy as np
import shapely

from inklogic.core.arrays import Floats
from inklogic.formats.outlines import interpolate_points

# Xournal++ drops unknown attributes but keeps 8 significant digits, so the marker is decimals 3 to 5.
_MARKER_DIGITS = "037"
_MIN_TOLERANCE = 12  # points
_RELATIVE_TOLERANCE = 0.12  # of a stroke's extent


def format_marked_size(size: float) -> str:
    """Return a stroke width or font size whose last digits mark the element as generated."""
    return f"{size:.2f}{_MARKER_DIGITS}"


def count_generated_elements(layer: Sequence[Element], points: Sequence[Floats], ink: list[Floats]) -> int:
    """Return how many leading elements of a layer without markers are the neat drawing.

    Release 0.5.0 wrote no markers. `points` has each element's points, and `ink` the strokes under the layer.
    """
    tree = shapely.STRtree([_make_geometry(stroke) for stroke in ink if len(stroke)])
    votes, is_after_text = [0], False
    for element, stroke in zip(layer, points, strict=True):
        # The export writes plain pen strokes with two decimals, and then its texts.
        is_text = element.tag == "text"
        is_plain_stroke = element.get("tool") == "pen" and len(element.get("width", "").split()) == 1
        if not is_text and (is_after_text or not is_plain_stroke or (stroke.round(2) != stroke).any()):
            break
        is_after_text = is_text
        votes.append(1 if len(stroke) and _follows_ink(stroke, tree) else -1)
    scores = np.cumsum(votes)
    return int(len(scores) - 1 - scores[::-1].argmax())


def is_generated(element: Element) -> bool:
    size = element.get("width") or element.get("size") or ""
    return size.partition(".")[2].rstrip("0")[2:] == _MARKER_DIGITS


def _make_geometry(stroke: Floats) -> shapely.Geometry:
    return shapely.LineString(stroke) if len(stroke) > 1 else shapely.Point(stroke[0])


def _follows_ink(stroke: Floats, tree: shapely.STRtree) -> bool:
    tolerance = max(_MIN_TOLERANCE, _RELATIVE_TOLERANCE * np.ptp(stroke, axis=0).max())
    samples = shapely.points(interpolate_points(stroke, np.linspace(0, 1, 20)))
    return len(tree.query_nearest(samples, max_distance=tolerance, all_matches=False)[0]) >= 14
