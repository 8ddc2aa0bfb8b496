"""The result of `analyze`: confusion matrices, per-label advice and their text form."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.core.labels import MISSED, SPURIOUS
from inklogic.core.methods import RECOGNIZERS
from inklogic.core.printable import printable
from inklogic.learning.credibility.complexity import Complexity, Pauses
from inklogic.models.evidence.credibility import compute_distinctness
from inklogic.output.text import format_columns


@dataclass(frozen=True, eq=False)
class Analysis:
    domain: str
    labels: tuple[str, ...]
    sketches: int
    complexity: Complexity
    pauses: Pauses | None
    measured: dict[
        str, Floats
    ]  # confusion counts by recognizer; the last row is SPURIOUS, the last column MISSED
    measured_on: str
    predicted: dict[str, Floats]  # confusion percentages by recognizer
    instances: str
    distances: dict[str, Floats]
    weights: dict[str, dict[str, float]]  # in the joint method, by label and source

    def get_advice(self) -> dict[str, dict[str, Any]]:
        """Return each label's distinctness, best recognizer and most frequent confusion.

        The measured matrices are used for labels that they cover, and the predicted ones otherwise.
        """
        advice = {}
        for index, label in enumerate(self.labels):
            is_measured = (
                len(self.measured) == len(RECOGNIZERS) and self.measured[RECOGNIZERS[0]][index].any()
            )
            matrices = np.array(
                [*self.measured.values()]
                if is_measured
                else [np.pad(matrix, (0, 1)) for matrix in self.predicted.values()]
            )
            distinctness_scores = compute_distinctness(matrices)[:, index]
            confusions = (matrices[:, index, :-1] + matrices[:, :-1, index]).sum(axis=0) * (
                np.arange(len(self.labels)) != index
            )
            advice[label] = {
                "basis": "measured" if is_measured else "predicted",
                "distinctness": dict(zip(RECOGNIZERS, distinctness_scores.round(2).tolist(), strict=True)),
                "trust": RECOGNIZERS[distinctness_scores.argmax()] if distinctness_scores.any() else None,
                "confused_with": self.labels[confusions.argmax()] if confusions.max() >= 1 else None,
            }
        return advice

    def _label_matrix(self, matrix: Floats) -> dict[str, dict[str, Any]]:
        return {
            truth: {
                predicted: cell if np.isfinite(cell) else None
                for predicted, cell in zip((*self.labels, MISSED), row, strict=False)
            }
            for truth, row in zip((*self.labels, SPURIOUS), matrix.tolist(), strict=False)
        }

    def to_dict(self) -> dict[str, Any]:
        """Return the object that `analyze --format json` prints."""
        tables = {"measured": self.measured, "predicted": self.predicted, "distances": self.distances}
        return {
            "domain": self.domain,
            "sketches": self.sketches,
            "complexity": self.complexity._asdict(),
            "pauses": self.pauses and self.pauses._asdict(),
            "labels": self.get_advice(),
            "instances": self.instances,
            **{
                kind: {name: self._label_matrix(matrix) for name, matrix in matrices.items()}
                for kind, matrices in tables.items()
            },
            "weights": self.weights,
        }

    def __str__(self) -> str:
        sections = [self._format_overview(), self._format_advice(), self._format_weights()]
        sections += [
            self._format_matrix(f"{name}, measured {self.measured_on}", matrix)
            for name, matrix in self.measured.items()
        ]
        sections += [
            self._format_matrix(f"{name}, predicted from {self.instances} instances, in percent", matrix)
            for name, matrix in self.predicted.items()
        ]
        return "\n\n".join(filter(None, map("\n".join, sections)))

    def _format_overview(self) -> Iterator[str]:
        yield f"Complexity of {printable(self.domain)}:"
        descriptions = (
            "spatial: percent of a symbol's box under others",
            "temporal: percent of symbols interspersed",
            "conceptual: parts and constraints of a shape",
        )
        placeholder = "-" if self.sketches else "needs labelled ink"
        rows = zip(
            descriptions, (placeholder if value is None else value for value in self.complexity), strict=True
        )
        yield from format_columns(rows, indent="  ")
        if pauses := self.pauses:
            yield (
                f"Mean pause: {pauses.within_symbols:g} within a symbol and {pauses.across_symbols:g} "
                f"between symbols (t = {pauses.t:g}, p = {pauses.p:g})."
            )
        elif self.sketches:
            yield "The ink has no times to measure pauses by."

    def _format_advice(self) -> Iterator[str]:
        yield "How distinct each symbol is, from 0 to 1:"
        rows = [
            (
                label,
                *(f"{score:.2f}" for score in advice["distinctness"].values()),
                advice["trust"] or "-",
                advice["confused_with"] or "-",
                advice["basis"],
            )
            for label, advice in self.get_advice().items()
        ]
        yield from format_columns(
            [("label", *RECOGNIZERS, "trust", "confused with", "basis"), *rows], range(1, 4), "  "
        )

    def _format_weights(self) -> Iterator[str]:
        if self.weights:
            yield "Weights in the joint method:"
            sources = [source.replace("_", " ") for source in next(iter(self.weights.values()))]
            rows = [
                (label, *(f"{weight:.2f}" for weight in weights.values()))
                for label, weights in self.weights.items()
            ]
            yield from format_columns([("label", *sources), *rows], range(1, len(sources) + 1), "  ")

    def _format_matrix(self, title: str, matrix: Floats) -> Iterator[str]:
        yield f"Confusion of {title}:"
        named = self._label_matrix(matrix)
        heading = ["", *map(str, range(1, len(self.labels) + 1)), MISSED][: len(matrix) + 1]
        rows = [
            (
                f"{number} {truth}" if truth != SPURIOUS else truth,
                *(f"{cell:.0f}" if cell >= 0.5 else "." for cell in row.values()),
            )
            for number, (truth, row) in enumerate(named.items(), 1)
        ]
        yield from format_columns([heading, *rows], range(1, len(heading)), "  ")
