"""A prior over label texts: English words, single-letter variables, other spellings, and what joins them.

Nothing here was fitted on diagram labels. The words come from a general frequency list, and the other
probabilities are set by hand.
"""

import string
from bisect import bisect_left
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from inklogic.core.arrays import Floats

NGRAM_ORDER = 4
SYMBOL_COUNT = 27
"""The letter model's symbols: 0 is a word boundary, and 1 to 26 are the letters."""
NGRAM_STEPS_PER_NAT = 16

LEXICON_SHARE, SINGLE_LETTER_SHARE, SPELLING_SHARE = 0.75, 0.2, 0.05
FREQUENCY_EXPONENT = 0.6
"""Flattens the word frequencies, because labels have fewer function words than prose."""
CASE_CHANGE_PROBABILITY = 0.003
CACHE_SIZE = 200_000

_LETTERS = frozenset(string.ascii_letters)
# Writers avoid the variables o and l, which look like digits.
_SINGLE_LETTERS = dict.fromkeys(string.ascii_lowercase, 1 / 24) | dict.fromkeys("ol", 1 / 400)
_CLASS_MEMBERS = {
    "digit": string.digits,
    "space": " ",
    "operator": "=+-<>*/_",
    "opening": "([",
    "closing": ")]",
    "punctuation": ",.?",
}
_CLASS_OF = {character: name for name, members in _CLASS_MEMBERS.items() for character in members}
_RARE_CHARACTER_COUNT = 35
_NEXT_CLASSES = ("letter", "digit", "space", "operator", "opening", "closing", "punctuation", "rare", "end")
_TRANSITIONS = {
    previous: dict(zip(_NEXT_CLASSES, row, strict=True))
    for previous, row in {
        "start": (0.83, 0.1, 1e-6, 0.03, 0.01, 0.0003, 0.0003, 0.03, 1e-6),
        "word": (0, 0.005, 0.25, 0.08, 0.02, 0.01, 0.04, 0.01, 0.58),
        "letter": (0, 0.06, 0.05, 0.33, 0.08, 0.1, 0.05, 0.05, 0.28),
        "digit": (0.08, 0.25, 0.02, 0.1, 0.005, 0.07, 0.05, 0.04, 0.38),
        "space": (0.85, 0.08, 1e-6, 0.02, 0.02, 0.002, 0.003, 0.02, 1e-6),
        "operator": (0.48, 0.34, 0.02, 0.06, 0.02, 0.001, 0.001, 0.02, 0.06),
        "opening": (0.74, 0.2, 0.005, 0.02, 0.01, 0.01, 0.001, 0.02, 0.001),
        "closing": (0.04, 0.005, 0.03, 0.35, 0.02, 0.05, 0.06, 0.03, 0.42),
        "punctuation": (0.3, 0.2, 0.1, 0.005, 0.005, 0.002, 0.01, 0.01, 0.37),
        "rare": (0.3, 0.25, 0.03, 0.12, 0.02, 0.02, 0.01, 0.03, 0.22),
    }.items()
}
_BRACKET_PAIRS = {")": "(", "]": "["}
UNMATCHED_BRACKET_PROBABILITY = 0.01

type State = tuple[str, str, str]
"""The class of the last character, the letters of the unfinished word, and the brackets that are open."""

INITIAL_STATE: State = ("start", "", "")


