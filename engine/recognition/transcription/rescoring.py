"""Rescore the labels of a page with the domain's expectations and with each other's words."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from inklogic.core.transcription import TextCandidate, Transcription
from inklogic.language.text_expectations import TextExpectation
from inklogic.models.handwriting import decoding
from inklogic.models.handwriting.alphabet import ALPHABET
from inklogic.models.handwriting.model import DecodedLabel, HandwritingModel

# Bonuses are in nats, on the scale of Hypothesis.score.
EXPECTED_LABEL_BONUS = 4.0
EXPECTED_WORD_BONUS = 2.5
PATTERN_BONUS = 5.0
CASE_AGREEMENT_BONUS = 1.0
MIXED_CASE_PENALTY = 2.0
CASELESS_LETTERS = frozenset("cosuvwxzCOSUVWXZ")
"""Letters whose capital has the same shape."""
PAGE_WORD_PROBABILITY = 0.03
"""The prior probability that is added to a word for each other label that has it."""
MAX_AGREEMENT_BONUS = 8.0
MAX_PAGE_SUPPORT = 2.0
MIN_REPORTED_BONUS = 0.5
MAX_PATTERN_TEXT_LENGTH = 20
"""Longer lines match no pattern, which bounds the backtracking of a domain's regular expressions."""
MAX_CANDIDATE_COUNT = 4
MIN_ALTERNATIVE_PROBABILITY = 0.01
CALIBRATION = (0.9, 0.2, -0.2)
"""Logistic regression of correctness on the logit of the posterior, the network's log probability, and 1."""

_WORD = re.compile(r"[A-Za-z]+")
_PATTERN_ATOM = re.compile(r"\[\^?\]?(?:\\.|[^\]\\])*\]|\\[dwSDW\W]|[^\\()|?*+{}^$\[]")


class _Candidate(NamedTuple):
    text: str
    score: float
    log_likelihood: float
    reasons: tuple[str, ...]


def rescore_labels(
    labels: Sequence[DecodedLabel],
    expectations: Sequence[Sequence[TextExpectation]],
    known_texts: Sequence[str],
    model: HandwritingModel,
) -> list[Transcription]:
    """Return each label's transcription. `expectations` has a list for each label.

    `known_texts` are the page's other texts, such as typed ones, whose words count as certain.
    """
    candidates = [_apply_expectations(*pair, model) for pair in zip(labels, expectations, strict=True)]
    word_counts = [_count_expected_words(label_candidates) for label_candidates in candidates]
    page_counts: dict[str, float] = defaultdict(
        float, Counter(word for text in known_texts for word in _list_words(text))
    )
    for counts in word_counts:
        for word, count in counts.items():
            page_counts[word] += count
    upper_count, lower_count = _count_letter_cases(page_counts)
    transcriptions = []
    for label_candidates, own_counts in zip(candidates, word_counts, strict=True):
        own_upper, own_lower = _count_letter_cases(own_counts)
        upper_share = (upper_count - own_upper + 0.5) / (
            upper_count + lower_count - own_upper - own_lower + 1
        )
        rescored = [
            _apply_agreement(candidate, page_counts, own_counts, upper_share, model)
            for candidate in label_candidates
        ]
        transcriptions.append(_build_transcription(rescored))
    return transcriptions


def _apply_expectations(
    label: DecodedLabel, expectations: Sequence[TextExpectation], model: HandwritingModel
) -> list[_Candidate]:
    """Return the label's hypotheses and the expected texts that the beam missed, with their bonuses."""
    words = [word for expectation in expectations for word in expectation.words]
    patterns = tuple(pattern for expectation in expectations for pattern in expectation.patterns)
    hypotheses = [*label.hypotheses, *model.score_words(label, words)]
    if patterns and not (hypotheses and _matches_patterns(hypotheses[0].text, patterns)):
        restricted = model.search_label(label.segments, _list_pattern_characters(patterns))
        hypotheses += [
            hypothesis for hypothesis in restricted if _matches_patterns(hypothesis.text, patterns)
        ]
    scores = dict(sorted(hypotheses, key=lambda hypothesis: hypothesis.score))
    for text in CASELESS_LETTERS.intersection(scores):
        # A lone letter's size is normalised away, so only the rest of the page can tell its case.
        score = max(scores[text], scores.get(text.swapcase(), -math.inf))
        scores[text.lower()], scores[text.upper()] = score, score - 0.01
    cutoff = max(scores.values(), default=0.0) - 15
    expected_words = {word.casefold() for word in words}
    candidates = []
    for text, score in scores.items():
        if score < cutoff:
            continue
        bonus, reasons = 0.0, []
        if text.casefold() in expected_words:
            bonus, reasons = EXPECTED_LABEL_BONUS, ["the domain expects this text here"]
        elif patterns and _matches_patterns(text, patterns):
            bonus, reasons = PATTERN_BONUS, ["it matches a pattern that the domain expects here"]
        elif found := sorted(expected_words.intersection(_WORD.findall(text.casefold()))):
            bonus, reasons = EXPECTED_WORD_BONUS, [f"the domain expects '{found[0]}' here"]
        log_prior = sum(decoding.compute_log_prior(line, model.language_model) for line in text.split("\n"))
        candidates.append(_Candidate(text, score + bonus, min(score - log_prior, 0.0), tuple(reasons)))
    return candidates


