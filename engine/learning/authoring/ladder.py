"""Translates LADDER shape descriptions (Hammond and Davis) into the shape language."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from inklogic.core.errors import DomainError, SourceError
from inklogic.core.files import read_bytes
from inklogic.geometry.relations.vocabulary import VOCABULARY
from inklogic.language.directories import MAX_FILE_MEGABYTES
from inklogic.language.parser import VERSION
from inklogic.matching.perception.wording import quote_label

_GRAMMAR = r"""
start: list*
list: "(" (list | WORD | STRING)* ")"
WORD: /[^\s()";]+/
STRING: /"[^"]*"/
%ignore /\s+/
%ignore /;[^\n]*/
"""
_KINDS = {
    "line": "line",
    "arc": "arc",
    "curve": "curve",
    "path": "curve",
    "ellipse": "ellipse",
    "circle": "ellipse",
}
_POINTS = {"p1": "start", "p2": "end", "midpoint": "middle"}
# Keyed by LADDER's name in lower case, without hyphens. The names of our vocabulary map to themselves.
_CONSTRAINTS = {name.replace("-", ""): name for name in VOCABULARY} | {
    "touching": "touches",
    "coincident": "connects",
    "meet": "meets",
    "intersect": "intersects",
    "equal": "same-length",
    "equallength": "same-length",
    "equalsize": "same-size",
    "leftof": "further-left",
    "above": "higher",
    "concentric": "inside-centered",
    "centeredin": "inside-centered",
    "centeredabove": "above-centered",
}
_CONVERSES = {
    "rightof": "further-left",
    "below": "higher",
    "shorter": "longer",
    "smaller": "larger",
    "centeredbelow": "above-centered",
}
_UNUSED_SECTIONS = ("description", "editing", "display")


@dataclass
class Translation:
    text: str = f"version {VERSION}\n"
    left_out: list[str] = field(default_factory=list)  # each with its file and line


def from_ladder(path: str | PathLike[str]) -> Translation:
    """Translate a LADDER file. Every constraint is required; unsupported constructs become comments."""
    try:
        tree = Lark(_GRAMMAR, parser="lalr", propagate_positions=True).parse(
            read_bytes(Path(path), MAX_FILE_MEGABYTES, DomainError).decode("utf-8-sig")
        )
    except UnicodeDecodeError:
        raise DomainError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except UnexpectedInput as error:
        raise SourceError(
            str(path),
            max(error.line, 1),
            "this is not LADDER, or its brackets do not match",
            "each '(' needs its ')'",
        ) from None
    translation, definitions = Translation(), [_get_children(node) for node in tree.children]
    if not definitions:
        raise DomainError(f"{path}: there is no '(define shape ...)' in this file")
    for definition, node in zip(definitions, list[Any](tree.children), strict=True):
        if [str(word).lower() for word in definition[:2]] != ["define", "shape"] or not isinstance(
            [*definition, None][2], Token
        ):
            raise SourceError(str(path), node.meta.line, "expected '(define shape NAME ...)'")
        shape = _ShapeTranslator(str(path), translation.left_out)
        lines = [line for section in definition[3:] for line in shape.translate_section(section)]
        heading = f"shape {_format_label(definition[2])}" + (
            f" is {_format_label(shape.parent)}" if shape.parent else ""
        )
        has_body = any(not line.startswith("#") for line in lines)
        translation.text += f"\n{heading}{':' * has_body}\n" + "".join(f"    {line}\n" for line in lines)
    return translation


def _get_children(node: Any) -> list[Any]:
    return list(node.children) if isinstance(node, Tree) else [node]


def _format_label(name: str) -> str:
    return quote_label(" ".join(name.strip('"').split()))


def _format_reference(word: str) -> str:
    part, *rest = word.split(".")
    return ".".join(
        [
            re.sub(r"\W", "_", part),
            *(_POINTS.get(suffix.lower(), re.sub(r"\W", "_", suffix)) for suffix in rest),
        ]
    )


class _ShapeTranslator:
    def __init__(self, file: str, left_out: list[str]) -> None:
        self.file, self.left_out, self.parent = file, left_out, ""

    def translate_section(self, section: Any) -> Iterator[str]:
        keyword_node, *entries = _get_children(section) or [""]
        name = str(keyword_node).lower()
        translators = {
            "components": self._translate_component,
            "constraints": self._translate_constraint,
            "aliases": self._translate_alias,
        }
        if name in ("is-a", "isa") and len(entries) == 1 and isinstance(entries[0], Token):
            self.parent = str(entries[0])
        elif name in translators:
            for entry in entries:
                yield from translators[name](_get_children(entry)) or [self._comment_out(entry)]
        elif name not in _UNUSED_SECTIONS:
            yield self._comment_out(section)

    def _comment_out(self, node: Any) -> str:
        words = node.scan_values(lambda _: True) if isinstance(node, Tree) else [node]
        text = " ".join(" ".join(words).split())
        self.left_out.append(
            f"{self.file}:{node.meta.line if isinstance(node, Tree) else node.line}: ({text})"
        )
        return f"# not translated: ({text})"

    def _translate_component(self, words: list[Any]) -> list[str]:
        if len(words) != 2 or not all(isinstance(word, Token) for word in words):
            return []
        kind, name = words[0].lower(), _format_reference(words[1])
        return [
            f"{_KINDS.get(kind) or _format_label(words[0])} {name}",
            *[f"non-elongated {name}    required"] * (kind == "circle"),
        ]

    def _translate_alias(self, words: list[Any]) -> list[str]:
        if len(words) != 3 or not all(isinstance(word, Token) for word in words):
            return []
        keyword = "point" if words[0].lower() == "point" else "group"
        return [f"{keyword} {_format_reference(words[1])} = {_format_reference(words[2])}"]

    def _translate_constraint(self, words: list[Any], negation: str = "") -> list[str]:
        if len(words) > 1 and str(words[0]).lower() == "not" and not negation:
            return self._translate_constraint(
                _get_children(words[1]) if len(words) == 2 else words[1:], "not "
            )
        if not words or not all(isinstance(word, Token) for word in words):
            return []
        key, arguments = re.sub("[-_]", "", words[0].lower()), list(map(_format_reference, words[1:]))
        name = _CONVERSES.get(key) or _CONSTRAINTS.get(key)
        if name is None or len(arguments) != len(VOCABULARY[name].arguments):
            return []
        if name == "meets" and "." not in arguments[0]:  # LADDER does not say which end
            name = "touches"
        return [f"{negation}{name} {' '.join(arguments[:: -1 if key in _CONVERSES else 1])}    required"]
