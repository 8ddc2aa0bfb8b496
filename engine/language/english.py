"""English for the shape language: one phrase for each relation, and noun phrases for part names."""

import re
from collections.abc import Sequence

from inklogic.geometry.relations.figures import COMPASS

_REGIONS = {
    "above": "above",
    "below": "below",
    "left": "left of",
    "right": "right of",
    **{
        f"{row}-{side}": f"to the {row} {side} of" for row in ("upper", "lower") for side in ("left", "right")
    },
}
# The verb phrase whose subject is the relation's first argument, or its second if it has three.
VERB_PHRASES = {
    "straight": "be straight",
    "circular": "follow a circular arc",
    "oval": "follow an ellipse",
    "closed": "be closed",
    "plain": "have few turns",
    "unbroken": "be drawn without lifting the pen",
    "separate": "be a stroke of its own",
    "dashed": "be dashed",
    "dotted": "be dotted",
    "polygonal": "consist of straight sides",
    "boxy": "fill most of a box",
    "rounded": "have rounded corners",
    "scalloped": "have a scalloped edge",
    "larger-than-writing": "be much larger than the handwriting",
    "smaller-than-writing": "be smaller than the handwriting",
    "filled": "be filled in",
    "under-half": "be less than half a circle",
    "half-arc": "be half a circle",
    "over-half": "be more than half a circle",
    **{f"bulges-{name}": f"bulge toward the {name.replace('-', ' ')}" for name in COMPASS},
    "inflected": "bend both ways, like an S",
    "wavy": "be wavy",
    "spiral": "be a spiral",
    "horizontal": "be horizontal",
    "vertical": "be vertical",
    "pos-slope": "slope up to the right",
    "neg-slope": "slope down to the right",
    "elongated": "be elongated",
    "non-elongated": "be about as wide as it is long",
    **{name: f"be {name}" for name in ("thin", "tiny", "small", "large", "huge")},
    "connects": "join {1}",
    "meets": "reach {1}",
    "touches": "touch {1}",
    "tangent": "be tangent to {1}",
    "intersects": "cross {1}",
    "overlaps": "overlap {1}",
    "coincident": "coincide with {1}",
    "apart": "be clear of {1}",
    "near": "be near {1}",
    "inside": "be inside {1}",
    "inside-centered": "be centered inside {1}",
    "contains": "contain {1}",
    "above-centered": "be directly above {1}",
    "right-centered": "be directly right of {1}",
    **{name: f"be {words} {{1}}" for name, words in _REGIONS.items()},
    **{f"at-{name}": f"be at the {name.replace('-', ' ')} of {{1}}" for name in (*COMPASS, "center")},
    "higher": "be higher than {1}",
    "further-left": "be further left than {1}",
    "behind": "lie back from {1}",
    "leftward": "be on the left when looking along from {1}",
    "collinear": "be in line with {1}",
    "aligned": "be in line with {0} and {2}",
    "evenly-spaced": "be midway between {0} and {2}",
    "upright-symmetry": "be symmetric left to right",
    "level-symmetry": "be symmetric top to bottom",
    "symmetry": "be symmetric",
    "parallel": "be parallel to {1}",
    "perpendicular": "be perpendicular to {1}",
    "acute": "make a sharp angle with {1}",
    "same-length": "be about as long as {1}",
    "longer": "be longer than {1}",
    "same-size": "be about as large as {1}",
    "larger": "be larger than {1}",
}
_NEGATED_PHRASES = {"plain": "have several turns", "unbroken": "be drawn with pen lifts", "closed": "be open"}
_ADJECTIVES = frozenset(
    [
        *("top", "bottom", "left", "right", "upper", "lower", "middle", "center", "low", "lowest", "high"),
        *("inner", "outer", "long", "short", "first", "second", "third", "fourth", "fifth", "last", "other"),
    ]
)
_NON_NOUNS = frozenset(["one", "two", "before", "after", "across", "along", "up", "down", "in", "out"])
_FUNCTION_WORDS = frozenset(["and", "or", "not", "if", "then", "else", "no", "yes", "a", "the"])
# Common mass nouns, and the endings that mark mass nouns and adjectives.
_UNCOUNTABLE = re.compile(
    r"data|text|armou?r|power|water|air|fire|music|information|equipment|storage|logic|artillery|infantry|"
    r"cavalry|\w{3,}(ing|ness|ware|ance|ence|ense|ical|ful|less|[ia][sz]ed)"
)
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def phrase_claim(relation: str, negated: bool, arguments: Sequence[str], modal: str = "") -> str:
    """Return a clause such as "the top side is vertical", or with `modal`, "... must be vertical"."""
    default = " ".join([f"be '{relation}'", *(f"with {{{index}}}" for index in range(1, len(arguments)))])
    phrase = VERB_PHRASES.get(relation, default)
    if negated and relation in _NEGATED_PHRASES:
        phrase, negated = _NEGATED_PHRASES[relation], False
    verb, _, rest = phrase.format(*arguments).partition(" ")
    if modal:
        verb = f"{modal} {'not ' * negated}{verb}"
    elif verb == "be":
        verb = "is not" if negated else "is"
    elif negated:
        verb = f"does not {verb}"
    else:
        verb = "has" if verb == "have" else verb + ("es" if verb.endswith(("ch", "ss")) else "s")
    return f"{arguments[len(arguments) == 3]} {verb} {rest}"


