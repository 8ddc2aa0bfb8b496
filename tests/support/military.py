"""Generates drawings of military planning symbols. Run it to teach the bundled domain again."""

import shutil

import numpy as np

import inklogic
from inklogic import domains
from inklogic.learning.teaching.history import HISTORY_FILE
from tests.support.drawing import SketchBuilder


def sample_arc(x, y, width, height, start=0, turns=1.03):
    angles = 2 * np.pi * np.linspace(start, start + turns, 48)
    return np.column_stack([x + width * np.cos(angles), y - height * np.sin(angles)]).tolist()


FRAME = [[(0, 0), (0, 100), (160, 100)], [(0, 0), (160, 0), (160, 100)]]
DIAGONALS = [[(0, 0), (160, 100)], [(0, 100), (160, 0)]]
TRACK = sample_arc(80, 50, 50, 24)
BLOT = [(80 + 0.22 * step * np.cos(step), 50 + 0.22 * step * np.sin(step)) for step in np.arange(0, 40, 0.6)]
SYMBOLS = {
    "unit": FRAME,
    "infantry": [*FRAME, *DIAGONALS],
    "reconnaissance": [*FRAME, DIAGONALS[1]],
    "armour": [*FRAME, TRACK],
    "mechanised_infantry": [*FRAME, *DIAGONALS, TRACK],
    "artillery": [*FRAME, BLOT],
    "anti_tank": [*FRAME, [(0, 100), (80, 0), (160, 100)]],
    "air_defence": [*FRAME, sample_arc(80, 100, 80, 42, turns=0.5)],
    "engineer": [*FRAME, [(45, 68), (45, 35), (115, 35), (115, 68)], [(80, 35), (80, 68)]],
    "medical": [*FRAME, [(80, 0), (80, 100)], [(0, 50), (160, 50)]],
    "signals": [*FRAME, [(0, 0), (80, 72), (80, 28), (160, 100)]],
    "mortar": [sample_arc(30, 105, 18, 18), [(30, 87), (30, 0)], [(8, 28), (30, 0), (52, 28)]],
    "observation_post": [[(0, 100), (58, 0), (116, 100), (0, 100)]],
}


def draw_symbol(page, label, x=0, y=0, stretch=(1, 1)):
    return page.add(label, [page.pen(*np.array(path) * stretch + (x, y), step=3) for path in SYMBOLS[label]])


def generate_strokes(label, seed=0, tremor=0.4, stretch=(1, 1)):
    page = SketchBuilder(seed, tremor)
    draw_symbol(page, label, stretch=stretch)
    return page.strokes


def teach_symbols(directory):
    lessons = inklogic.teach(directory, [(label, generate_strokes(label)) for label in SYMBOLS])
    (directory / HISTORY_FILE).unlink()
    return lessons


if __name__ == "__main__":
    bundled = domains.DIRECTORY / "military"
    shutil.rmtree(bundled / "examples", ignore_errors=True)
    for label in SYMBOLS:
        (bundled / f"{label}.shapes").unlink(missing_ok=True)
    print(*teach_symbols(bundled), sep="\n")
