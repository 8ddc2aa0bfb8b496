"""Validates the JSON that the browser sends."""

import re
import reprlib
from collections.abc import Collection
from typing import Any

from inklogic.apps.session.changes import PageChange, StrokeOrigin, TypedText
from inklogic.apps.session.store import PageElement
from inklogic.core.errors import InkError, InklogicError, LimitError
from inklogic.core.sketch import Pen, Sketch, Span
from inklogic.core.spans import Spans

MAX_INTEGER = 2**53  # JavaScript's limit
MAX_TEXT_LENGTH = 2_000
TYPED_FIELDS = ("text", "value")


class JsonFields:
    """A JSON object whose getters raise InklogicError for a value of the wrong type."""

    def __init__(self, fields: Any) -> None:
        if not isinstance(fields, dict):
            raise InklogicError("a request must be a JSON object")
        self._fields = fields

    def get[T](self, name: str, expected_type: type[T]) -> T:
        return _validate_value(name, self._fields.get(name), expected_type)

    def get_optional[T](self, name: str, expected_type: type[T]) -> T | None:
        return None if self._fields.get(name) is None else self.get(name, expected_type)

    def get_list[T](self, name: str, item_type: type[T]) -> list[T]:
        return [_validate_value(name, item, item_type) for item in self.get_optional(name, list) or ()]

    def get_spans(self, name: str) -> Spans:
        """Return a list of `[element id, first point, last point]`."""
        return tuple(_parse_span(name, item) for item in self.get_list(name, list))

    def get_span_lists(self, name: str) -> list[Spans]:
        return [JsonFields({name: item}).get_spans(name) for item in self.get_list(name, list)]

    def get_choice(self, name: str, choices: Collection[str]) -> str | None:
        if (value := self.get_optional(name, str)) is not None and value not in choices:
            raise InklogicError(f"the pad has no {name} {value!r}")
        return value

    def get_caption(self, name: str) -> str | None:
        """Return text of any length, since it may come from an imported file."""
        text = self._fields.get(name)
        return None if text is None else _validate_value(name, text, str, MAX_INTEGER)

    def get_number(self, name: str) -> float | None:
        value = self._fields.get(name)
        if value is not None and not (type(value) in (int, float) and 0 <= value < MAX_INTEGER):
            raise InklogicError(f"the request's {name!r} cannot be {reprlib.repr(value)}")
        return value


def _validate_value[T](name: str, value: Any, expected_type: type[T], max_length: int = MAX_TEXT_LENGTH) -> T:
    is_out_of_range = isinstance(value, int) and not 0 <= value < MAX_INTEGER
    if type(value) is not expected_type or is_out_of_range:
        raise InklogicError(f"the request's {name!r} cannot be {reprlib.repr(value)}")
    if isinstance(value, str) and len(value) > max_length:
        raise LimitError(f"the {name} is past the limit of {max_length:,} characters")
    if isinstance(value, str) and any("\ud800" <= character <= "\udfff" for character in value):
        raise InklogicError(f"the {name} has an unpaired surrogate")
    return value


def _parse_span(name: str, values: list[Any]) -> Span:
    if len(values) != len(Span._fields):
        raise InklogicError(f"the request's {name!r} cannot have {reprlib.repr(values)}")
    return Span(*(_validate_value(name, value, int) for value in values))


def _parse_element(fields: JsonFields) -> PageElement:
    (points,) = Sketch.from_strokes([fields.get("points", list)]).strokes
    if not len(points):
        raise InkError("a stroke has no points")
    style = JsonFields(fields.get_optional("pen", dict) or {})
    pen = Pen(
        style.get_optional("colour", str),
        style.get_number("width"),
        bool(style.get_optional("is_dashed", bool)),
        bool(style.get_optional("is_ready_made", bool)),
    )
    if pen.colour is not None and not re.fullmatch("#[0-9a-f]{6}", pen.colour):
        raise InkError(f"the colour {pen.colour!r} is not #rrggbb")
    text = fields.get_caption("text")
    return PageElement(fields.get("id", int), fields.get_optional("version", int) or 0, points, pen, text)


def parse_change(fields: JsonFields, domains: Collection[str]) -> PageChange:
    """Return the change. It can name only one of `domains`, so no request makes the server load a path."""
    origins = [
        StrokeOrigin(origin.get("stroke", int), _parse_span("source", origin.get("source", list)))
        for origin in map(JsonFields, fields.get_list("origins", dict))
    ]
    typed_text = None
    if typed := fields.get_optional("typedText", dict):
        typed_fields = JsonFields(typed)
        field = typed_fields.get_choice("field", TYPED_FIELDS) or "text"
        typed_text = TypedText(typed_fields.get_spans("ink"), field, typed_fields.get("text", str))
    current_domain = fields.get_optional("currentDomain", str)
    return PageChange(
        page_id=fields.get("page", int),
        domain=current_domain if current_domain in domains else None,  # never a reason to refuse ink
        erased_ids=fields.get_list("erase", int),
        added=[_parse_element(JsonFields(element)) for element in fields.get_list("add", dict)],
        origins=origins,
        typed_text=typed_text,
        version=fields.get("version", int) if origins or typed_text else 0,
        undone_version=fields.get_optional("undo", int),
        redone_version=fields.get_optional("redo", int),
        new_domain=fields.get_choice("domain", domains),
        name=fields.get_optional("name", str),
        is_deleted=fields.get_optional("isDeleted", bool),
    )
