import numpy as np
import pytest

from inklogic import DomainError, domains
from inklogic.language.text_expectations import TextExpectation, read_text_expectations
from inklogic.models.handwriting.alphabet import ALPHABET, BLANK, CHARACTER_INDEX
from inklogic.models.handwriting.model import DecodedLabel, load_model
from inklogic.recognition.transcription.rescoring import rescore_labels


def build_label(*frames):
    """Return a label with a frame for each character, or for each dict of characters' probabilities."""
    probabilities = np.full((2 * len(frames), len(ALPHABET) + 1), 1e-7)
    probabilities[1::2, BLANK] = 1
    for row, frame in zip(probabilities[::2], frames, strict=True):
        for character, probability in ({frame: 1} if isinstance(frame, str) else frame).items():
            row[CHARACTER_INDEX[character]] = probability
    return DecodedLabel(load_model().search_label([probabilities]), [probabilities])


def rescore(labels, expectations=(), known_texts=()):
    return rescore_labels(labels, [expectations] * len(labels), known_texts, load_model())


def test_an_expected_word_decides_an_ambiguous_label_but_not_a_clear_one():
    expectations = [TextExpectation(words=("yes", "no"))]
    labels = [build_label({"g": 0.8, "n": 0.2}, "o"), build_label(*"go")]
    assert [result.text for result in rescore(labels[:1])] == ["go"]
    ambiguous, clear = (rescore([label], expectations)[0] for label in labels)
    assert (ambiguous.text, clear.text) == ("no", "go")
    assert ambiguous.candidates[0].reasons == ("the domain expects this text here",)


def test_a_pattern_selects_the_value_that_fits_a_resistor():
    expectations = read_text_expectations(domains.DIRECTORY / "circuit")
    label = build_label("1", {"o": 0.9, "0": 0.1}, "k", {"n": 0.7, "Ω": 0.3})
    assert rescore([label])[0].text != "10kΩ"
    assert (
        rescore([label], [entry for entry in expectations if entry.applies_to("resistor", None)])[0].text
        == "10kΩ"
    )


def test_milli_and_mega_are_separate_candidates():
    (result,) = rescore([build_label("1", {"m": 0.5, "M": 0.5}, "Ω")])
    assert not result.is_confident and {"1mΩ", "1MΩ"} <= {candidate.text for candidate in result.candidates}


def test_a_name_is_spelled_as_in_other_labels_and_typed_text():
    ambiguous, clear = build_label("c", {"u": 0.55, "n": 0.45}, *"t=0"), build_label(*"cnt>9")
    assert rescore([ambiguous])[0].text == "cut=0"
    assert rescore([ambiguous], known_texts=["cnt"])[0].text == "cnt=0"
    best = rescore([ambiguous, clear])[0].candidates[0]
    assert (best.text, best.reasons) == ("cnt=0", ("'cnt' also occurs elsewhere on the page",))


def test_lone_letters_agree_in_case_but_not_in_identity():
    labels = [build_label("a"), build_label("e"), build_label({"C": 0.4, "c": 0.35, "e": 0.25})]
    assert [result.text for result in rescore(labels)] == ["a", "e", "c"]
    assert [result.text for result in rescore([*map(build_label, "ABc")])] == ["A", "B", "C"]


def test_a_variable_has_one_case_within_a_label():
    assert rescore([build_label(*"x=", {"X": 0.7, "x": 0.3}, *"+1")])[0].text == "x=x+1"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[[expect]]", "version = 1"),
        ("version = 1\n[expect]", r"only \[\[expect\]\] tables"),
        ("version = 1\n[[expect]]\nword = ['a']", "unknown key 'word'"),
        ("version = 1\n[[expect]]\nwords = 'a'", "must be a list of strings"),
        ("version = 1\n[[expect]]\npatterns = ['(']", "not a regular expression"),
        ("version = 1\n[[expect]]\nwords = [" + "'a'," * 1001 + "]", "limit of 1,000"),
    ],
    ids=lambda value: value[-20:],
)
def test_an_invalid_file_of_expectations_is_reported(tmp_path, content, message):
    (tmp_path / "handwriting.toml").write_text(content)
    with pytest.raises(DomainError, match=message):
        read_text_expectations(tmp_path)
