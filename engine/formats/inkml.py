"""W3C InkML: traces, the contexts and brushes that they inherit, and labeled groups.

Difference encoding, continued traces and traceView are supported; coordinate mappings are not. Mixed units
become those of the first X channel. Office's declared resolution is ignored, since it writes hundredths of a
millimeter.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import accumulate
from operator import is_not
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.core.colors import parse_hex_color
from inklogic.core.errors import InkError
from inklogic.core.limits import MAX_NESTING_DEPTH, check_ink_size, check_limit
from inklogic.core.sketch import Span, Symbol
from inklogic.formats.inkml_devices import Brush, TraceChannels
from inklogic.formats.inkml_views import TraceRange, ViewResolver
from inklogic.formats.raw_page import PageReaders, RawPage
from inklogic.formats.traces import decode_trace
from inklogic.formats.xml_parsing import get_tag

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_BUILT_IN = ("DefaultContext", "DefaultTraceFormat", "DefaultBrush")
_OFFICE_BOUNDS_PATH = ".//{http://schemas.microsoft.com/ink/2010/main}context[@rotatedBoundingBox]"


class _TraceContext(NamedTuple):
    trace_format: Element | None = None
    source: Element | None = None
    brush: Element | None = None

    def with_defaults(self, defaults: _TraceContext) -> _TraceContext:
        return _TraceContext(
            *(default if own is None else own for own, default in zip(self, defaults, strict=True))
        )


def load_pages(root: Element) -> PageReaders:
    return [partial(_read_page, root)]


def _read_page(root: Element, raw_page: RawPage) -> None:
    InkmlDocument(root).read_page(raw_page)


def _get_id(element: Element) -> str | None:
    return element.get(_XML_ID) or element.get("id")


def get_annotations(element: Element) -> dict[str, str]:
    annotations = {
        annotation.get("type", ""): (annotation.text or "").strip()
        for annotation in element.findall("{*}annotation")
    }
    return {kind: text for kind, text in annotations.items() if text}


class InkmlDocument:
    def __init__(self, root: Element) -> None:
        self.root = root
        self.by_id = {name: element for element in root.iter() if (name := _get_id(element))}
        self._get_context = cache(self._resolve_context)
        self.views = ViewResolver(self.by_id)
        self.defined = {element for holder in root.iterfind("{*}definitions") for element in holder.iter()}
        self.traces = dict(self._iterate_traces())
        for part in [part for part in self.traces if TraceRange(part.trace) in self.traces]:
            if part != TraceRange(part.trace):
                del self.traces[part]  # the whole trace is shown too
        self.numbers = self._number_strokes()
        self.offsets: dict[TraceRange, range] = {}  # the points that each has in its stroke
        check_ink_size(point_count=sum((part.trace.text or "").count(",") for part in self.traces))

    def _iterate_traces(self) -> Iterator[tuple[TraceRange, _TraceContext]]:
        """Yield each visible trace with its context, in document order."""
        current, trace_count = _TraceContext(), 0  # as the top-level declarations so far have set it
        pending = [(child, _TraceContext()) for child in reversed(self.root)]
        while pending:
            element, inherited = pending.pop()
            if (kind := get_tag(element)) in ("context", "traceFormat"):
                current = self._get_context(element).with_defaults(current)
            elif kind == "traceGroup" or (kind == "traceView" and "traceDataRef" not in element.attrib):
                inherited = self._get_referenced_context(element).with_defaults(inherited)
                pending += [(child, inherited) for child in reversed(element)]
            elif kind == "trace":
                check_ink_size(trace_count := trace_count + 1)
                yield (
                    TraceRange(element),
                    self._get_referenced_context(element).with_defaults(inherited).with_defaults(current),
                )
            elif kind == "traceView":
                target = self.views.get_target(element)
                for part in self.views.resolve(element) if target is None or target in self.defined else ():
                    if part.trace in self.defined:
                        check_ink_size(trace_count := trace_count + 1)
                        context = self._get_referenced_context(part.trace)
                        for group in part.groups:
                            context = context.with_defaults(self._get_referenced_context(group))
                        yield _normalize_range(part), context.with_defaults(inherited).with_defaults(current)

    def _number_strokes(self) -> dict[TraceRange, int]:
        """Return each trace's stroke number. A continuation has the number of its prior trace."""
        numbers: dict[TraceRange, int] = {}
        open_strokes: dict[Element | None, int] = {}  # by their last trace
        stroke_count = 0
        for part in self.traces:
            continuation = part.trace.get("continuation")
            prior = None
            if continuation in ("middle", "end"):
                reference = part.trace.get("priorRef", "").removeprefix("#")
                prior = self.by_id.get(reference) if reference else next(reversed(open_strokes), None)
            numbers[part] = open_strokes.pop(prior, stroke_count)
            stroke_count += numbers[part] == stroke_count
            if continuation in ("begin", "middle"):
                open_strokes[part.trace] = numbers[part]
        return numbers

    def _resolve_reference(self, element: Element, attribute: str) -> Element | None:
        name = element.get(attribute, "").removeprefix("#")
        if name and name not in self.by_id and name not in _BUILT_IN and attribute != "brushRef":
            raise InkError(f"{attribute} names {name!r}, which the file does not define")
        return self.by_id.get(name)

    def _get_referenced_context(self, element: Element) -> _TraceContext:
        context = self._get_context(self._resolve_reference(element, "contextRef"))
        brush = self._resolve_reference(element, "brushRef")
        return context if brush is None else context._replace(brush=brush)

    def _list_ancestors(self, element: Element | None, attribute: str) -> list[Element]:
        """Return `element` and those that it inherits from through `attribute`."""
        ancestors: dict[Element, None] = {}
        while element is not None and element not in ancestors:
            ancestors[element] = None
            check_limit(len(ancestors), MAX_NESTING_DEPTH, "levels of nesting")
            element = self._resolve_reference(element, attribute)
        return list(ancestors)

    def _resolve_context(self, element: Element | None) -> _TraceContext:
        if element is not None and get_tag(element) == "traceFormat":
            return _TraceContext(element)
        context = _TraceContext()
        for ancestor in self._list_ancestors(element, "contextRef"):
            own = _TraceContext(
                *(self._get_context_child(ancestor, name) for name in ("traceFormat", "inkSource", "brush"))
            )
            source_context = _TraceContext(None if own.source is None else own.source.find("{*}traceFormat"))
            context = context.with_defaults(own).with_defaults(source_context)
        return context

    def _get_context_child(self, context: Element, name: str) -> Element | None:
        child = context.find("{*}" + name)
        return self._resolve_reference(context, f"{name}Ref") if child is None else child

    def read_page(self, raw_page: RawPage) -> None:
        get_channels, get_brush = (
            cache(TraceChannels.from_format),
            cache(lambda brush: Brush.from_elements(self._list_ancestors(brush, "brushRef"))),
        )
        channels = [get_channels(context.trace_format, context.source) for context in self.traces.values()]
        strokes = [
            self._decode_points(trace, layout) for trace, layout in zip(self.traces, channels, strict=True)
        ]
        # Office declares the range and resolution of the digitiser, but writes hundredths of a millimetre.
        if self.root.find(_OFFICE_BOUNDS_PATH) is not None or any(
            map(TraceChannels.is_exceeded_by, channels, strokes)
        ):
            channels = [layout.to_himetric() for layout in channels]
        unit = next((layout.sizes[0] for layout in channels if layout.sizes), None)
        members: dict[int, list[tuple[TraceRange, Floats, Floats]]] = {}
        for part, layout, stroke in zip(self.traces, channels, strokes, strict=True):
            members.setdefault(self.numbers[part], []).append(
                (part, layout.convert_units(stroke, unit), stroke)
            )
        for parts, converted, stored in (zip(*member, strict=True) for member in members.values()):
            stops = list(accumulate(map(len, stored)))
            self.offsets.update(zip(parts, map(range, [0, *stops], stops), strict=True))
            brush, points = get_brush(self.traces[parts[0]].brush), _concatenate_traces(converted)
            is_converted = any(map(is_not, converted, stored))
            raw_page.add_stroke(
                points, brush.to_pen(unit), brush.kind, _concatenate_traces(stored) if is_converted else None
            )
        raw_page.is_traced = get_annotations(self.root).get("traced") == "true"
        raw_page.skipped["unresolved traceView"] += self.views.unresolved_count
        for caption in self.root.iterfind("{*}annotationXML[@type='caption']/{*}caption"):
            bounds = np.array(
                [caption.attrib[side] for side in ("left", "top", "right", "bottom")], dtype=float
            )
            raw_page.add_caption(
                caption.text or "", bounds.reshape(2, 2), parse_hex_color(caption.get("color", ""))
            )
        mappings = self.root.iterfind(".//{*}mapping")
        raw_page.skipped["coordinate mapping"] += sum(layout.get("type") != "identity" for layout in mappings)

    def _decode_points(self, part: TraceRange, channels: TraceChannels) -> Floats:
        trace = part.trace
        try:
            # A pen in the air leaves no ink, but keeps its stroke index.
            points = decode_trace("" if trace.get("type") == "penUp" else trace.text or "", channels.columns)
        except (ValueError, OverflowError) as cause:
            raise InkError(f"stroke {self.numbers[part]}: {cause}") from None
        points[:, :2] *= channels.signs
        return points[part.start : part.stop]

    def iterate_symbols(self) -> Iterator[Symbol]:
        for number, group in enumerate(self.root.iterfind(".//{*}traceGroup")):
            if "truth" not in (annotations := get_annotations(group)):
                continue
            spans = [self._get_span(child) for child in group if get_tag(child) in ("trace", "traceView")]
            ink = tuple(span for span in spans if span.last >= 0)
            if ink:
                source, target, owner = (
                    annotations.get(role, "").removeprefix("#") or None
                    for role in ("source", "target", "owner")
                )
                yield Symbol(
                    _get_id(group) or f"group {number}", annotations["truth"], ink, 1.0, source, target, owner
                )

    def _get_span(self, view: Element) -> Span:
        trace = view if get_tag(view) == "trace" else self._resolve_reference(view, "traceDataRef")
        if trace is not None and trace in self.defined and TraceRange(trace) not in self.numbers:
            parts = [_normalize_range(part) for part in self.views.resolve(view)]
            if len(parts) == 1 and parts[0] in self.numbers:
                return Span(
                    self.numbers[parts[0]], self.offsets[parts[0]].start, self.offsets[parts[0]].stop - 1
                )
        if trace is None or TraceRange(trace) not in self.numbers:
            raise InkError("a labelled group refers to something other than a stroke of the page")
        number, indices = self.numbers[TraceRange(trace)], self.offsets[TraceRange(trace)]
        first, last = view.get("from", "1"), view.get("to", str(len(indices)))
        if not indices:
            return Span(number, 0, -1)
        if not (first.isdecimal() and last.isdecimal() and 1 <= float(first) <= float(last) <= len(indices)):
            raise InkError(f"stroke {number} has no points {first!r} to {last!r}")
        return Span(number, indices[int(first) - 1], indices[int(last) - 1])


def _normalize_range(part: TraceRange) -> TraceRange:
    """Return `part` without its groups, and with `stop` None if it reaches the end of the trace."""
    is_to_end = part.stop is None or part.stop > (part.trace.text or "").strip(", \t\r\n").count(",")
    return TraceRange(part.trace, part.start, None if is_to_end else part.stop)


def _concatenate_traces(traces: Sequence[Floats]) -> Floats:
    column_count = min(trace.shape[1] for trace in traces)
    return np.vstack([trace[:, :column_count] for trace in traces])
