"""Convert a page and its recognition result to canvas layers and annotations."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from inklogic import Remark
from inklogic.tui import tones
from inklogic.tui.backend.messages import (
    Array,
    Box,
    DomainSummary,
    Ink,
    PageContent,
    PageResult,
    SymbolRecord,
)
from inklogic.tui.backend.pages import ERRORS, LINKS, SYMBOLS
from inklogic.tui.widgets.plot import Annotation, PackedPaths, PlotLayer, build_frame, compute_box

MAX_LABEL_TEXT_LENGTH = 20  # characters
MIN_LABELED_DOTS = 8  # a smaller symbol gets no label


def get_tone(label: str, vocabulary: DomainSummary) -> int:
    if label in vocabulary.symbols:
        return tones.get_hue(vocabulary.symbols.index(label))
    return {vocabulary.writing: tones.WRITING, vocabulary.wiring: tones.WIRE}.get(label, tones.ERROR)


class PageRenderer:
    def __init__(self, sheet: PageContent) -> None:
        self.sheet, self.paths = sheet, PackedPaths(sheet.strokes)
        corners = [np.reshape(box, (2, 2)) for _, box in sheet.captions]
        all_points = np.concatenate([self.paths.points, *corners])
        self.box = compute_box(all_points) if len(all_points) else (0.0, 0.0, 1.0, 1.0)
        self.set_result(None)

    def set_result(self, result: PageResult | None) -> None:
        self.result = result
        self.items = result.symbols if result else {}
        self.points = {name: self.paths.get_indices(item.ink) for name, item in self.items.items()}
        self.boxes = {name: compute_box(self.paths.points[indices]) for name, indices in self.points.items()}
        self.apply_color_layer(SYMBOLS, ())

    def apply_color_layer(self, layer: str, remarks: Sequence[Remark]) -> None:
        result = self.result
        self._tones = np.full(len(self.paths.points), tones.FAINT if result else tones.INK)
        self._annotations = [
            Annotation((" ".join(text.split()),), box, tones.INK, is_centered=True)
            for text, box in self.sheet.captions
        ]
        region = result.request.region if result else None
        self._overlays = [PlotLayer(build_frame(region), tones.WIRE, dashed=True)] if region else []
        if result and layer == SYMBOLS:
            for name, item in self.items.items():
                self._tones[self.points[name]] = tone = get_tone(item.label, result.domain)
                if tone not in (tones.WRITING, tones.WIRE) or item.typed_text:
                    self._annotations.append(self._build_label(item, tone))
        elif result and layer == LINKS:
            self._color_links(remarks, result.domain)
        for index, remark in enumerate(remarks if layer != LINKS else ()):
            tone = (
                (tones.ERROR if remark.is_flaw else tones.WARNING)
                if layer == ERRORS
                else tones.get_hue(index)
            )
            self._tones[indices := self.paths.get_indices(remark.ink)] = tone
            if layer == ERRORS:
                self._annotations.append(
                    Annotation(
                        (remark.text, remark.text.split()[0]),
                        compute_box(self.paths.points[indices]),
                        tone,
                        True,
                    )
                )

    def _color_links(self, remarks: Sequence[Remark], vocabulary: DomainSummary) -> None:
        for index, remark in enumerate(remarks):
            connectors = [
                name
                for name in remark.symbols
                if self.items[name].label in (*vocabulary.links, vocabulary.wiring)
            ]
            for name in remark.symbols:
                self._tones[self.points[name]] = tones.get_hue(index) if name in connectors else tones.INK
            if connectors:
                words = remark.text.split()
                text = words[0] if self.items[connectors[0]].label == vocabulary.wiring else words[-1]
                self._annotations.append(
                    Annotation((text,), self._get_anchor_box(connectors[0]), tones.get_hue(index))
                )
        connected = {name for remark in remarks for name in remark.symbols}
        self._annotations += [
            Annotation((name,), self.boxes[name], tones.INK, min_dots=MIN_LABELED_DOTS)
            for name, item in self.items.items()
            if name in connected and item.label not in (*vocabulary.links, vocabulary.wiring)
        ]

    def _get_anchor_box(self, name: str) -> Box:
        """Return a point on the symbol's ink as a box, since a bent link can be far from its centre."""
        points = self.paths.points[self.points[name]]
        return compute_box(points[[np.hypot(*(points - points.mean(axis=0)).T).argmin()]])

    def _build_label(self, item: SymbolRecord, tone: int) -> Annotation:
        text = item.typed_text if len(item.typed_text) <= MAX_LABEL_TEXT_LENGTH else ""
        texts = (f"{item.id} {item.label} {text}".strip(), text or item.label, item.id)
        if item.transcription and text and not tone & tones.SELECTED:
            texts = (text + "?" * (not item.transcription.is_confident), "", item.id)
        if self.result and item.label in (*self.result.domain.links, self.result.domain.wiring):
            return Annotation(
                texts,
                self._get_anchor_box(item.id),
                tone,
                min_dots=MIN_LABELED_DOTS,
                extent=self.boxes[item.id],
            )
        return Annotation(texts, self.boxes[item.id], tone, min_dots=MIN_LABELED_DOTS)

    def get_point_indices(self, remark: Remark) -> Array:
        """Return the indices in `paths.points` of the ink that `remark` refers to."""
        return np.concatenate(
            [self.paths.get_indices(remark.ink), *(self.points[name] for name in remark.symbols)]
        )

    def build_layers(
        self, selected: SymbolRecord | None, marked: Iterable[tuple[int, int, int]], highlighted: Array | None
    ) -> tuple[list[PlotLayer], list[Annotation]]:
        """Return the layers and annotations, with the selected, marked and highlighted ink styled."""
        point_tones, annotations = self._tones.copy(), self._annotations
        if highlighted is not None and len(highlighted):
            point_tones[:] = tones.FAINT
            point_tones[highlighted] = tones.HIGHLIGHT
            annotations = [note._replace(tone=tones.FAINT) for note in annotations]
        if selected and self.result:
            point_tones[self.points[selected.id]] |= tones.SELECTED
            label = self._build_label(selected, get_tone(selected.label, self.result.domain) | tones.SELECTED)
            annotations = [
                label._replace(is_forced=True),
                *(annotation for annotation in annotations if selected.id not in annotation.texts),
            ]
        point_tones[self.paths.get_indices(marked)] |= tones.MARKED
        return [PlotLayer(self.paths, point_tones), *self._overlays], annotations

    def find_item(self, point: Array, radius: float) -> tuple[SymbolRecord, tuple[int, int, int]] | None:
        """Return the nearest symbol and span within `radius`, or else the smallest enclosing symbol."""
        starts, vectors = self.paths.points, self.paths.points[self.paths.next_indices] - self.paths.points
        fractions = (
            ((point - starts) * vectors).sum(axis=1) / np.maximum((vectors**2).sum(axis=1), 1e-30)
        ).clip(0, 1)
        distances = np.hypot(*(starts + fractions[:, None] * vectors - point).T)
        item_distances = {name: distances[indices].min() for name, indices in self.points.items()}
        hits = [
            name
            for name in sorted(item_distances, key=item_distances.__getitem__)
            if item_distances[name] <= radius
        ]
        enclosing = [
            name for name, box in self.boxes.items() if (box[:2] <= point).all() and (point <= box[2:]).all()
        ]
        for name in hits or sorted(
            enclosing, key=lambda name: np.ptp(np.reshape(self.boxes[name], (2, 2)), axis=0).prod()
        ):
            item = self.items[name]
            return item, min(item.ink, key=lambda span: distances[self.paths.get_indices([span])].min())
        return None

    def list_nearest_items(self, item: SymbolRecord) -> Iterator[SymbolRecord]:
        centers = {name: np.reshape(box, (2, 2)).mean(axis=0) for name, box in self.boxes.items()}
        for name in sorted(centers, key=lambda name: math.dist(centers[name], centers[item.id])):
            if name != item.id:
                yield self.items[name]

    def get_strokes(self, ink: Ink) -> list[Array]:
        return [self.sheet.strokes[stroke][first : last + 1] for stroke, first, last in ink]
