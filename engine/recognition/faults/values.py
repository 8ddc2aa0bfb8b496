"""The name and value that a component's text gives, checked against its SPICE element."""

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise
from math import isfinite
from typing import NamedTuple

from inklogic.core.sketch import Symbol
from inklogic.language.export_declarations import SpiceElement
lazy from inklogic.recognition.faults.quantities import Quantity, Token, tokenize_text

BAD_VALUE, UNFIT_VALUE, MISSING_VALUE = "bad_value", "unfit_value", "missing_value"
MAX_TEXT_LENGTH = 400

# By SPICE element: its unit, and the exponents of the prefixes that are used with it.
_ELEMENT_UNITS = {
    "R": ("ohm", range(-3, 13)),
    "C": ("farad", range(-15, 1)),
    "L": ("henry", range(-12, 1)),
    "V": ("volt", range(-9, 4)),
    "I": ("ampere", range(-15, 4)),
}
_PASSIVE_ELEMENTS = "RCL"
_SCALE_FACTORS = dict(
    zip(range(-15, 13, 3), ["f", "p", "n", "u", "m", "", "k", "Meg", "G", "T"], strict=True)
)
_DESIGNATOR = re.compile(r"[A-Z][A-Za-z_]*\d+")


class ComponentValue(NamedTuple):
    """Numbers are in SPICE notation. `value` is None if `fault` names a kind of fault."""

    name: str
    value: str | None = None
    frequency: str | None = None
    fault: str | None = None


def parse_component_values(
    symbols: Iterable[Symbol], texts: Mapping[str, str], elements: Mapping[str, SpiceElement]
) -> dict[str, ComponentValue]:
    """Return a result for each symbol that maps to an element. `Symbol.value` overrides its text's value."""
    values, names = {}, {}
    for symbol in symbols:
        if element := elements.get(symbol.label):
            result = parse_component_text(texts.get(symbol.id, ""), element)
            if symbol.value:
                override = parse_component_text(symbol.value, element)
                fault = (
                    BAD_VALUE if override.fault == MISSING_VALUE and not element.models else override.fault
                )
                result = override._replace(name=result.name or ("" if fault else override.name), fault=fault)
            if element.models and not result.value and symbol.variant in element.models:
                result = result._replace(value=symbol.variant, fault=None)
            values[symbol.id], names[symbol.id] = result, (symbol.label, result.name)
    # Components with one label and name, such as supply rails, need their value only once.
    known = {names[key]: result for key, result in values.items() if result.name and result.value}
    return {
        key: known.get(names[key], result) if result.fault == MISSING_VALUE else result
        for key, result in values.items()
    }


def parse_component_text(text: str, element: SpiceElement) -> ComponentValue:
    """Parse a name, one value and any ratings in other units, as in 'C1 = 10 µF 16 V 20%'."""
    if element.models:
        return _parse_model(text, element.models)
    if not (element.value or element.element in _ELEMENT_UNITS):
        return ComponentValue(text)
    if len(text) > MAX_TEXT_LENGTH:
        return ComponentValue("", fault=BAD_VALUE)
    tokens = _merge_subscript(list(tokenize_text(text)))
    name = " ".join(token.text for token in tokens if not token.quantity and token.text[0].isalpha())
    quantities = [token.quantity for token in tokens if token.quantity]
    if not _is_well_formed(tokens):
        return ComponentValue(tokens[0].text if tokens[0].text[0].isalpha() else "", fault=BAD_VALUE)
    unit, exponents = _ELEMENT_UNITS.get(element.element, (None, range(-15, 13)))
    match [quantity for quantity in quantities if quantity.unit in (None, unit or quantities[0].unit)]:
        case []:
            if quantities:
                return ComponentValue(name, fault=UNFIT_VALUE)
            return ComponentValue(name, fault=None if element.optional else MISSING_VALUE)
        case [quantity] if isfinite(quantity.mantissa):
            if (
                quantity.exponent not in exponents
                or (quantity.mantissa < 0 and element.element in _PASSIVE_ELEMENTS)
                or (quantity.waveform and f"{quantity.waveform} {{}}" not in element.form)
            ):
                return ComponentValue(name, fault=UNFIT_VALUE)
            frequencies = (_format_quantity(other) for other in quantities if other.unit == "hertz")
            return ComponentValue(name, _format_quantity(quantity), next(frequencies, None))
    return ComponentValue(name, fault=BAD_VALUE)


def _parse_model(text: str, models: list[str]) -> ComponentValue:
    """Return the type of model that `text` names as the value, and the rest of it as the name."""
    words = re.findall(r"[^\s=:;,()]+", text)
    if len(models) == 1:
        return ComponentValue(text)
    model = next((word.upper() for word in words if word.upper() in models), None)
    name = " ".join(word for word in words if word.upper() != model)
    return ComponentValue(name, model, fault=None if model else MISSING_VALUE)


def _merge_subscript(tokens: list[Token]) -> list[Token]:
    """Return the tokens with the 1 of 'R 1 10k' as part of the name."""
    match tokens:
        case [Token(letter, None), Token(digits, _, " "), Token(quantity=Quantity()), *_] if (
            len(letter) == 1 and digits.isdigit() and len(digits) <= 2
        ):
            return [Token(letter + digits, None, ""), *tokens[2:]]
    return tokens


def _is_well_formed(tokens: list[Token]) -> bool:
    """Return whether every word is part of a name, and none can be an unknown unit or a broken number."""
    return all(token.quantity or token.text[0].isalpha() for token in tokens) and not any(
        previous.quantity
        and not token.quantity
        and "\n" not in token.separator
        and not _DESIGNATOR.fullmatch(token.text)
        for previous, token in pairwise(tokens)
    )


def _format_quantity(quantity: Quantity) -> str:
    number, scale_factor = f"{quantity.mantissa:.12g}", _SCALE_FACTORS[quantity.exponent]
    return f"{quantity.mantissa * 10.0**quantity.exponent:.12g}" if "e" in number else number + scale_factor
