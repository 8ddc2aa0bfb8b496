"""Generated drawings of single symbols."""

import numpy as np

from tests.support.drawing import SketchBuilder


def draw_paths(*paths, seed=0, tremor=0.4):
    pen = SketchBuilder(seed, tremor).pen
    return [pen(*path, step=3) for path in paths]


def draw_plates(short, seed=0):
    """A capacitor if its plates are alike, and a battery if one is short."""
    middle = [(70, 40 - short / 2), (70, 40 + short / 2)]
    return draw_paths([(0, 40), (45, 40)], [(45, 0), (45, 80)], middle, [(70, 40), (115, 40)], seed=seed)


def draw_resistor(teeth, seed=0):
    zigzag = [(50 + 14 * n, 22 * (-1) ** n) for n in range(teeth)]
    end = zigzag[-1][0] + 8
    return draw_paths([(0, 0), (42, 0), *zigzag, (end, 0), (end + 42, 0)], seed=seed)


def draw_ground(hatches, seed=0):
    marks = ([(x, 0), (x - 18, 30)] for x in np.linspace(20, 160, hatches))
    return draw_paths([(0, 0), (170, 0)], *marks, seed=seed)


def draw_flag(seed=0, pole=140):
    return draw_paths([(0, pole), (0, 0), (70, 0), (70, 45), (0, 45)], seed=seed)


def draw_house(seed=0, width=100, height=80):
    walls = [(0, 0), (0, height), (width, height), (width, 0), (0, 0)]
    return draw_paths(walls, [(0, 0), (width / 2, -45), (width, 0)], seed=seed)


def rotate_strokes(strokes, degrees):
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return [stroke @ [[cosine, sine], [-sine, cosine]] for stroke in strokes]


def mirror_strokes(strokes):
    return [stroke * [-1, 1] for stroke in strokes]


def save_strokes(path, strokes):
    page = SketchBuilder()
    page.strokes = strokes
    path.parent.mkdir(exist_ok=True)
    return page.save(path)
