"""Generate random label texts: code, component values, names, phrases and arbitrary strings."""

# ruff: noqa: RUF001

import random
import string
from collections.abc import Sequence

from inklogic.models.handwriting.alphabet import ALPHABET

GREEK_LETTERS = "αβγθλµπσφΔΣΩ"
UNITS = "Ω Ω Ω kΩ kΩ kΩ MΩ k K M µF µF uF nF pF mF F mH µH H V V v mV kV A mA µA Hz kHz W %"
OPERATORS = [*"+++---**//%×÷±&|", "^"]
RELATIONS = [*"=======<<<>>>≤≥≠←→", "<=", ">=", "==", "!=", ":=", "+="]


class TextGenerator:
    """Draws label texts from `rng`, with identifiers and phrases made of `words`."""

    def __init__(self, words: Sequence[str], rng: random.Random) -> None:
        self._words = words
        self._rng = rng

    def generate_text(self) -> str:
        """Return one label of a randomly chosen kind."""
        generators = [
            self.generate_statement,
            self._generate_value,
            self._generate_name,
            self.generate_phrase,
            self._generate_string,
        ]
        return self._rng.choices(generators, weights=[48, 13, 9, 15, 15])[0]()

    def generate_phrase(self) -> str:
        """Return one to three words, sometimes with a variable or punctuation."""
        rng = self._rng
        words = rng.choices(self._words, k=rng.choice((1, 1, 2, 2, 2, 3)))
        if rng.random() < 0.3:
            words[1:] = [
                rng.choice((",", ", ")).join(self._generate_operand() for _ in range(rng.choice((1, 1, 2))))
            ]
        text = " ".join(words) + rng.choice([*[""] * 12, *"???.:!"])
        variants = (text, text, text, text.capitalize(), text.capitalize(), text.upper())
        return rng.choice(variants) if text.isascii() else text

    def generate_statement(self) -> str:
        """Return an assignment, a comparison or an expression."""
        rng = self._rng
        parts = [self._generate_operand()]
        if rng.random() < 0.8:
            parts += [rng.choice(RELATIONS), self._generate_operand()]
        if rng.random() < 0.5 or len(parts) == 1:
            parts += [rng.choice(OPERATORS), self._generate_operand()]
        if rng.random() < 0.16:  # A statement that is broken across two lines at an operator.
            word = rng.choice((parts[0], rng.choice(self._words)))
            return rng.choice((word + parts[1], parts[1] + word))
        return "".join(parts) + rng.choice([*[""] * 20, "?", "?", "?", ";", "++", "--"])

    def _generate_operand(self, depth: int = 0) -> str:
        rng = self._rng
        kind = rng.random() * (0.66 if depth else 1)
        if kind < 0.42:
            return rng.choice(rng.choice((string.ascii_lowercase, string.ascii_uppercase, "ijknmxyabcAB")))
        if kind < 0.62:
            return rng.choice(("0", "1", "1", "2", str(rng.randrange(10)), self._generate_number()))
        if kind < 0.66:
            return rng.choice(GREEK_LETTERS + "ΔΔΔαβθπ")
        if kind < 0.78:
            return "_".join(rng.choices(self._words, k=rng.choice((1, 1, 1, 2))))
        if kind < 0.82:
            return rng.choice(string.ascii_letters) + rng.choice(
                ("^2", "^2", "^3", "^n", "_i", "_n", "_k", "1", "2")
            )
        inner = self._generate_operand(depth + 1)
        if rng.random() < 0.45:
            inner += rng.choice("++--,,*/") + self._generate_operand(depth + 1)
        name = rng.choice((*rng.choices(string.ascii_letters, k=4), rng.choice(self._words), ""))
        return name + rng.choice(("({})", "[{}]")).format(inner)

    def _generate_number(self) -> str:
        rng = self._rng
        whole = str(rng.randrange(10 ** rng.choice((1, 1, 2, 2, 3))))
        return rng.choice(
            (
                whole,
                whole,
                f"{rng.randrange(1, 10)}0",
                f"{rng.randrange(1, 10)}00",
                f"{whole[:2]}.{rng.randrange(10)}",
            )
        )

    def _generate_value(self) -> str:
        rng = self._rng
        unit = rng.choice(
            [
                "Ω",
                "Ω",
                "Ω",
                "kΩ",
                "kΩ",
                "kΩ",
                "MΩ",
                "k",
                "K",
                "M",
                "µF",
                "µF",
                "uF",
                "nF",
                "pF",
                "mF",
                "F",
                "mH",
                "µH",
                "H",
                "V",
                "V",
                "v",
                "mV",
                "kV",
                "A",
                "mA",
                "µA",
                "Hz",
                "kHz",
                "W",
                "%",
            ]
        )
        prefix = f"{self._generate_name()}=" if rng.random() < 0.12 else ""
        return prefix + self._generate_number() + unit

    def _generate_name(self) -> str:
        rng = self._rng
        letter = rng.choice(rng.choice(("RRCCLVDQIUS", string.ascii_letters)))
        return letter + rng.choice(
            (*[str(rng.randrange(10))] * 6, str(rng.randrange(10, 40)), "in", "out", "'")
        )

    def _generate_string(self) -> str:
        rng = self._rng
        characters = rng.choice((ALPHABET[1:], string.ascii_lowercase, string.ascii_uppercase, string.digits))
        if rng.random() < 0.12:
            return rng.choice((*GREEK_LETTERS, *"ΔΔΔ?+-<>=", *(f"{letter}++" for letter in "ijknx")))
        return rng.choice(string.ascii_letters + string.digits) + "".join(
            rng.choices(characters, k=rng.randint(1, 6))
        )
