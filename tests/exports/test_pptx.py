import io

import numpy as np
import pytest
from pptx import Presentation

from inklogic import InklogicError, export, recognize, save_export
from inklogic.core.arrays import rotation_matrix
from inklogic.language.export_declarations import PPTX_PRESETS
from inklogic.output.exports.formats import assemble_document, render_page
from inklogic.output.exports.neat.picture import TextBlock
from inklogic.output.exports.writers.pptx_routes import fit_route
from inklogic.output.exports.writers.pptx_shapes import PRESET_SITES
from tests.support import schematics


@pytest.fixture(scope="module")
def gates(domain):
    return recognize(schematics.logic().strokes, domain("logic"))


def read_shapes(content):
    """Return the shapes of the first slide by id, including those in groups."""
    shapes = Presentation(io.BytesIO(content)).slides[0].shapes
    return {shape.shape_id: shape for top in shapes for shape in getattr(top, "shapes", [top])}


def get_symbol_id(shape):
    return shape.name.split()[0]


def to_slide_coordinates(shape, fractions):
    size = np.array([shape.width, shape.height])
    flips = [-1 if shape.element.flipH else 1, -1 if shape.element.flipV else 1]
    offset = rotation_matrix(np.radians(shape.rotation)) @ ((np.array(fractions) - 0.5) * size * flips)
    return [shape.left, shape.top] + size / 2 + offset


def get_site(shape, index):
    if presets := shape.element.xpath(".//a:prstGeom/@prst"):
        return to_slide_coordinates(shape, PRESET_SITES[presets[0]][index])
    formulas = (shape.element.xpath(f".//a:gd[@name='{axis}{index}']/@fmla")[0].split() for axis in "xy")
    return to_slide_coordinates(shape, [int(words[2]) / int(words[3]) for words in formulas])


def list_connections(shapes):
    """Return each glued end as its connector, the end's index, its shape and the site's index."""
    return [
        (shape, end, shapes[int(connection.get("id"))], int(connection.get("idx")))
        for shape in shapes.values()
        for end, tag in enumerate(("stCxn", "endCxn"))
        for connection in shape.element.xpath(f".//a:{tag}")
    ]


def test_every_declarable_preset_has_connection_sites():
    assert set(PPTX_PRESETS) == set(PRESET_SITES)


def test_nodes_are_presets_and_links_are_glued_connectors(diagram):
    shapes = read_shapes(export(diagram, "pptx"))
    presets = {
        shape.name.split()[1]: preset
        for shape in shapes.values()
        for preset in shape.element.xpath("self::p:sp//a:prstGeom/@prst")
    }
    assert presets.items() >= {"process": "rect", "decision": "diamond", "terminator": "roundRect"}.items()
    connections = list_connections(shapes)
    assert {(get_symbol_id(line), end, get_symbol_id(node)) for line, end, node, _ in connections} == {
        (symbol.id, end, node_id)
        for symbol in diagram.symbols
        if symbol.label == "arrow"
        for end, node_id in enumerate((symbol.source, symbol.target))
    }
    assert all(line.element.xpath(".//a:tailEnd/@type") == ["triangle"] for line, *_ in connections)


@pytest.mark.parametrize("name", ["diagram", "gates"])
def test_connector_ends_lie_on_their_connection_sites(request, name):
    connections = list_connections(read_shapes(export(request.getfixturevalue(name), "pptx")))
    assert len(connections) >= 10
    for line, end, node, site in connections:
        assert to_slide_coordinates(line, [end, end]) == pytest.approx(get_site(node, site), abs=12700)


def test_zigzag_is_a_freeform_that_stays_connected(diagram):
    picture, _ = render_page(diagram, "pptx")
    link = picture.connectors[0]
    zigzag = np.linspace(*link.points[[0, -1]], 9) + np.array([0, 0, 1, -1, 1, -1, 1, 0, 0])[:, None] * 20
    picture.connectors[0] = type(link)(link.id, link.symbol, link.style, zigzag, link.ends, link.heads)
    shapes = read_shapes(assemble_document([(picture, {link.id})], "pptx"))
    glued = [node for line, _, node, _ in list_connections(shapes) if get_symbol_id(line) == link.id]
    assert [get_symbol_id(node) for node in glued] == [link.ends[0], link.id, link.ends[1], link.id]
    assert len(glued[1].element.xpath(".//a:lnTo")) == 8


def test_text_is_the_text_of_its_shape(diagram):
    picture, exact_ids = render_page(diagram, "pptx")
    owner, figure = next(iter(picture.figures.items()))
    lines = ["a < b & </a:t>", "Привет"]
    picture.texts.clear()
    picture.texts.append(TextBlock(lines, figure.center, figure.size, 16, "#ff0000", owner, is_inside=True))
    picture.texts.append(TextBlock(["note"], figure.center + 200, figure.size, 16, "#000000", None))
    shapes = read_shapes(assemble_document([(picture, exact_ids)], "pptx")).values()
    texts = {get_symbol_id(shape): shape.text for shape in shapes if shape.has_text_frame and shape.text}
    assert texts == {owner: "\n".join(lines), "TextBox": "note"}


def test_each_page_is_a_slide_and_shapes_fit_on_it(diagram):
    pages = [render_page(page, "pptx") for page in (diagram, recognize([], diagram.domain))]
    presentation = Presentation(io.BytesIO(assemble_document(pages, "pptx")))
    chart, empty = presentation.slides
    assert (len(chart.shapes) > 10, len(empty.shapes)) == (True, 0)
    corners = np.array(
        [
            to_slide_coordinates(shape, [end, end])
            for shape in read_shapes(assemble_document(pages, "pptx")).values()
            for end in (0, 1)
        ]
    )
    assert ((corners > 0) & (corners < [presentation.slide_width, presentation.slide_height])).all()


@pytest.mark.parametrize("quarter_turns", range(4))
@pytest.mark.parametrize(
    "corners",
    [
        [(0, 0), (100, 0), (100, 80)],
        [(0, 0), (-40, 0), (-40, 80), (100, 80)],
        [(0, 0), (60, 0), (60, 90), (0, 90)],
        [(0, 0), (40, 0), (40, -50), (120, -50), (120, 70)],
        [(0, 0), (40, 0), (40, 60), (-150, 60), (-150, 130), (-90, 130)],
    ],
)
def test_orthogonal_routes_are_exact_presets(corners, quarter_turns):
    route = fit_route(np.array(corners) @ rotation_matrix(quarter_turns * np.pi / 2), is_smooth=False)
    assert (route.preset, route.error < 1) == (f"bentConnector{len(corners) - 1}", True)


def test_export_is_replaced_only_until_an_app_has_saved_it(diagram, tmp_path):
    file = save_export(diagram, save_export(diagram, tmp_path / "a.pptx"))
    Presentation(file).save(file)
    with pytest.raises(InklogicError, match="not written over"):
        save_export(diagram, file)
