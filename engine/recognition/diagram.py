"""The result of recognizing a page."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from inklogic.core.errors import InklogicError
from inklogic.core.printable import counted, printable
from inklogic.core.sketch import Sketch, Span, Symbol, add_boxes
from inklogic.geometry.primitives.dash_chains import DASHED
from inklogic.geometry.primitives.fragments import MAX_SEARCH_DENSITY
from inklogic.geometry.primitives.zones import Zones
from inklogic.language.domain import Domain
from inklogic.language.expander import UNRECOGNIZED
from inklogic.recognition.corrections.applying import CorrectionStatus, UnappliedCorrection, annotate_symbols
from inklogic.recognition.corrections.store import Correction
from inklogic.recognition.faults.finder import Fault, find_faults
from inklogic.recognition.faults.uncertain_texts import find_uncertain_texts
from inklogic.recognition.interpretation.captions import attach_captions
from inklogic.recognition.interpretation.edges import Edge, PageGraph
from inklogic.recognition.interpretation.link_ends import get_caption_id
from inklogic.recognition.interpretation.solution import Solution
from inklogic.recognition.interpretation.solved_symbol import SolvedSymbol
from inklogic.recognition.joints import list_bridges, list_joints
from inklogic.recognition.layout.normalization import PageLayout
from inklogic.recognition.recognizer import Recognizer
from inklogic.recognition.wiring.nets import Joint, Net
lazy from inklogic.recognition.annotation_svg import render_symbols

# A lone stroke that matches no shape is a dot if it is within both bounds. The extent is in file units.
MAX_DOT_EXTENT, MAX_DOT_POINTS = 3.0, 20
MAX_REPR_LABELS = 6


@dataclass(eq=False)
class SolutionCache:
    """The solver state behind a diagram. It is left out of pickles, and `rerun` recomputes it."""

    rerun: Callable[[], Diagram]
    solution: Solution | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return SolutionCache, (self.rerun,)


@dataclass(frozen=True, eq=False, repr=False)
class Diagram:
    sketch: Sketch
    symbols: tuple[Symbol, ...]
    optimal: bool  # whether the solver proved that no solution over these candidates is better
    nets: tuple[Net, ...] = ()  # empty unless the domain has wires
    misfits: tuple[UnappliedCorrection, ...] = ()  # the corrections that are not applied
    edges: tuple[Edge, ...] = field(default=(), kw_only=True)  # what the links connect
    joints: tuple[Joint, ...] = field(default=(), kw_only=True)  # the doubtful ones, least confident first
    # The remaining fields are internal.
    bridges: tuple[str, ...] = field(default=(), kw_only=True)  # unrecognized ink between nets
    corrections: tuple[Correction, ...] = field(default=(), kw_only=True)  # including the unapplied ones
    recognizer: Recognizer | None = field(default=None, kw_only=True)
    zones: Zones | None = field(default=None, kw_only=True)  # has the unit of each stroke
    caption_owners: Mapping[int, str] = field(default_factory=dict, kw_only=True)  # by index
    solution_cache: SolutionCache | None = field(default=None, kw_only=True)

    def __repr__(self) -> str:
        counts = Counter(symbol.label for symbol in self.symbols).most_common()
        items = [f"{count} {label}" for label, count in counts[:MAX_REPR_LABELS]]
        if other_count := sum(count for _, count in counts[MAX_REPR_LABELS:]):
            items.append(f"{other_count} other")
        if self.nets:
            items.append(counted(len(self.nets), "net"))
        return printable(f"<Diagram of {self.sketch.name}: {', '.join(items) or 'no symbols'}>")

    def _repr_svg_(self) -> str:
        return diagram_svg(self)

    @property
    def domain(self) -> Domain | None:
        return self.recognizer.domain if self.recognizer else None

    @cached_property
    def faults(self) -> tuple[Fault, ...]:
        """What the domain's fault rules find wrong with the diagram, then its uncertain texts."""
        if self.domain is None:
            return ()
        faults = find_faults(self.split_links(), self.nets, self.domain, self.joints, self.bridges)
        return faults + find_uncertain_texts(self.symbols, self.domain)

    @property
    def solution(self) -> Solution | None:
        """Internal: the solution, or None if nothing was solved. An unpickled diagram solves again."""
        if (cache := self.solution_cache) is None:
            return None
        if cache.solution is None:
            repeated = cache.rerun()
            if _list_labeled_ink(repeated) != _list_labeled_ink(self):
                raise InklogicError(
                    f"{self.sketch.name}: the domain has changed since this diagram was recognised;"
                    " recognise the page again"
                )
            cache.solution = repeated.solution
        return cache.solution

    def split_links(self) -> tuple[Symbol, ...]:
        """Internal: return the symbols, with one copy of a link per edge, which has that edge's ends."""
        copies: dict[str, list[Edge]] = {link: [] for edge in self.edges for link in edge.links}
        for edge in self.edges:
            copies[edge.links[0]].append(edge)
        symbols = []
        for symbol in self.symbols:
            if symbol.id in copies:
                symbols += [
                    replace(symbol, source=edge.source, target=edge.target) for edge in copies[symbol.id]
                ]
            else:
                symbols.append(symbol)
        return tuple(symbols)

    def symbol(self, symbol_id: str) -> Symbol:
        for symbol in self.symbols:
            if symbol.id == symbol_id:
                return symbol
        hint = f"its ids are s1 to s{len(self.symbols)}" if self.symbols else "it has none"
        raise InklogicError(f"{self.sketch.name}: no symbol {symbol_id!r}; {hint}")

    def get_solved_symbol(self, symbol_id: str) -> tuple[Solution, SolvedSymbol]:
        """Internal: return the solution, and the symbol in the solver's terms."""
        symbol, solution = self.symbol(symbol_id), self.solution
        if solution is None or symbol.id not in solution.solved_symbols:
            raise InklogicError(
                f"{self.sketch.name}: {symbol.id} is a stray dot or a dense scribble, so it is not read"
            )
        return solution, solution.solved_symbols[symbol.id]

    def to_dict(self) -> dict[str, Any]:
        """Return what `--format json` prints."""
        symbols = [
            {
                name: value
                for name, value in vars(symbol).items()
                if value is not None and name != "transcription"
            }
            | {"ink": [list(span) for span in symbol.ink]}
            | ({"box": list(symbol.box)} if symbol.box else {})
            | (symbol.transcription.to_dict() if symbol.transcription else {})
            for symbol in self.symbols
        ]
        optional_fields = {
            "edges": [
                edge._asdict() | {"links": list(edge.links), "heads": list(edge.heads)} for edge in self.edges
            ],
            "captions": [
                {"id": get_caption_id(index), "text": caption.text, "box": list(caption[1:5])}
                | ({"owner": self.caption_owners[index]} if index in self.caption_owners else {})
                for index, caption in enumerate(self.sketch.captions)
            ],
            "nets": [net.to_dict() for net in self.nets],
            "joints": [joint.to_dict() for joint in self.joints],
            "misfits": [unapplied._asdict() for unapplied in self.misfits],
            "faults": [fault.to_dict() for fault in self.faults],
            "notices": list(self.sketch.notices),
        }
        return {
            "file": self.sketch.file,
            **({"page": self.sketch.page} if self.sketch.page else {}),
            "strokes": len(self.sketch.strokes),
            "symbols": symbols,
            "optimal": self.optimal,
            **{name: values for name, values in optional_fields.items() if values},
        }


