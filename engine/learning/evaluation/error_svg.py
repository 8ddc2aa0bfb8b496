"""Renders a sketch with its errors highlighted."""

from inklogic.geometry.drawing.canvas import InkCanvas, sample_nearest_points
from inklogic.learning.evaluation.comparison import Comparison
from inklogic.learning.evaluation.mistakes import INEXACT, MISLINKED, WRONG, find_mistakes

CORRECT_COLOR = "#b0b0b0"
ERROR_COLORS = {WRONG: "#e6001a", INEXACT: "#e08a00", MISLINKED: "#6f4bd8"}


def render_errors_svg(comparison: Comparison) -> str:
    canvas = InkCanvas(comparison.diagram.sketch)
    canvas.draw_all_ink(CORRECT_COLOR, "no error")
    for symbol, kind, text in find_mistakes(comparison):
        canvas.draw_ink(symbol.ink, ERROR_COLORS[kind], text)
        points = canvas.get_points(symbol.ink)
        canvas.draw_label(text, sample_nearest_points(points, points.min(axis=0)), ERROR_COLORS[kind])
    return canvas.to_svg()
