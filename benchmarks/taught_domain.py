"""Whole diagrams, from one drawing of each symbol: python -m benchmarks.taught_domain INK_DIRECTORY"""

import random
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from statistics import mean

import numpy as np
import shapely

from inklogic import Span, Symbol, evaluate, teach
from inklogic.formats.inkml_writer import serialize_strokes
from inklogic.formats.labeled_inkml import read_all_labeled

PAGE_STATEMENTS = "wiring wire\nwriting text: beside node or beside wire\n"
# Components are drawn every way round, and gates face right.
OPTIONS = {"logic": {}, "circuit": {"any_orientation": True, "mirrored": True}}
LEAD_DISTANCE = 0.3  # of a symbol's size


def get_strokes(sheet, symbol):
    return [sheet.sketch.strokes[stroke][first : last + 1] for stroke, first, last in symbol.ink]


def extract_symbol(sheet, symbol, with_leads):
    """Return one symbol of a sheet as labelled InkML."""
    symbol_strokes = get_strokes(sheet, symbol)
    points = np.vstack(symbol_strokes)[:, :2]
    hull, max_distance = shapely.multipoints(points).convex_hull, LEAD_DISTANCE * np.ptp(points, axis=0).max()
    others = [
        shapely.multipoints(np.vstack(get_strokes(sheet, other))[:, :2]).convex_hull
        for other in sheet.symbols
        if other is not symbol and other.label not in ("wire", "other")
    ]
    wires = [
        stroke for other in sheet.symbols if other.label == "wire" for stroke in get_strokes(sheet, other)
    ]
    leads = [
        wire
        for wire in wires * with_leads
        if hull.distance(ink := shapely.multipoints(wire[:, :2]))
        < min([max_distance, *shapely.distance(ink, others)])
    ]
    spans = [Span(index, 0, len(stroke) - 1) for index, stroke in enumerate(symbol_strokes + leads)]
    groups = [
        Symbol("it", symbol.label, tuple(spans[: len(symbol_strokes)])),
        Symbol("leads", "wire", tuple(spans[len(symbol_strokes) :])),
    ]
    return serialize_strokes(symbol_strokes + leads, groups if leads else ())


def teach_domain(directory, sheets, options, seed, with_leads):
    """The steps of docs/teaching.md, with one drawing of each symbol, chosen at random."""
    drawn = [
        (sheet, candidate)
        for sheet in sheets
        for candidate in sheet.symbols
        if candidate.label not in ("wire", "other")
    ]
    choice, files = random.Random(seed).choice, []
    for label in sorted({symbol.label for _, symbol in drawn}):
        files.append(directory / f"{label}.inkml")
        files[-1].write_bytes(
            extract_symbol(
                *choice([candidate for candidate in drawn if candidate[1].label == label]), with_leads
            )
        )
    domain = directory / "domain"
    domain.mkdir()
    (domain / "page.shapes").write_text(PAGE_STATEMENTS)
    teach(domain, files, **options)
    return domain


def measure_located(ink, name, with_leads=True, seeds=range(5), pages="dev", every=1):
    """Yield the `located` figure for each seeded choice of examples."""
    sheets, files = (
        read_all_labeled([ink / name / "train_single"]),
        sorted((ink / name / pages).glob("*.inkml")),
    )
    for seed in seeds:
        with tempfile.TemporaryDirectory() as directory:
            domain = teach_domain(Path(directory), sheets, OPTIONS[name], seed, with_leads)
            yield evaluate(files[seed % every :: every], domain).figures["located"]


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("ink", type=Path)
    parser.add_argument("--bare", action="store_true", help="teach the symbols without their leads")
    parser.add_argument("--only", choices=OPTIONS)
    parser.add_argument("--every", type=int, default=1, help="score each choice on every Nth sketch")
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else OPTIONS:
        figures = list(measure_located(arguments.ink, name, not arguments.bare, every=arguments.every))
        print(f"{name}: located {mean(figures):.1f}, the mean of {figures}", flush=True)