def build_diagram(
    layout: PageLayout,
    solution: Solution,
    graph: PageGraph,
    corrections: CorrectionStatus,
    recognizer: Recognizer,
    rerun: Callable[[], Diagram],
) -> Diagram:
    """Return the diagram of `solution`, with typed text attached and the skipped strokes appended."""
    sketch, fragments = layout.zones.sketch, solution.scene.fragments
    if _is_isolated_dot(solution) and not (
        corrections.requested or layout.zones.unread or solution.scene.mask
    ):
        return Diagram(sketch, (), optimal=True, recognizer=recognizer)
    symbols, unapplied = annotate_symbols(solution, graph.symbols, corrections)
    symbols = tuple(replace(symbol, line_style=_find_line_style(symbol, solution)) for symbol in symbols)
    symbols = attach_captions(symbols, sketch.captions, graph.caption_owners)
    is_search_complete = not (
        layout.is_truncated
        or fragments.page.density.max() >= MAX_SEARCH_DENSITY
        or fragments.is_tangled.any()
    )
    return Diagram(
        sketch,
        add_boxes(symbols + _build_skipped_symbols(layout, len(symbols) + 1), sketch),
        solution.answer.is_proven and is_search_complete,
        solution.nets,
        unapplied,
        edges=graph.edges,
        corrections=corrections.requested,
        recognizer=recognizer,
        joints=() if solution.scene.mask else list_joints(solution),
        bridges=list_bridges(solution),
        zones=layout.zones,
        caption_owners=graph.caption_owners,
        solution_cache=SolutionCache(rerun, solution),
    )


def build_empty_diagram(
    layout: PageLayout, recognizer: Recognizer, corrections: Sequence[Correction]
) -> Diagram:
    """Return the diagram of a page on which no stroke can be read."""
    numbers = range(1, len(corrections) + 1)
    return Diagram(
        layout.zones.sketch,
        add_boxes(_build_skipped_symbols(layout, 1), layout.zones.sketch),
        optimal=not layout.is_truncated,
        misfits=tuple(UnappliedCorrection(number, "the page has nothing to read") for number in numbers),
        corrections=tuple(corrections),
        recognizer=recognizer,
    )


def _find_line_style(symbol: Symbol, solution: Solution) -> str | None:
    fragments, ink = solution.scene.fragments, solution.solved_symbols[symbol.id].fragments
    if style := fragments.get_line_style(ink):
        return style
    return DASHED if symbol.label in solution.scene.domain.links and fragments.are_dashes(ink) else None


def _is_isolated_dot(solution: Solution) -> bool:
    page = solution.scene.fragments.page
    is_small = page.extents[0] * page.unit < MAX_DOT_EXTENT and page.file_point_count[0] <= MAX_DOT_POINTS
    return len(page) == 1 and bool(is_small) and not solution.inks


def _build_skipped_symbols(layout: PageLayout, first_number: int) -> tuple[Symbol, ...]:
    """Return one unrecognized Symbol per skipped stroke, numbered from `first_number`."""
    strokes = layout.zones.sketch.strokes
    return tuple(
        Symbol(f"s{number}", UNRECOGNIZED, (Span(stroke, 0, len(strokes[stroke]) - 1),), 0.0)
        for number, stroke in enumerate(layout.zones.unread, first_number)
    )


def _list_labeled_ink(diagram: Diagram) -> list[tuple[str, tuple[Span, ...]]]:
    return [(symbol.label, symbol.ink) for symbol in diagram.symbols]


def diagram_svg(diagram: Diagram) -> str:
    """Return the ink as SVG, colored by symbol, with labels and links."""
    return render_symbols(diagram.sketch, diagram.domain, diagram.symbols, diagram.nets)
