import itertools
import math

import numpy as np
import pytest

import inklogic
from inklogic.models.handwriting import decoding
from inklogic.models.handwriting.alphabet import ALPHABET, BLANK, CHARACTER_INDEX
from inklogic.models.handwriting.model import load_model
from tests.support.handwriting import write_text


@pytest.mark.parametrize(
    "text", ["start", "update list", "i=i+1", "A[i]>A[i+1]", "4.7kΩ", "10µF", "R1", "x=0\ny=1", "blorkus"]
)
def test_words_code_values_and_lines_are_transcribed(text):
    assert inklogic.transcribe(write_text(text)).text == text


def test_stroke_order_scale_and_position_do_not_change_the_result():
    strokes = write_text("start\ni=i+1")
    order = np.random.default_rng(0).permutation(len(strokes))
    moved = [strokes[index] * 0.125 + (4096, -512) for index in order]
    assert inklogic.transcribe(moved).text == inklogic.transcribe(strokes).text == "start\ni=i+1"


def test_a_fraction_with_a_square_root_is_written_on_one_line():
    radical = np.array([(104, 18), (110, 32), (118, -4), (150, -4)])
    bar = np.array([(60, 42), (155, 42)])
    strokes = [
        *write_text("x=", 0, 22),
        *write_text("4", 70),
        radical,
        *write_text("b", 124),
        bar,
        *write_text("2", 100, 52),
    ]
    assert inklogic.transcribe(strokes).text.lower().replace(" ", "") == "x=(4sqrt(b))/2"


@pytest.mark.parametrize(
    "strokes",
    [
        [[(3, 3)]],
        [[(0, 0)], [(0, 0)]],
        [[(0, 0), (1e6, 0)]],
        [[(0, 0), (0, 1e6)], [(1, 1)]],
        [[(0, 0), (1e-9, 0)]] * 3,
    ],
)
def test_degenerate_ink_gives_a_valid_transcription(strokes):
    transcription = inklogic.transcribe(strokes)
    assert 0 <= transcription.confidence <= 1 and len(transcription.text) <= 40


def test_a_scribble_is_not_confident():
    scribble = np.random.default_rng(0).normal(size=(60, 2)).cumsum(axis=0)
    assert not inklogic.transcribe([scribble]).is_confident


def test_empty_ink_has_no_text_and_too_many_strokes_are_refused():
    assert inklogic.transcribe([]).text == ""
    with pytest.raises(inklogic.LimitError, match="2,001 strokes"):
        inklogic.transcribe([[(x, 0), (x, 5)] for x in range(2001)])


def test_beam_search_and_forced_scoring_equal_the_sum_over_all_paths():
    language_model, indices = load_model().language_model, [BLANK, CHARACTER_INDEX["n"], CHARACTER_INDEX["o"]]
    probabilities = np.zeros((4, len(ALPHABET) + 1))
    probabilities[:, indices] = np.random.default_rng(1).dirichlet([3, 3, 3], size=4)
    expected = {}
    for path in itertools.product(indices, repeat=4):
        text = "".join(ALPHABET[index - 1] for index, _ in itertools.groupby(path) if index != BLANK)
        expected[text] = expected.get(text, 0) + probabilities[range(4), path].prod()
    found = decoding.search_beam(probabilities, language_model)[:3]
    for text, score in [*found, *decoding.score_texts(probabilities, language_model, ["no", "noo", "o"])]:
        assert score == pytest.approx(
            math.log(expected[text]) + decoding.compute_log_prior(text, language_model)
        )
