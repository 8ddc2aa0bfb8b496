import numpy as np
import pytest

from inklogic.matching.embedding.drawings import Drawings
from inklogic.matching.embedding.outlines import build_outlines
from tests.support.symbols import draw_house


def test_image_is_invariant_to_position_scale_order_and_direction():
    images = Drawings.from_strokes(
        [draw_house(), [7 * stroke[::-1] - 300 for stroke in draw_house()[::-1]]]
    ).render_images()
    assert images[0].sum() > 50
    assert images[0] == pytest.approx(images[1], abs=1e-4)


def test_outline_distance_tolerates_warp_and_order_but_not_a_missing_part():
    bent = [stroke + 8 * np.sin(stroke[:, ::-1] / 60) for stroke in draw_house()]
    outlines = build_outlines(
        Drawings.from_strokes(
            [draw_house(), [stroke[::-1] for stroke in draw_house()[::-1]], bent, draw_house()[:1]]
        )
    )
    same, warped, roofless = outlines.take(np.zeros(3, int)).measure_distances(outlines.take(np.arange(1, 4)))
    assert same < 0.01 < warped < 0.7 * roofless
