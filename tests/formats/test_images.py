from dataclasses import replace
from xml.etree.ElementTree import fromstring

import cv2
import numpy as np
import pytest
import shapely
from PIL import ExifTags, Image

import inklogic
from benchmarks.photos import compare_sketch
from inklogic.core.colors import get_color_name
from inklogic.core.sketch import Sketch
from inklogic.core.transcription import Transcription
from inklogic.formats.inkml_writer import serialize_sketch
from inklogic.recognition.layout.zoning import find_zones
from tests.support.drawing import draw_flow_chart
from tests.support.held_out import HELD_OUT
from tests.support.photos import degrade_image, encode_image, fit_strokes, render_strokes

SIZE = (600, 400)
BOX = np.array([(100, 100), (300, 100), (300, 220), (100, 220), (100, 100)], dtype=float)
SHAFT, HEAD = np.array([(300.0, 160), (480, 160)]), np.array([(455.0, 142), (480, 160), (455, 178)])
STROKES = [BOX, SHAFT, HEAD]
IMAGE = render_strokes(STROKES, SIZE)


def measure_distance(strokes, expected):
    return shapely.hausdorff_distance(shapely.MultiLineString(strokes), shapely.MultiLineString(expected))


def test_touching_box_shaft_and_head_become_one_stroke_each(read):
    sketch = read(encode_image(IMAGE, "PNG"))
    assert len(sketch.strokes) == 3
    for expected in STROKES:
        assert (
            min(measure_distance([stroke], [expected]) for stroke in sketch.strokes)
            < 4 * sketch.pens[0].width
        )


def test_zigzag_whose_turns_merge_is_one_stroke(read):
    zigzag = np.array([(100 + 12 * index, 100 + 70.0 * (index % 2)) for index in range(9)])
    (stroke,) = read(encode_image(render_strokes([zigzag], SIZE), "PNG")).strokes
    assert measure_distance([stroke], [zigzag]) < 6


def test_crossing_lines_are_not_joined_around_their_cell(read):
    lines = [np.array([(50.0, offset), (350, offset)]) for offset in (170, 230)]
    lines += [line[:, ::-1] for line in lines]
    strokes = read(encode_image(render_strokes(lines, SIZE), "PNG")).strokes
    assert len(strokes) == 4
    assert all(min(measure_distance([stroke], [line]) for line in lines) < 5 for stroke in strokes)


def test_filled_arrowhead_becomes_its_outline_and_a_filled_dot_does_not(read):
    image = render_strokes([SHAFT], SIZE)
    cv2.fillPoly(image, [HEAD.astype(np.int32)], (20, 20, 20))
    cv2.circle(image, (300, 160), 9, (20, 20, 20), cv2.FILLED)
    expected = [np.array([(300, 160), (455, 160)]), np.r_[HEAD, HEAD[:1]]]
    strokes = read(encode_image(image, "PNG")).strokes
    assert measure_distance(strokes, expected) < 8
    points = np.vstack(strokes)
    assert np.abs(points[points[:, 0] < 400, 1] - 160).max() < 3


@pytest.mark.parametrize(
    "variant", ["exif", "transparent", "chalk", "16-bit", "large", "PDF", "WEBP", "HEIF"]
)
def test_strokes_are_in_the_pixels_of_the_displayed_image(read, variant):
    picture, scale, options = Image.fromarray(IMAGE), 1, {"image_format": "PNG"}
    match variant:
        case "exif":
            (exif := Image.Exif())[ExifTags.Base.Orientation] = 6
            picture, options = picture.transpose(Image.Transpose.ROTATE_90), {"exif": exif}
        case "transparent":
            picture = np.dstack([0 * IMAGE, 255 - IMAGE[..., 0]])
        case "chalk":
            picture = render_strokes(STROKES, SIZE, color=(230, 230, 230), paper=(30, 60, 40))
        case "16-bit":
            picture = IMAGE[..., 0].astype(np.uint16) * 200
        case "large":
            picture, scale, options = picture.convert("L").resize((4200, 2800)), 7, {}
        case _:
            if variant == "HEIF":
                pytest.importorskip("pillow_heif").register_heif_opener()
            options = {"image_format": variant}
    sketch = read(encode_image(picture, **options))
    assert measure_distance([stroke / scale for stroke in sketch.strokes], STROKES) < 7


@pytest.mark.parametrize("seed", range(3))
def test_grid_shadow_and_desk_are_not_ink(read, seed):
    photo, homography = degrade_image(render_strokes(STROKES, SIZE, grid_step=22), seed)
    expected = [cv2.perspectiveTransform(stroke[None], homography)[0] for stroke in STROKES]
    assert measure_distance(read(encode_image(photo)).strokes, expected) < 8


def test_blank_paper_has_no_strokes(read):
    assert read(encode_image(degrade_image(render_strokes([], SIZE, grid_step=22))[0])).strokes == ()


