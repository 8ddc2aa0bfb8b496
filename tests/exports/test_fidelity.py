"""The neat drawing stays close to the ink."""

from dataclasses import replace

import numpy as np
import pytest
import shapely

from inklogic import recognize
from inklogic.output.exports.context import ExportContext
from inklogic.output.exports.neat.neatening import build_picture
from tests.support import schematics, typed
from tests.support.drawing import SketchBuilder, draw_flow_chart

T = np.linspace(0, 1, 60)
FREE_PATHS = {
    **{
        f"line at {angle}": 150 * np.outer(T, [np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        for angle in (10, 20, 70)
    },
    **{f"wave of {count}": np.c_[240 * T, 22 * np.sin(count * np.pi * T)] for count in (1, 2, 3, 6)},
    "shallow wave": np.c_[300 * T, 9 * np.sin(8 * np.pi * T)],
    "sigmoid": np.c_[160 * T, 50 * np.tanh(6 * T - 3)],
    "loop": np.c_[240 * T + 70 * np.sin(2 * np.pi * T), 50 * np.cos(2 * np.pi * T)],
    "bent line": np.c_[200 * T, 200 * np.abs(T - 0.5) * np.where(T < 0.5, 0.35, 1.5)],
}


def measure_deviations(diagram):
    """Return the Hausdorff distance between each symbol's neat paths and its ink, over the ink's diagonal."""
    context, neat_paths, deviations = ExportContext.from_diagram(diagram), {}, {}
    for symbol, path, _ in build_picture(context).iterate_paths():
        neat_paths.setdefault(symbol.id.removesuffix("-ink"), []).append(path.flat)
    for symbol_id, paths in neat_paths.items():
        ink = context.get_ink(context.symbols[symbol_id])
        lines = (shapely.MultiLineString([np.r_[path[:1], path] for path in group]) for group in (paths, ink))
        deviations[symbol_id] = shapely.hausdorff_distance(*lines, densify=0.2) / np.hypot(
            *np.ptp(np.concatenate(ink), axis=0)
        )
    return deviations


@pytest.mark.parametrize("name", FREE_PATHS)
def test_free_line_keeps_its_shape(domain, name):
    diagram = recognize([FREE_PATHS[name] + 200], domain("whiteboard"))
    diagram = replace(diagram, symbols=tuple(replace(symbol, confidence=1.0) for symbol in diagram.symbols))
    assert max(measure_deviations(diagram).values()) < 0.035


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ["flowchart", "family_tree"])
def test_every_symbol_stays_close_to_its_ink(domain, name, seed):
    diagram = recognize(
        schematics.PAGES.get(name, draw_flow_chart)(seed).strokes, domain(name), transcribe=False
    )
    deviations = measure_deviations(diagram)
    assert len(deviations) == len(diagram.symbols)
    assert max(deviations[symbol.id] for symbol in diagram.symbols if symbol.label != "text") < 0.2


@pytest.mark.parametrize("angle", [-6, 3])
def test_tilted_bar_keeps_its_thickness(domain, angle):
    cos, sin, page = np.cos(np.radians(angle)), np.sin(np.radians(angle)), SketchBuilder()
    page.polygon("rectangle", np.array([(0, 0), (0, 60), (300, 60), (300, 0)]) @ [[cos, sin], [-sin, cos]])
    (figure,) = build_picture(
        ExportContext.from_diagram(recognize(page.strokes, domain("whiteboard")))
    ).figures.values()
    assert figure.size[1] / figure.size[0] == pytest.approx(0.2, rel=0.1)


@pytest.mark.parametrize(("name", "draw"), [("flowchart", typed.chart), ("logic", typed.half_adder)])
def test_doubtful_symbols_stay_as_drawn(domain, name, draw):
    diagram = recognize(draw(), domain(name), transcribe=False)
    doubtful = replace(diagram, symbols=tuple(replace(symbol, confidence=0.01) for symbol in diagram.symbols))
    deviations = measure_deviations(doubtful)
    assert len(deviations) == len(diagram.symbols)
    assert max(deviations.values()) < 1e-9


def test_page_of_unrecognized_ink_keeps_its_coordinates(write_domain):
    diagram = recognize([np.c_[200 * T, 22 * np.sin(6 * np.pi * T)]], write_domain("label nothing_drawn\n"))
    assert [symbol.label for symbol in diagram.symbols] == ["unrecognised"]
    assert ExportContext.from_diagram(diagram).scale == 1
