"""The view of a diagram that every writer takes: its nodes and links with their ink, pens and texts."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from inklogic import domains
from inklogic.core.arrays import Floats
from inklogic.core.errors import InklogicError
from inklogic.core.sketch import Caption, Pen, Symbol
from inklogic.geometry.primitives.dash_chains import bridge_chain, find_dash_chains
from inklogic.geometry.primitives.page import estimate_unit
from inklogic.language.domain import Domain, load_domain
from inklogic.language.expander import UNRECOGNIZED
from inklogic.language.export_declarations import Declarations, Look, load_declarations
from inklogic.recognition.diagram import Diagram
from inklogic.recognition.faults.naming import collect_certain_texts, collect_texts, merge_nets_by_name
from inklogic.recognition.faults.values import ComponentValue, parse_component_values
from inklogic.recognition.interpretation.link_ends import get_link_heads
from inklogic.recognition.wiring.nets import Net

UNIT_PIXELS = 110
WIRED_UNIT_PIXELS = 70  # components are smaller than boxes
SCREEN_UNITS = 25, 260  # ink whose unit is in this range keeps its coordinates
MIN_CONFIDENCE = 0.5  # a symbol below this is not redrawn
MAX_UPRIGHT_TEXT_ASPECT = 2.5  # height over width
ENDS = ("source", "target")


@dataclass(frozen=True, eq=False)
class ExportContext:
    """Lengths are in pixels: the file's coordinates times `scale`."""

    diagram: Diagram
    domain: Domain

    @classmethod
    def from_diagram(cls, diagram: Diagram) -> ExportContext:
        if diagram.zones is None and any(symbol.label != UNRECOGNIZED for symbol in diagram.symbols):
            raise InklogicError(
                "a provisional diagram cannot be exported; export the one that finish() gives"
            )
        return cls(diagram, diagram.domain or load_domain(domains.DEFAULT))

    @property
    def declarations(self) -> Declarations:
        return load_declarations(self.domain)

    @property
    def title(self) -> str:
        """The file's name without its directories, which may be private."""
        sketch = self.diagram.sketch
        return replace(sketch, file=sketch.file and Path(sketch.file).name).name

    @cached_property
    def symbols(self) -> dict[str, Symbol]:
        return {symbol.id: symbol for symbol in self.diagram.symbols}

    def _select_symbols(self, labels: Iterable[str]) -> list[Symbol]:
        selected = set(labels)
        return [symbol for symbol in self.diagram.symbols if symbol.label in selected]

    @cached_property
    def nodes(self) -> list[Symbol]:
        return self._select_symbols(self.domain.symbol_labels - self.domain.links.keys())

    @cached_property
    def links(self) -> list[Symbol]:
        return self._select_symbols(self.domain.links)

    @cached_property
    def writing(self) -> list[Symbol]:
        return self._select_symbols([self.domain.writing.label] if self.domain.writing else [])

    def get_look(self, symbol: Symbol) -> Look:
        return self.declarations.look.get(symbol.label, Look())

    def is_doubtful(self, symbol: Symbol) -> bool:
        return symbol.confidence < MIN_CONFIDENCE and not symbol.corrected

    def get_drawn_text(self, symbol: Symbol) -> str | None:
        """Return the text that replaces the symbol's handwriting in a drawing, or None if that stays ink.

        Uncertain text stays ink. In an image, most text is uncertain, so the best guess labels its owner,
        unless the text is so tall that it is probably rotated.
        """
        if not symbol.has_uncertain_text:
            return symbol.text
        if not (self.diagram.sketch.is_traced and symbol.owner):
            return None
        width, height = np.ptp(np.concatenate(self.get_ink(symbol)), axis=0)
        return symbol.text if height < MAX_UPRIGHT_TEXT_ASPECT * width else None

    def get_heads(self, link: Symbol) -> list[str]:
        return get_link_heads(self.domain, link.label)

    @cached_property
    def _file_unit(self) -> float:
        zones, drawn = self.diagram.zones, self.nodes or self.links
        if all(symbol.label == UNRECOGNIZED for symbol in self.diagram.symbols):
            return estimate_unit(self.diagram.sketch.strokes) or self._estimate_text_unit()
        if zones and drawn:
            return float(np.median([zones.unit_at(symbol.ink[0].stroke) for symbol in drawn]))
        return self._estimate_text_unit()

    def _estimate_text_unit(self) -> float:
        """Return the unit of a page whose strokes are letters."""
        heights = [caption.bottom - caption.top for caption in self.diagram.sketch.captions]
        return max([3 * estimate_unit(self.diagram.sketch.strokes), *heights]) or UNIT_PIXELS

    @cached_property
    def scale(self) -> float:
        if SCREEN_UNITS[0] <= self._file_unit <= SCREEN_UNITS[1]:
            return 1.0
        return (WIRED_UNIT_PIXELS if self.domain.wiring else UNIT_PIXELS) / self._file_unit

    @property
    def typical_unit(self) -> float:
        return self._file_unit * self.scale

    def get_unit(self, symbol: Symbol) -> float:
        """Return the unit of the zone that contains `symbol`, in pixels."""
        assert self.diagram.zones
        return self.diagram.zones.unit_at(symbol.ink[0].stroke) * self.scale

    def get_ink(self, symbol: Symbol) -> list[Floats]:
        """Return an (n, 2) array for each span, or for each chain of dashes or dots."""
        paths = self._get_span_paths(symbol)
        chains = find_dash_chains(paths, min_dashes=3) if symbol.line_style else []
        dashes = {index for chain in chains for index in chain.strokes}
        solid = [path for index, path in enumerate(paths) if index not in dashes]
        return [*(bridge_chain(paths, chain) for chain in chains), *solid]

    def _get_span_paths(self, symbol: Symbol) -> list[Floats]:
        """Return an (n, 2) array for each span, extended one point back so that adjacent spans touch."""
        strokes = self.diagram.sketch.strokes
        return [
            strokes[stroke][max(first - 1, 0) : last + 1, :2] * self.scale
            for stroke, first, last in symbol.ink
        ]

    def get_stroke_pen(self, stroke: int) -> Pen:
        pen = self.diagram.sketch.get_pen(stroke)
        return pen._replace(width=pen.width * self.scale) if pen.width else pen

    def get_pen(self, symbol: Symbol) -> Pen:
        """Return the pen that drew the greatest length of `symbol`."""
        lengths: Counter[Pen] = Counter()
        for span, path in zip(symbol.ink, self._get_span_paths(symbol), strict=True):
            lengths[self.get_stroke_pen(span.stroke)] += round(np.abs(np.diff(path, axis=0)).sum())
        pen = lengths.most_common(1)[0][0]
        return pen._replace(is_dashed=True) if symbol.line_style else pen

    @cached_property
    def captions(self) -> list[tuple[Caption, str | None]]:
        """Each caption with the id of its owner."""
        owners = self.diagram.caption_owners
        return [(caption, owners.get(index)) for index, caption in enumerate(self.diagram.sketch.captions)]

    @cached_property
    def texts(self) -> dict[str, str]:
        return collect_texts(self.diagram.symbols, self.domain)

    @cached_property
    def component_values(self) -> dict[str, ComponentValue]:
        return parse_component_values(self.nodes, self.texts, self.declarations.spice)

    def get_net_text(self, net: Net) -> str | None:
        return next((self.texts[wire] for wire in net.wires if wire in self.texts), None)

    @cached_property
    def merged_nets(self) -> tuple[Net, ...]:
        texts = collect_certain_texts(self.diagram.symbols, self.domain)
        return merge_nets_by_name(self.diagram.nets, texts, allow_shorts=False)
