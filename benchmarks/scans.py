"""Turns scans with labelled boxes into labelled ink: python -m benchmarks.scans SCANS OUTPUT_DIRECTORY

Each fragment of traced ink goes to a box that contains it. Where boxes overlap, the fragment's recognised
role (text, link or node) decides, and then the smaller box.
"""

import json
import sys
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np

import inklogic
from inklogic.core.sketch import Sketch, Span, Symbol
from inklogic.formats.inkml_writer import serialize_sketch
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.recognition.layout.normalization import normalize_example

BOX_MARGIN = 5  # pixels
MIN_COVERAGE, COVERAGE_TOLERANCE = 0.5, 0.05
ID_MODULUS = 1000  # the files write a link's ends as s9021 for s21


def read_boxes(path):
    """Return the symbols of a scan's JSON file, without ink."""
    symbols = []
    for entry in json.loads(path.read_text())["symbols"]:
        ids = {
            key: f"s{int(entry[key][1:]) % ID_MODULUS}"
            for key in ("source", "target", "owner")
            if entry.get(key)
        }
        symbols.append(Symbol(entry["id"], entry["label"], (), box=tuple(entry["box"]), **ids))
    return symbols


def label_points(sketch, symbols, domain):
    """Return for each stroke its points' indices into `symbols`, or -1."""

    def get_role(label):
        return 0 if label == domain.writing.label else 1 if label in domain.links else 2

    def measure_coverage(points):
        return ((points[:, None] >= low) & (points[:, None] <= high)).all(axis=2).mean(axis=0)

    boxes, roles = (
        np.array([symbol.box for symbol in symbols]),
        np.array([get_role(s.label) for s in symbols]),
    )
    low, high = boxes[:, :2] - BOX_MARGIN, boxes[:, 2:] + BOX_MARGIN
    recognized_roles, owners = ([np.full(len(stroke), -1) for stroke in sketch.strokes] for _ in range(2))
    for symbol in inklogic.recognize(sketch, domain, transcribe=False).symbols:
        for stroke, first, last in symbol.ink if symbol.label != "unrecognised" else ():
            recognized_roles[stroke][first : last + 1] = get_role(symbol.label)
    page = normalize_example(sketch, domain)
    for stroke, first, last in Fragments.from_page(page, np.ones(len(page), bool)).file_spans:
        coverage = measure_coverage(sketch.strokes[stroke][first : last + 1])
        is_text = (roles == 0) & (measure_coverage(sketch.strokes[stroke]) == 1)
        has_other_role = roles != recognized_roles[stroke][(first + last) // 2]
        is_outside = coverage < coverage.max() - COVERAGE_TOLERANCE
        if coverage.max() > MIN_COVERAGE:
            keys = (high - low).prod(axis=1), has_other_role, ~is_text, is_outside
            owners[stroke][first : last + 1] = np.lexsort(keys)[0]
    return owners


def label_scan(path, domain):
    """Return a scan as InkML, with its strokes split so that each belongs to one symbol."""
    sketch, symbols = inklogic.read_page(path), read_boxes(path.with_suffix(".json"))
    strokes, inks = [], [[] for _ in range(len(symbols) + 1)]
    for points, owners in zip(sketch.strokes, label_points(sketch, symbols, domain), strict=True):
        for owner, indices in groupby(range(len(points)), owners.__getitem__):
            strokes.append(points[list(indices)])
            inks[owner].append(Span(len(strokes) - 1, 0, len(strokes[-1]) - 1))
    labelled = [replace(symbol, ink=tuple(ink)) for symbol, ink in zip(symbols, inks, strict=False) if ink]
    writer = "scan " + path.name.split("-")[0]
    return serialize_sketch(Sketch(tuple(strokes), is_traced=True), labelled, writer)


def label_scans(scan_directory, output_directory):
    domain = inklogic.load_domain("flowchart")
    output_directory.mkdir(parents=True, exist_ok=True)
    for path in sorted(scan_directory.glob("*.jpg")):
        (output_directory / f"{path.stem}.inkml").write_bytes(label_scan(path, domain))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    label_scans(*map(Path, sys.argv[1:]))