def test_pens_can_be_picked_by_color(read):
    red = render_strokes([BOX], SIZE, color=(200, 30, 30))
    content = encode_image(np.minimum(red, render_strokes([HEAD], SIZE, color=(30, 40, 180))))
    assert {get_color_name(pen.colour) for pen in read(content).pens} == {"red", "blue"}
    assert (
        measure_distance([stroke for stroke in read(content, colour="red").strokes if len(stroke)], [BOX]) < 4
    )


def test_photo_of_a_chart_gives_its_symbols_and_an_svg_over_the_photo(read, flowchart):
    page = draw_flow_chart()
    sketch = read(encode_image(degrade_image(render_strokes(*fit_strokes(page.strokes, 1400)))[0]))
    diagram = inklogic.recognize(sketch, flowchart)
    labels, expected = (
        sorted(symbol.label for symbol in symbols if symbol.label != "text")
        for symbols in (diagram.symbols, page.symbols)
    )
    assert labels == expected
    image = fromstring(inklogic.diagram_svg(diagram)).find("{*}image")
    assert image.get("href").startswith("data:image/jpeg;base64,")
    assert read(serialize_sketch(sketch)).is_traced


def test_uncertain_text_of_a_photo_is_a_label_in_a_drawing(read, flowchart):
    sketch = read(encode_image(render_strokes(*fit_strokes(draw_flow_chart().strokes, 900))))
    diagram = inklogic.recognize(sketch, flowchart, transcribe=False)
    symbols = [
        replace(symbol, text="guess", transcription=Transcription()) if symbol.label == "text" else symbol
        for symbol in diagram.symbols
    ]
    cells = fromstring(inklogic.export(replace(diagram, symbols=tuple(symbols)), "drawio")).iter("mxCell")
    labels = [cell.get("value") for cell in cells if cell.get("value")]
    assert labels == ["guess"] * sum(symbol.has_uncertain_text for symbol in symbols) != []


def test_small_gates_among_long_wires_are_found_in_a_photo(real_ink, tmp_path):
    sketch = real_ink.parents[1] / "logic" / "dev" / "w15-eq2p.inkml"
    _, counts = compare_sketch(sketch, inklogic.load_domain(HELD_OUT["logic"]), tmp_path / "a.jpg", seed=0)
    assert counts["right"] >= 0.85 * counts["total"] > 0


def test_sheet_edge_and_isolated_speck_are_not_ink(read):
    edge, speck = np.array([(0.0, 385), (400, 370)]), np.array([(560.0, 30), (564, 33)])
    sketch = read(encode_image(render_strokes([*STROKES, edge, speck], SIZE), "PNG"))
    assert measure_distance(sketch.strokes, STROKES) < 7


def measure_tilts(strokes):
    """Return the angle in degrees between each stroke's chord and the nearest axis."""
    angles = np.angle([(stroke[-1] - stroke[0]) @ (1, 1j) for stroke in strokes], deg=True)
    return np.abs((angles + 45) % 90 - 45)


def test_tilted_photo_is_rectified_but_boxes_and_regions_stay_in_its_pixels(read, flowchart):
    lines = [
        np.array([(x, y), (x + 80, y) if (x + y) % 240 else (x, y + 80)], dtype=float)
        for x in range(120, 840, 120)
        for y in range(120, 720, 120)
    ]
    image = render_strokes(lines, (1000, 800))
    assert not read(encode_image(image)).notices
    rotation, camera = cv2.Rodrigues(np.array([0.6, 0.15, 0.2]))[0], [[800, 0, 500], [0, 800, 400], [0, 0, 1]]
    homography = camera @ np.c_[rotation[:, :2], (0, 0, 1000)] @ [[1, 0, -500], [0, 1, -400], [0, 0, 1]]
    photo = encode_image(cv2.warpPerspective(image, homography, (1000, 800), borderValue=(255,) * 3))
    expected = [cv2.perspectiveTransform(line[None], homography)[0] for line in lines]
    sketch = read(photo)
    assert measure_tilts(expected).mean() > 10 and measure_tilts(sketch.strokes).max() < 4
    boxes = np.reshape([symbol.box for symbol in inklogic.recognize(sketch, flowchart).symbols], (-1, 2))
    np.testing.assert_allclose(
        shapely.MultiPoint(boxes).bounds, shapely.MultiLineString(expected).bounds, atol=4
    )
    picked = read(photo, region=shapely.LineString(expected[0]).buffer(5).bounds)
    assert (
        measure_distance(
            [raw for raw, kept in zip(picked.stored, picked.strokes, strict=True) if len(kept)], expected[:1]
        )
        < 4
    )


@pytest.mark.parametrize("lane_count", [0, 12])
def test_unit_of_a_traced_page_full_of_words_follows_its_boxes(lane_count):
    letters, boxes, lanes = [BOX / 10] * 400, [BOX] * 5, [BOX * 8] * lane_count
    sketch = Sketch((*letters, *boxes, *lanes), is_traced=True)
    (unit,) = find_zones(sketch, inklogic.load_domain("whiteboard")).units
    assert 100 < unit < 240
