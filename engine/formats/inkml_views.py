"""InkML's traceView, which selects ranges of traces and groups, including those in `definitions`."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

from inklogic.core.errors import InkError
from inklogic.core.limits import MAX_NESTING_DEPTH, MAX_XML_TAGS, check_limit
from inklogic.formats.xml_parsing import get_tag

_TRACE_DATA = ("trace", "traceGroup", "traceView")


class TraceRange(NamedTuple):
    """Points `start` to `stop` of a trace, as a slice. `groups` are the groups between it and the view."""

    trace: Element
    start: int = 0
    stop: int | None = None
    groups: tuple[Element, ...] = ()


class ViewResolver:
    def __init__(self, by_id: Mapping[str, Element]) -> None:
        self.by_id = by_id
        self.visit_count = 0
        self.unresolved_count = 0

    def get_target(self, view: Element) -> Element | None:
        return self.by_id.get(view.get("traceDataRef", "").removeprefix("#"))

    def resolve(
        self, element: Element, first: tuple[int, ...] = (), last: tuple[int, ...] = (), depth: int = 1
    ) -> Iterator[TraceRange]:
        """Yield the ranges that `element` shows between the index paths `first` and `last`."""
        self.visit_count += 1
        check_limit(depth, MAX_NESTING_DEPTH, "levels of nesting")
        check_limit(self.visit_count, MAX_XML_TAGS // 10, "references of traceView elements")
        if get_tag(element) == "trace":
            yield TraceRange(element, first[0] - 1 if first else 0, last[0] if last else None)
        elif "traceDataRef" not in element.attrib:
            children = [child for child in element if get_tag(child) in _TRACE_DATA]
            low, high = first[0] if first else 1, last[0] if last else len(children)
            for number, child in enumerate(children[low - 1 : high], low):
                limits = first[1:] if number == low else (), last[1:] if number == high else ()
                for part in self.resolve(child, *limits, depth + 1):
                    yield part._replace(groups=(*part.groups, element))
        elif (target := self.get_target(element)) is None:
            self.unresolved_count += 1
        else:
            own_first, own_last = _parse_index_path(element, "from"), _parse_index_path(element, "to")
            first, last = _shift_path(first, own_first) or own_first, _shift_path(last, own_first) or own_last
            yield from self.resolve(target, first, last, depth + 1)


def _parse_index_path(view: Element, attribute: str) -> tuple[int, ...]:
    indices = view.get(attribute, "").split(":") if view.get(attribute) else []
    if not all(index.strip().isdecimal() and 0 < float(index) < 1e9 for index in indices):
        raise InkError(f"a traceView has {attribute}={view.attrib[attribute][:30]!r}; indices count from 1")
    return tuple(map(int, indices))


def _shift_path(path: tuple[int, ...], origin: tuple[int, ...]) -> tuple[int, ...]:
    """Return `path`, which counts from the start of a view, as counted in the view's target."""
    if not (path and origin):
        return path
    return (path[0] + origin[0] - 1, *(_shift_path(path[1:], origin[1:]) if path[0] == 1 else path[1:]))