def get_head_noun(name: str) -> str | None:
    """Return the noun in a part's name, or None if the name is only a letter, a position or an ordinal."""
    word = re.split(r"[._-]", name.rstrip("0123456789_"))[-1]
    return None if len(word) < 2 or word in _ADJECTIVES | _NON_NOUNS else word


def phrase_part(name: str, kind_noun: str) -> str:
    """Return a noun phrase for a dotted part name, using `kind_noun` if the name has no noun."""
    *owners, last = name.removesuffix(".whole").split(".")
    words = re.sub(r"[_-]+", " ", last)
    determiner = "the"
    if owners:
        owner = re.sub(r"_\d+$", "", owners[-1]).replace("_", " ")
        determiner = f"the {owner}" if owner in _ADJECTIVES else f"the {owner}'s"
    if noun := get_head_noun(last):
        if re.search(r"[^\d_]\d+$", last) and not owners:
            return re.sub(r"(?=\d+$)", " ", words, count=1)
        words = re.sub(r"(?=\d+$)", " ", words.removesuffix(" 1"), count=1).replace("  ", " ")
        return f"{determiner} {'set of ' * _is_plural(noun)}{words}"
    if words.split()[-1:] and words.split()[-1] in _ADJECTIVES:
        return f"{determiner} {words} {kind_noun}"
    return f"{determiner + ' ' if owners else ''}{kind_noun} '{last}'"


def phrase_point(point: str, part_phrase: str) -> str:
    return f"the {point.replace('-', ' ')} of {part_phrase}"


def add_article(noun: str) -> str:
    """Return `noun` with "a" or "an"."""
    has_vowel_sound = re.match(r"'?(?:(?!uni|us[eu]|eu|one)[aeiou]|x[no])", noun, re.IGNORECASE)
    return f"{'an' if has_vowel_sound else 'a'} {noun}"


def phrase_symbol(label: str) -> str:
    """Return "a node", or for a label that is no singular count noun, "a data symbol"."""
    if label in _FUNCTION_WORDS:
        return add_article(f"'{label}' symbol")
    word = re.split(r"[ ._-]", label.lower())[-1]
    return add_article(f"{label} symbol" if _UNCOUNTABLE.fullmatch(word) or _is_plural(word) else label)


def _is_plural(noun: str) -> bool:
    return noun == "teeth" or (noun.endswith("s") and not noun.endswith(("ss", "us", "is")))


def phrase_count(count: int, noun: str) -> str:
    """Return "a line", "two lines" or "14 lines"."""
    if count == 1:
        return add_article(noun)
    plural = noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")
    return f"{_NUMBERS[count] if count < len(_NUMBERS) else count} {plural}"


def join_phrases(phrases: Sequence[str]) -> str:
    return f"{', '.join(phrases[:-1])} and {phrases[-1]}" if len(phrases) > 1 else "".join(phrases)


def make_sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."
