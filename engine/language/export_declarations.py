"""Parses a domain's exports.toml: each label's look, and its mapping to netlists and GEDCOM."""

import re
from collections import ChainMap
from collections.abc import Callable
from dataclasses import MISSING, dataclass, fields
from functools import lru_cache
from math import inf
from pathlib import Path
from typing import Annotated, Any

from inklogic.core.errors import DomainError
from inklogic.language.directories import EXPORTS_FILE, read_toml
from inklogic.language.domain import Domain
from inklogic.language.names import format_suggestion

VERSION = 1
PPTX_PRESETS = (
    "rect",
    "roundRect",
    "diamond",
    "ellipse",
    "triangle",
    "pentagon",
    "hexagon",
    "star5",
    "cloud",
    "parallelogram",
    "flowChartPredefinedProcess",
    "flowChartDocument",
    "flowChartMagneticDisk",
)
Validator = tuple[Callable[[Any], object], str]  # a predicate, and a description of the expected value


def _expect_pattern(pattern: str, expected: str) -> Validator:
    return lambda value: isinstance(value, str) and re.fullmatch(pattern, value), expected


def _expect_choice(*choices: str) -> Validator:
    return lambda value: value in choices, f"one of {', '.join(choices)}"


def _expect_range(minimum: float, maximum: float) -> Validator:
    return (
        lambda value: type(value) in (int, float) and minimum <= value <= maximum,
        f"from {minimum} to {maximum}",
    )


def _expect_list(item: Validator, length: int | None = None) -> Validator:
    def is_valid(value: Any) -> bool:
        return isinstance(value, list) and length in (None, len(value)) and all(map(item[0], value))

    return is_valid, f"a list of {f'{length} ' if length else ''}values, each {item[1]}"


_TEXT = _expect_pattern(".+", "a line of text")
_FLAG: Validator = (lambda value: isinstance(value, bool), "true or false")
_POSITIONS: Validator = (
    lambda value: (
        isinstance(value, dict) and all(map(_expect_list(_expect_range(0, 1), 2)[0], value.values()))
    ),
    "a table of [x, y], each from 0 to 1",
)


@dataclass(frozen=True)
class Look:
    outlines: Annotated[list[str] | None, _expect_list(_TEXT)] = None
    variants: Annotated[list[str] | None, _expect_list(_TEXT)] = None
    corners: Annotated[
        int | None, (lambda value: type(value) is int and 3 <= value <= 12, "from 3 to 12")
    ] = None
    stretch: Annotated[float, _expect_range(1, inf)] = inf
    rounded: Annotated[float, _expect_range(0, 0.5)] = 0
    turns: Annotated[bool, _FLAG] = False
    filled: Annotated[bool, _FLAG] = False
    ports: Annotated[dict[str, list[float]] | None, _POSITIONS] = None
    inputs: Annotated[list[str] | None, _expect_list(_TEXT)] = None
    heads: Annotated[list[str] | None, _expect_list(_expect_choice("source", "target"))] = None
    jagged: Annotated[bool, _FLAG] = False
    drawio: Annotated[str | None, _TEXT] = None
    drawio_box: Annotated[list[float] | None, _expect_list(_expect_range(0, 1), 4)] = None
    pptx: Annotated[str | None, _expect_choice(*PPTX_PRESETS)] = None
    excalidraw: Annotated[str | None, _expect_choice("rectangle", "diamond", "ellipse")] = None
    mermaid: Annotated[
        list[str] | None, _expect_list(_expect_pattern(r"[][(){}/\\>]+", "a bracket of Mermaid's"), 2)
    ] = None
    dot: Annotated[str | None, _expect_pattern(r"\w+", "the name of a shape")] = None
    tikz: Annotated[str | None, _TEXT] = None


@dataclass(frozen=True)
class SpiceElement:
    element: Annotated[str, _expect_pattern("[A-Z]|ground", "a capital letter, or ground")]
    pins: Annotated[list[str], _expect_list(_TEXT)]
    value: Annotated[str | None, _TEXT] = None
    form: Annotated[str, _expect_pattern(r".*\{}.*", "a line with {} where the value goes")] = "{}"
    optional: Annotated[bool, _FLAG] = False
    frequency: Annotated[str, _TEXT] = "1k"
    models: Annotated[list[str] | None, _expect_list(_expect_pattern(r"[A-Z]+", "a type of model"))] = None


@dataclass(frozen=True)
class VerilogGate:
    gate: Annotated[str, _expect_pattern(r"[A-Za-z_][A-Za-z0-9_]*", "the name of a primitive or a module")]
    inputs: Annotated[list[str], _expect_list(_TEXT)]
    output: Annotated[str, _TEXT]


@dataclass(frozen=True)
class GedcomRole:
    role: Annotated[str, _expect_choice("person", "partners", "child")]
    sex: Annotated[str, _expect_choice("M", "F", "U")] = "U"
    events: Annotated[list[str] | None, _expect_list(_expect_pattern("[A-Z]{3,4}", "a tag such as MARR"))] = (
        None
    )


_SECTIONS: dict[str, Any] = {
    "look": Look,
    "spice": SpiceElement,
    "verilog": VerilogGate,
    "gedcom": GedcomRole,
}


@dataclass(frozen=True)
class Declarations:
    """The entries of each section, by label."""

    look: dict[str, Look]
    spice: dict[str, SpiceElement]
    verilog: dict[str, VerilogGate]
    gedcom: dict[str, GedcomRole]


@lru_cache(maxsize=16)
def load_declarations(domain: Domain) -> Declarations:
    """Return the merged declarations. A domain's entry for a label replaces that of its imports."""
    layers = [read_declarations(directory) for directory in domain.directories]
    return Declarations(
        **{name: dict(ChainMap(*(getattr(layer, name) for layer in layers))) for name in _SECTIONS}
    )


def read_declarations(directory: Path) -> Declarations:
    path = directory / EXPORTS_FILE
    tables = _read_tables(path)
    return Declarations(
        **{
            name: {
                label: _parse_entry(entry_type, table, f"{path}: [{name}.{label}]")
                for label, table in tables.get(name, {}).items()
            }
            for name, entry_type in _SECTIONS.items()
        }
    )


def _read_tables(path: Path) -> dict[str, dict[str, Any]]:
    content = read_toml(path, VERSION)
    for name, labels in content.items():
        if name not in _SECTIONS:
            raise DomainError(f"{path}: there is no section {name!r}; there are {', '.join(_SECTIONS)}")
        if not (isinstance(labels, dict) and all(isinstance(table, dict) for table in labels.values())):
            raise DomainError(f"{path}: {name!r} needs a table for each label, as in [{name}.LABEL]")
    return content


def _parse_entry(entry_type: Any, table: dict[str, Any], location: str) -> Any:
    keys: dict[str, Any] = {field.name: field for field in fields(entry_type)}
    for name, value in table.items():
        if name not in keys:
            hint = format_suggestion(name, keys) or f"; there are {', '.join(keys)}"
            raise DomainError(f"{location}: there is no key {name!r}{hint}")
        is_valid, expected = keys[name].type.__metadata__[0]
        if not is_valid(value):
            raise DomainError(f"{location}: {name} must be {expected}")
    for name, key in keys.items():
        if key.default is MISSING and name not in table:
            raise DomainError(f"{location}: it needs {name}")
    return entry_type(**table)