def _matches_patterns(text: str, patterns: Sequence[str]) -> bool:
    """Return whether each line of `text`, without its spaces, matches one of `patterns`."""
    return all(
        len(line) <= MAX_PATTERN_TEXT_LENGTH and any(re.fullmatch(pattern, line) for pattern in patterns)
        for line in text.replace(" ", "").split("\n")
    )


@lru_cache(maxsize=64)
def _list_pattern_characters(patterns: tuple[str, ...]) -> frozenset[str]:
    """Return the characters that a literal or a character class in `patterns` matches."""
    characters = {" "}
    for atom in {atom for pattern in patterns for atom in _PATTERN_ATOM.findall(pattern)}:
        try:
            characters.update(re.findall(atom, ALPHABET))
        except re.PatternError:  # Not a character class after all, as in a comment of a verbose pattern.
            continue
    return frozenset(characters)


def _list_words(text: str) -> set[str]:
    """Return the words of `text` in lower case, except that a single letter keeps its case."""
    return {word.lower() if len(word) > 1 else word for word in _WORD.findall(text)}


def _compute_posteriors(candidates: Sequence[_Candidate]) -> list[float]:
    best_score = max((candidate.score for candidate in candidates), default=0.0)
    weights = [math.exp(candidate.score - best_score) for candidate in candidates]
    total = sum(weights)
    return [weight / total for weight in weights]


def _count_expected_words(candidates: Sequence[_Candidate]) -> dict[str, float]:
    """Return the posterior probability that the label has each word."""
    counts: dict[str, float] = defaultdict(float)
    for candidate, posterior in zip(candidates, _compute_posteriors(candidates), strict=True):
        for word in _list_words(candidate.text):
            counts[word] += posterior
    return counts


def _count_letter_cases(counts: dict[str, float]) -> tuple[float, float]:
    """Return the expected numbers of upper-case and lower-case single letters."""
    letters = [(word.isupper(), count) for word, count in counts.items() if len(word) == 1]
    return sum(count for is_upper, count in letters if is_upper), sum(
        count for is_upper, count in letters if not is_upper
    )


def _apply_agreement(
    candidate: _Candidate,
    page_counts: dict[str, float],
    own_counts: dict[str, float],
    upper_share: float,
    model: HandwritingModel,
) -> _Candidate:
    """Add a bonus for each word that other labels have, as a cache language model does."""
    if len(candidate.text) == 1:  # Lone letters are usually distinct names, so only their case agrees.
        bonus = (
            CASE_AGREEMENT_BONUS
            * (2 * upper_share - 1)
            * (candidate.text.isupper() - candidate.text.islower())
        )
        return candidate._replace(score=candidate.score + bonus)
    score, reasons = candidate.score, list(candidate.reasons)
    words = _list_words(candidate.text)
    score -= MIXED_CASE_PENALTY * any(letter.swapcase() in words for letter in words & CASELESS_LETTERS)
    for word in sorted(words):
        support = min(page_counts.get(word, 0.0) - own_counts.get(word, 0.0), MAX_PAGE_SUPPORT)
        if support > 0.1:
            ratio = PAGE_WORD_PROBABILITY * support / model.language_model.compute_word_probability(word)
            bonus = min(
                decoding.LANGUAGE_MODEL_WEIGHT * math.log1p(ratio), MAX_AGREEMENT_BONUS * min(support, 1)
            )
            score += bonus
            if bonus >= MIN_REPORTED_BONUS:
                reasons.append(f"'{word}' also occurs elsewhere on the page")
    return candidate._replace(score=score, reasons=tuple(reasons))


def _build_transcription(candidates: Sequence[_Candidate]) -> Transcription:
    """Merge candidates that differ only in case or spacing, and calibrate their probabilities."""
    ranked = sorted(candidates, key=lambda candidate: (-candidate.score, candidate.text))
    groups: dict[str, tuple[_Candidate, float]] = {}
    for candidate, posterior in zip(ranked, _compute_posteriors(ranked), strict=True):
        # After a digit, M and m are SI prefixes that differ by a factor of a billion.
        key = re.sub(r"(?<=\d)M", "mega", "".join(candidate.text.split())).casefold()
        first, total = groups.get(key, (candidate, 0.0))
        groups[key] = first, total + posterior
    if not groups:
        return Transcription()
    (best, posterior), *others = sorted(groups.values(), key=lambda group: -group[1])
    remainder = max(1 - posterior, 1e-4)
    logit = (
        CALIBRATION[0] * math.log(posterior / remainder)
        + CALIBRATION[1] * best.log_likelihood
        + CALIBRATION[2]
    )
    confidence = 1 / (1 + math.exp(min(-logit, 50)))
    scale = min(confidence / posterior, (1 - confidence) / remainder)
    alternatives = [
        TextCandidate(candidate.text, round(scale * share, 2), candidate.reasons)
        for candidate, share in others[: MAX_CANDIDATE_COUNT - 1]
        if scale * share >= MIN_ALTERNATIVE_PROBABILITY
    ]
    return Transcription((TextCandidate(best.text, round(confidence, 2), best.reasons), *alternatives))
