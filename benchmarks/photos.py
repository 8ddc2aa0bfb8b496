"""Real ink against traced photos of it: python -m benchmarks.photos [--split S] [--every N] DOMAIN...

Each sketch is drawn on squared paper and degraded like a photo. `located` is the F1 over symbols except
wires and text: the right label, and an intersection over union above 0.5, by length of the original ink.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
from scipy.spatial import KDTree

import inklogic
from inklogic.core.arrays import norm
from inklogic.formats.labeled_inkml import read_labeled
from tests.support.held_out import HELD_OUT
from tests.support.photos import degrade_image, encode_image, fit_strokes, render_strokes

INK_DIRECTORY = Path(__file__).parents[2] / "shared" / "ink"
IMAGE_SIZE, GRID_STEP = 2000, 40
MAX_LABEL_DISTANCE = 15  # pixels


def label_points(strokes, symbols, labels):
    """Return for each point the index of its symbol, or -1 if that has none of `labels`."""
    owners = [np.full(len(stroke), -1) for stroke in strokes]
    for index, symbol in enumerate(symbols):
        for stroke, first, last in symbol.ink if symbol.label in labels else ():
            owners[stroke][first : last + 1] = index
    return np.concatenate(owners)


def count_located(expected, expected_owners, found, found_owners, weights, labels):
    match_count = 0
    for index, symbol in enumerate(expected):
        is_expected = expected_owners == index
        match_count += any(
            found[other].label == symbol.label
            and weights[is_expected & (found_owners == other)].sum()
            > weights[is_expected | (found_owners == other)].sum() / 2
            for other in set(found_owners[is_expected].tolist()) - {-1}
        )
    return Counter(right=2 * match_count, total=sum(symbol.label in labels for symbol in (*expected, *found)))


def compare_sketch(path, domain, photo_path, seed):
    """Return the counts for the ink, and for its photo."""
    example, labels = read_labeled(path), domain.symbol_labels
    strokes, size = fit_strokes(example.sketch.strokes, IMAGE_SIZE)
    photo, homography = degrade_image(
        render_strokes(strokes, size, color=(30, 30, 90), grid_step=GRID_STEP), seed
    )
    photo_path.write_bytes(encode_image(photo, quality=80))
    weights = np.concatenate([norm(np.diff(stroke, axis=0, prepend=stroke[:1])) for stroke in strokes])
    expected = example.symbols, label_points(strokes, example.symbols, labels)

    symbols = inklogic.recognize(example.sketch, domain, transcribe=False).symbols
    ink_counts = count_located(*expected, symbols, label_points(strokes, symbols, labels), weights, labels)

    traced = inklogic.read_page(photo_path)
    symbols = inklogic.recognize(traced, domain, transcribe=False).symbols
    points = cv2.perspectiveTransform(np.vstack(strokes)[None], homography)[0]
    nearest = KDTree(np.vstack(traced.stored or traced.strokes)).query(
        points, distance_upper_bound=MAX_LABEL_DISTANCE
    )[1]
    owners = np.append(label_points(traced.strokes, symbols, labels), -1)[nearest]
    return ink_counts, count_located(*expected, symbols, owners, weights, labels)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domains", nargs="+")
    parser.add_argument("--split", default="dev")
    parser.add_argument("--every", type=int, default=1)
    options = parser.parse_args()
    for name in options.domains:
        domain = inklogic.load_domain(HELD_OUT[name])
        paths = sorted((INK_DIRECTORY / name / options.split).glob("*.inkml"))[:: options.every]
        with tempfile.TemporaryDirectory() as directory:
            photo_path = Path(directory) / "photo.jpg"
            rows = [compare_sketch(path, domain, photo_path, seed) for seed, path in enumerate(paths)]
        totals = (sum(column, Counter()) for column in zip(*rows, strict=True))
        ink, photo = (100 * counts["right"] / counts["total"] for counts in totals)
        print(
            f"{name}: {len(paths)} sketches, located {ink:.1f} from ink and {photo:.1f} from photos",
            flush=True,
        )


if __name__ == "__main__":
    main()
