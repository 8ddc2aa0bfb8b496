"""A domain whose two shapes have the same rule, so that only fitted parameters distinguish them."""

from dataclasses import replace

from tests.support.drawing import SketchBuilder

OVAL_SHAPES = """
part ring:
    ellipse outline
shape egg is ring
shape ball is ring
writing note
"""


def draw_ovals(seed):
    page = SketchBuilder(seed)
    for x in (0, 500):
        page.oval("egg", x, 0, 75, 38)
        page.oval("ball", x + 230, 0, 50, 50)
    page.text("MORE", 100, 130)
    page.symbols[-1] = replace(page.symbols[-1], id="note", label="note")
    return page
