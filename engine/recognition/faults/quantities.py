"""Splits a component's text into quantities and words, leaving no character unaccounted for."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

_MU, _OMEGA = "\N{GREEK SMALL LETTER MU}", "\N{GREEK CAPITAL LETTER OMEGA}"
# Symbols are case-sensitive. Names and units are not.
_PREFIX_SYMBOLS = {
    symbol: exponent
    for exponent, symbols in {
        12: "T",
        9: "GГ",
        6: "M\N{CYRILLIC CAPITAL LETTER EM}",
        3: "kKк\N{CYRILLIC CAPITAL LETTER KA}",
        -3: "mм",
        -6: f"uU{_MU}",
        -9: "nNн",
        -12: "pPп",
        -15: "f",
    }.items()
    for symbol in symbols
}
_PREFIX_NAMES = {"giga": 9, "mega": 6, "meg": 6, "kilo": 3, "kil": 3, "milli": -3, "micro": -6, "мк": -6}
_PREFIX_NAMES |= {"nano": -9, "pico": -12, "femto": -15}
_UNITS = {
    spelling: unit
    for unit, spellings in {
        "ohm": f"{_OMEGA.lower()} r ohm ohms ом",
        "farad": "f farad farads ф",
        "henry": "h henry henries henrys гн",
        "volt": "v volt volts в",
        "ampere": "a amp amps ampere amperes \N{CYRILLIC SMALL LETTER A}",
        "watt": "w watt watts вт",
        "hertz": "hz hertz гц",
        "percent": "%",
    }.items()
    for spelling in spellings.split()
}


def _match_any(spellings: dict[str, int] | dict[str, str]) -> str:
    return "|".join(sorted(spellings, key=len, reverse=True))


_PREFIX = rf"(?i:{_match_any(_PREFIX_NAMES)})|f(?=F)|(?!f)(?:{_match_any(_PREFIX_SYMBOLS)})"
_TOKEN = re.compile(
    rf"""
    (?P<sign>[-+±]|\+/?-)?
    (?:
        (?P<whole>\d{{1,3}})(?P<radix>[MkKкu{_MU}npRrV])(?P<decimals>\d{{1,2}})  # 4k7, but not 1N4148
      | (?:
            (?:(?P<integer>\d+)[ ])?(?P<numerator>\d+)/(?P<denominator>[1-9]\d*)
          | (?P<grouped>[1-9]\d{{0,2}}(?P<separator>[ ,'])\d{{3}}(?:(?P=separator)\d{{3}})*)(?P<tail>\.\d+)?
          | (?P<decimal>\d+(?:[.,]\d*)?|\.\d+)(?:(?:[eE]|[ ]?[x*·][ ]?10\^)(?P<power>[-+]?\d{{1,2}}))?
        )
        (?:[ ]?(?P<prefix>{_PREFIX}))??
    )
    (?:[ -]?(?P<unit>(?i:{_match_any(_UNITS)})))?
    (?:[ ]?(?P<waveform>(?i:[AD]C)))?
    (?![^\s=:;,()/]|[,/]\d+(?![\d.]*[ ]?[^\W\d]|[\d.]*%))
    (?![ ](?:{_PREFIX})?[ -]?(?i:{_match_any(_UNITS)})?(?![^\s=:;,()/])(?<![ ]))
    | (?P<word>[^\s=:;,()/]+)
    """,
    re.VERBOSE,
)
_SIGNS = str.maketrans("\N{MINUS SIGN}\N{EN DASH}\N{MULTIPLICATION SIGN}\N{FRACTION SLASH}", "--x/")


class Quantity(NamedTuple):
    mantissa: float
    exponent: int  # of its SI prefix
    unit: str | None
    waveform: str | None  # AC or DC


class Token(NamedTuple):
    text: str
    quantity: Quantity | None  # None for a word
    separator: str  # the text between the previous token and this one


def tokenize_text(text: str) -> Iterator[Token]:
    # NFKC alone would turn 1½ into 11/2, and 10³ into 103.
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)
    text = re.sub(r"(?<=\d)(?=[⁰¹²³⁴-⁻])(?<![⁰¹²³⁴-⁹])", "^", text)
    text, end = re.sub(r"[^\S\n]+", " ", unicodedata.normalize("NFKC", text).translate(_SIGNS)), 0
    for match in _TOKEN.finditer(text):
        yield Token(match[0], None if match["word"] else _parse_quantity(match), text[end : match.start()])
        end = match.end()


def _parse_quantity(match: re.Match[str]) -> Quantity:
    prefix, unit = match["prefix"] or "", (match["unit"] or "").lower()
    if radix := match["radix"]:
        mantissa = float(f"{match['whole']}.{match['decimals']}")
        prefix, unit = ("", radix.lower()) if radix.lower() in _UNITS else (radix, unit)
    elif match["numerator"]:
        mantissa = float(match["integer"] or 0) + float(match["numerator"]) / float(match["denominator"])
    elif grouped := match["grouped"]:
        is_decimal_comma = grouped.count(",") == 1 and re.search(r"[\u0400-\u04ff]", match[0])
        mantissa = float(grouped.replace(match["separator"], "." if is_decimal_comma else ""))
        mantissa += float(match["tail"] or 0)
    else:
        mantissa = float(f"{match['decimal'].replace(',', '.')}e{match['power'] or 0}")
    return Quantity(
        -mantissa if match["sign"] == "-" else mantissa,
        _PREFIX_NAMES.get(prefix.lower(), _PREFIX_SYMBOLS.get(prefix, 0)),
        _UNITS.get(unit),
        match["waveform"] and match["waveform"].upper(),
    )