class LanguageModel:
    """Gives the probability of each next character. `arrays` is what `build_language_model` wrote."""

    def __init__(self, arrays: Mapping[str, Floats]) -> None:
        self._words: list[str] = arrays["words"].tobytes().decode().split()
        weights = 10 ** (arrays["centibels"] * (-FREQUENCY_EXPONENT / 100))
        self._cumulative = np.concatenate([[0], np.cumsum(weights / weights.sum())])
        self._ngram_costs = arrays["ngram_costs"].tobytes()
        self._ngram_probabilities = np.exp(np.arange(256) / -NGRAM_STEPS_PER_NAT).tolist()
        self.advance_state = lru_cache(CACHE_SIZE)(self._advance_state)
        self._get_prefix_probability = lru_cache(CACHE_SIZE)(self._compute_prefix_probability)

    def has_word(self, word: str) -> bool:
        """Return whether the lexicon has `word`, in any case."""
        index = bisect_left(self._words, word := word.lower())
        return self._words[index : index + 1] == [word]

    def compute_word_probability(self, word: str) -> float:
        """Return the probability of the ASCII letters `word` as a whole word, ignoring case."""
        word = word.lower()
        index = bisect_left(self._words, word)
        in_lexicon = (
            self._cumulative.item(index + 1) - self._cumulative.item(index) if self.has_word(word) else 0
        )
        spelling = self._get_prefix_probability(word)[1] * self._get_ngram_probability(word, 0)
        single_letter = _SINGLE_LETTERS.get(word, 0)
        return float(
            LEXICON_SHARE * in_lexicon + SINGLE_LETTER_SHARE * single_letter + SPELLING_SHARE * spelling
        )

    def _advance_state(self, state: State, character: str) -> tuple[float, State]:
        """Return the probability of `character` in `state`, and the next state. "" ends the text."""
        previous_class, word, brackets = state
        if character in _LETTERS and word and not (word[-1].islower() and character.isupper()):
            probability = self._get_prefix_probability((word + character).lower())[0]
            probability /= self._get_prefix_probability(word.lower())[0]
            if len(word) > 1 and word[-1].isupper() and character.islower():
                probability *= CASE_CHANGE_PROBABILITY
            return probability, ("word", word + character, brackets)
        probability = 1.0
        if word:
            probability = self.compute_word_probability(word) / self._get_prefix_probability(word.lower())[0]
        if character in _LETTERS:  # After a word, this is the next word of a camelCase name.
            probability *= CASE_CHANGE_PROBABILITY if word else _TRANSITIONS[previous_class]["letter"]
            return probability * self._get_prefix_probability(character.lower())[0], (
                "letter",
                character,
                brackets,
            )
        next_class = _CLASS_OF.get(character, "rare") if character else "end"
        member_count = (
            _RARE_CHARACTER_COUNT if next_class == "rare" else len(_CLASS_MEMBERS.get(next_class, " "))
        )
        probability *= _TRANSITIONS[previous_class][next_class] / member_count
        if next_class == "opening":
            brackets += character
        elif next_class == "closing":
            probability *= (
                4 if brackets.endswith(_BRACKET_PAIRS[character]) else UNMATCHED_BRACKET_PROBABILITY
            )
            brackets = brackets[:-1]
        elif next_class == "end" and brackets:
            probability *= UNMATCHED_BRACKET_PROBABILITY
        return probability, (next_class, "", brackets)

    def _compute_prefix_probability(self, prefix: str) -> tuple[float, float]:
        """Return the probability that a word starts with `prefix`: in total, and by the letter model."""
        spelling = self._get_prefix_probability(prefix[:-1])[1] if len(prefix) > 1 else 1.0
        spelling = max(
            spelling * self._get_ngram_probability(prefix[:-1], ord(prefix[-1]) - ord("a") + 1), 1e-200
        )
        first, end = bisect_left(self._words, prefix), bisect_left(self._words, prefix + "~")
        in_lexicon = self._cumulative.item(end) - self._cumulative.item(first)
        single_letter = _SINGLE_LETTERS.get(prefix, 0)
        return (
            LEXICON_SHARE * in_lexicon + SINGLE_LETTER_SHARE * single_letter + SPELLING_SHARE * spelling,
            spelling,
        )

    def _get_ngram_probability(self, context: str, symbol: int) -> float:
        index = 0
        for letter in context[1 - NGRAM_ORDER :]:
            index = index * SYMBOL_COUNT + ord(letter) - ord("a") + 1
        probability: float = self._ngram_probabilities[self._ngram_costs[index * SYMBOL_COUNT + symbol]]
        return probability
