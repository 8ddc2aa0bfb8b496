"""Render lines of handwriting and trace them, for the network that reads images."""

import random

import numpy as np

from inklogic.formats.tracing.junctions import join_strokes
from inklogic.formats.tracing.skeleton import extract_branches
from inklogic.learning.training.augmentation.tracing import render_mask
from inklogic.learning.training.handwriting_model.datasets import Sample
from inklogic.models.handwriting.features import pack_strokes

PEN_WIDTH_RANGE = (0.045, 0.14)  # of the line's height


def trace_sample(sample: Sample, rng: random.Random) -> Sample:
    """Return `sample` drawn with a random pen width and traced."""
    points, counts = sample.ink
    width, height = np.ptp(points, axis=0)
    line_height = max(height, width / (2 * len(sample.text))) or 1.0
    pen_width = line_height * np.exp(rng.uniform(*np.log(PEN_WIDTH_RANGE)))
    mask, _ = render_mask(np.split(points, np.cumsum(counts)[:-1]), pen_width)
    strokes = join_strokes(*extract_branches(mask))
    return sample._replace(ink=pack_strokes(strokes)) if strokes else sample
