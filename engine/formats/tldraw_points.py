"""Decodes tldraw's freehand segments, in each of its encodings."""

from base64 import b64decode
from typing import Any

import numpy as np

from inklogic.core.arrays import Floats

LATEST_DRAW_VERSION = 5  # of the draw shape's schema, in tldraw 5.7


def count_points(segment: dict[str, Any]) -> float:
    """Return the number of points without decoding them."""
    if "path" not in segment:
        return len(segment["points"]) / (8 if isinstance(segment["points"], str) else 1)
    return len(segment["path"]) * 3 / 8 / _get_dimensions(segment) - 1


def decode_segment(segment: dict[str, Any]) -> Floats:
    if "path" in segment:
        return _decode_deltas(segment["path"], _get_dimensions(segment))[:, :2]
    if isinstance(segment["points"], str):
        return np.frombuffer(b64decode(segment["points"]), "<f2").reshape(-1, 3)[:, :2].astype(float)
    return np.array([(point["x"], point["y"]) for point in segment["points"]], dtype=float).reshape(-1, 2)


def _get_dimensions(segment: dict[str, Any]) -> int:
    return 2 if segment.get("dim") == 2 else 3


def _decode_deltas(path: str, dimensions: int) -> Floats:
    """Return the points of a float32 start followed by float16 differences."""
    data, start = b64decode(path, validate=True), 4 * dimensions
    values = np.concatenate([np.frombuffer(data[:start], "<f4"), np.frombuffer(data[start:], "<f2")])
    return np.cumsum(values.reshape(-1, dimensions), axis=0, dtype=float)
