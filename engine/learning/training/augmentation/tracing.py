"""Augments a sketch by rendering it and tracing the image, so that the models also fit photos and scans."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.spatial import KDTree
lazy import cv2

from inklogic.core.arrays import Floats, Ints, as_complex
from inklogic.core.resampling import resample_strokes
from inklogic.core.sketch import LabeledSketch, Sketch, Span
lazy from inklogic.formats.tracing.tracer import trace_mask

PEN_WIDTH_RANGE = (0.014, 0.06)  # in units
PEN_PIXELS, MAX_IMAGE_SIZE = 3, 1500
_MARGIN, _FRACTION_BITS = 4, 4
_DIRECTION_WEIGHT = 1.5  # in pixels: at a crossing, a point belongs to the line that it follows
_VOTE_WINDOW = 7  # points


def trace_example(example: LabeledSketch, unit: float, rng: np.random.Generator) -> LabeledSketch:
    """Return `example` drawn with a random pen width and traced, with each symbol's label on its ink."""
    pen_width = unit * np.exp(rng.uniform(*np.log(PEN_WIDTH_RANGE)))
    mask, paths = render_mask(example.sketch.strokes, pen_width)
    strokes, _ = trace_mask(mask)
    inks = _transfer_labels(example, paths, strokes)
    return replace(
        example,
        sketch=Sketch(tuple(strokes), example.sketch.file, is_traced=True),
        symbols=tuple(
            replace(symbol, ink=tuple(ink)) for symbol, ink in zip(example.symbols, inks, strict=True) if ink
        ),
    )


def render_mask(strokes: Sequence[Floats], pen_width: float) -> tuple[Ints, list[Floats]]:
    """Return a uint8 mask of `strokes`, drawn `pen_width` wide, and the strokes in its pixels."""
    points = np.vstack([stroke[:, :2] for stroke in strokes])
    origin, extents = points.min(axis=0), np.ptp(points, axis=0)
    scale = PEN_PIXELS / max(pen_width, PEN_PIXELS * extents.max() / MAX_IMAGE_SIZE)
    paths = [(stroke[:, :2] - origin) * scale + _MARGIN for stroke in strokes]
    mask = np.zeros((extents[::-1] * scale).astype(int) + 2 * _MARGIN, np.uint8)
    for path in filter(len, paths):
        # A repeated last point makes OpenCV draw a stroke of one point.
        polyline = np.rint((np.vstack([path, path[-1]]) - 0.5) * 2**_FRACTION_BITS).astype(np.int32)
        cv2.polylines(mask, [polyline], False, 255, PEN_PIXELS - 1, shift=_FRACTION_BITS)
    return mask, paths


def _append_directions(points: Floats, stroke_of: Ints) -> Floats:
    """Return `points` with two more columns, which encode the tangent regardless of its sign."""
    steps = np.diff(as_complex(points)) * (np.diff(stroke_of) == 0)
    doubled = _DIRECTION_WEIGHT * np.exp(2j * np.angle(np.r_[0, steps] + np.r_[steps, 0]))
    return np.column_stack([points, doubled.real, doubled.imag])


def _transfer_labels(example: LabeledSketch, paths: list[Floats], strokes: list[Floats]) -> list[list[Span]]:
    """Return for each symbol the spans of `strokes` that follow its part of `paths`."""
    owners = [np.full(len(path), len(example.symbols)) for path in paths]  # past the end if unlabeled
    for index, symbol in enumerate(example.symbols):
        for stroke, first, last in symbol.ink:
            owners[stroke][first : last + 1] = index
    points = np.vstack(paths)
    samples, path_of = resample_strokes(
        np.column_stack([points, np.arange(len(points))]),
        np.array([len(path) for path in paths if len(path)]),
        lambda lengths: (lengths / 2).astype(int) + 1,
    )
    counts = [len(stroke) for stroke in strokes]
    queries = _append_directions(np.vstack(strokes), np.repeat(np.arange(len(strokes)), counts))
    nearest = KDTree(_append_directions(samples[:, :2].copy(), path_of)).query(queries)[1]
    nearest_owners = np.concatenate(owners)[np.rint(samples[nearest, 2]).astype(int)]
    inks: list[list[Span]] = [[] for _ in range(len(example.symbols) + 1)]
    for stroke, labels in enumerate(np.split(nearest_owners, np.cumsum(counts)[:-1])):
        if len(present := np.unique(labels)) > 1:
            votes = uniform_filter1d(
                (labels == present[:, None]).astype(float), _VOTE_WINDOW, mode="constant"
            )
            labels = present[votes.argmax(axis=0)]
        for first, stop in pairwise([0, *(np.flatnonzero(np.diff(labels)) + 1).tolist(), len(labels)]):
            inks[labels[first]].append(Span(stroke, first, stop - 1))
    return inks[:-1]
