"""Paper rulings, paper-colored pens and the neat layer of an export are not diagram ink."""

import numpy as np
import pytest

from inklogic.formats.xournal import NEAT_LAYER
from inklogic.formats.xournal_neat import format_marked_size
from tests.support import apps

BOX = [[100, 100], [220, 100], [220, 180], [100, 180], [100, 100]]
WOBBLY_BOX = (BOX + np.array([[1, 2], [-2, 1], [2, -1], [0, 2], [1, 1]])).tolist()
INK = f'<path d="M{apps.format_points(BOX, " L")}" fill="none" stroke="black" stroke-width="2"/>'
RULES = "".join(f"M0 {y}H400" for y in range(20, 300, 20))
COLUMNS = "".join(f"M{x} 0V300" for x in range(20, 400, 20))
LATTICE = [(x, y) for x in range(10, 400, 20) for y in range(10, 300, 20)]
PAPERS = {
    "ruled": f'<path d="{RULES}" stroke="#abd" fill="none"/>',
    "margin": f'<path d="M40 0V300" stroke="red"/><path d="{RULES}" stroke="#40a0ff" stroke-width=".5"/>',
    "squared": f'<path d="{RULES}{COLUMNS}" stroke="black" opacity=".2" fill="none"/>',
    "black": f'<path d="{RULES}{COLUMNS}" stroke="black" stroke-width="2" fill="none"/>',
    "lines": "".join(f'<line x1="30" x2="370" y1="{y}" y2="{y}" stroke="#ccc"/>' for y in range(60, 300, 25)),
    "thin rects": "".join(f'<rect y="{y}" width="400" height=".5" fill="#ccc"/>' for y in range(20, 300, 20)),
    "circles": "".join(f'<circle cx="{x}" cy="{y}" r="1" fill="#555"/>' for x, y in LATTICE),
    "round caps": "".join(f'<path d="M{x} {y}L{x} {y}" stroke="#bbb" fill="none"/>' for x, y in LATTICE),
    "filled paths": "".join(f'<path d="M{x} {y}h1v1h-1z" fill="#bbb"/>' for x, y in LATTICE),
    "cells": "".join(
        f'<rect x="{x}" y="{y}" width="20" height="20" stroke="#ddd" fill="none"/>' for x, y in LATTICE
    ),
    "pattern": '<pattern id="p"/><rect x="9" width="380" height="300" fill="url(#p)"/>',
}


def get_visible_strokes(sketch):
    return [stroke.tolist() for stroke in sketch.strokes if len(stroke)]


@pytest.mark.parametrize("paper", PAPERS)
def test_svg_paper_is_excluded_with_a_notice(read, paper):
    sketch = read(apps.make_svg(PAPERS[paper] + INK, 'viewBox="0 0 400 300"'))
    assert get_visible_strokes(sketch) == [BOX]
    assert "paper ruling" in sketch.notices[0] or "background" in sketch.notices[0]


def test_svg_table_in_the_ink_pen_is_kept(read):
    rows = "".join(f"M40 {y}H360" for y in range(30, 290, 40))
    table = f'<path d="{rows}" fill="none" stroke="black" stroke-width="2"/>'
    assert len(get_visible_strokes(read(apps.make_svg(table + INK, 'viewBox="0 0 400 300"')))) == 8


@pytest.mark.parametrize(
    ("paper", "pen", "expected_count"),
    [("white", "#ffffffff", 0), ("#fdf6e3ff", "#fdf6e3ff", 0), ("#000000ff", "#ffffffff", 2)],
)
def test_xournal_pen_in_the_paper_color_erases(read, paper, pen, expected_count):
    strokes = apps.make_xournal_stroke(WOBBLY_BOX, color="red") + apps.make_xournal_stroke(
        BOX, color=pen, width=12
    )
    sketch = read(apps.make_xournal(f'<background type="solid" color="{paper}"/><layer>{strokes}</layer>'))
    assert len(get_visible_strokes(sketch)) == expected_count


def test_wide_white_pen_erases_on_unknown_paper_and_white_ink_alone_is_kept(read):
    white = INK.replace("black", "white").replace('"2"', '"12"')
    assert get_visible_strokes(read(apps.make_svg(INK + white))) == []
    assert get_visible_strokes(read(apps.make_svg(white))) == [BOX]


@pytest.mark.parametrize(
    ("neat_width", "added"),
    [
        (format_marked_size(1.4), [[101, 104], [219, 104]]),
        (1.4, [[300, 100], [340, 150], [380, 100]]),
        (1.4, [[101.234567, 104], [219, 104]]),
    ],
)
def test_ink_added_to_the_neat_layer_is_read(read, neat_width, added):
    neat = apps.make_xournal_stroke(BOX, width=neat_width) + apps.make_xournal_stroke(added)
    neat += '<text x="400" y="400" size="12">note</text>'
    layers = f'<layer>{apps.make_xournal_stroke(WOBBLY_BOX)}</layer><layer name="{NEAT_LAYER}">{neat}</layer>'
    sketch = read(apps.make_xournal(layers))
    assert get_visible_strokes(sketch) == [WOBBLY_BOX, added]
    assert [caption.text for caption in sketch.captions] == ["note"]
