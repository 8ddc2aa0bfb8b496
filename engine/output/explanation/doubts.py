"""The symbols of a page with the smallest margins, and the next best solutions."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from math import inf
from typing import Any

from inklogic.core.printable import printable
from inklogic.core.sketch import Sketch, Symbol
from inklogic.language.expander import UNRECOGNIZED
from inklogic.output.explanation.alternatives import Alternative, compare_solutions
from inklogic.output.explanation.margins import find_runner_ups
from inklogic.output.explanation.sentence_svg import FLAW_COLOR, InkMark, draw_marks
from inklogic.output.text import format_columns
from inklogic.recognition.diagram import Diagram
from inklogic.recognition.wiring.nets import Joint

MAX_SYMBOLS_TRIED = 60


@dataclass(frozen=True, repr=False)
class Doubts:
    sketch: Sketch = field(repr=False)
    symbols: tuple[tuple[Symbol, Alternative | None], ...]  # with runner-ups, the smallest margin first
    readings: tuple[tuple[str, Alternative], ...]  # the best first, with the id of a symbol that it changes
    texts: tuple[Symbol, ...] = ()  # all the uncertain handwriting, the least confident first
    joints: tuple[Joint, ...] = ()  # likewise

    def to_dict(self) -> dict[str, Any]:
        """Return what `doubts --format json` prints."""
        return {
            "file": self.sketch.file,
            "symbols": [
                {
                    "id": symbol.id,
                    "label": symbol.label,
                    "confidence": symbol.confidence,
                    "margin": runner_up and runner_up.margin,
                }
                for symbol, runner_up in self.symbols
            ],
            "readings": [
                {"id": symbol_id, **asdict(alternative)} for symbol_id, alternative in self.readings
            ],
            "joints": [joint.to_dict() for joint in self.joints],
            "texts": [
                {"id": symbol.id, **symbol.transcription.to_dict()}
                for symbol in self.texts
                if symbol.transcription
            ],
        }

    def _format_lines(self) -> Iterator[str]:
        yield "The most doubtful symbols:"
        rows = [
            (
                symbol.id,
                symbol.label,
                f"{symbol.confidence:.2f}",
                f"{runner_up.margin:.2f}" if runner_up else "-",
            )
            for symbol, runner_up in self.symbols
        ]
        yield from format_columns([("id", "label", "confidence", "margin"), *rows], [2, 3], "  ")
        yield from ("", "The next best readings:")
        for rank, (symbol_id, alternative) in enumerate(self.readings, 1):
            yield f"  {rank}. In place of {symbol_id}, {alternative.describe_symbols(self.sketch)}"
            if alternative.lost or alternative.gained or alternative.relinked:
                yield f"     {alternative.describe_side_effects(self.sketch)}"
        if self.joints:
            yield from ("", "Doubtful joints, which join and split settle:")
        yield from (f"  {joint}, with confidence {joint.confidence:.2f}" for joint in self.joints)
        if self.texts:
            yield from ("", "Uncertain handwriting:")
        for symbol in self.texts:
            candidates = symbol.transcription.candidates if symbol.transcription else ()
            hypotheses = (
                f'"{" ".join(text.split())}" ({probability:.2f})' for text, probability, _ in candidates
            )
            yield f"  {symbol.id}: {', '.join(hypotheses) or 'illegible'}"

    def __repr__(self) -> str:
        return printable(
            f"<Doubts: {', '.join(f'{symbol.id} {symbol.label}' for symbol, _ in self.symbols) or 'none'}>"
        )

    def _repr_svg_(self) -> str:
        marks = (
            InkMark(symbol.ink, f"{symbol.id} {symbol.label} {symbol.confidence:.2f}", FLAW_COLOR)
            for symbol, _ in self.symbols
        )
        return draw_marks(self.sketch, marks).to_svg()

    def __str__(self) -> str:
        return (
            "\n".join(map(printable, self._format_lines()))
            if self.symbols or self.texts or self.joints
            else "There is nothing to doubt."
        )


def doubts(diagram: Diagram, count: int = 5) -> Doubts:
    """Return the `count` smallest margins among the least confident symbols, and their runner-ups."""
    if (solution := diagram.solution) is None:
        return Doubts(diagram.sketch, (), ())
    units = solution.solved_symbols  # skipped strokes have none
    symbols = [
        symbol
        for symbol in sorted(diagram.symbols, key=lambda symbol: symbol.confidence)
        if symbol.id in units and not (symbol.corrected or units[symbol.id].is_wire)
    ]
    tried = symbols[: max(MAX_SYMBOLS_TRIED, count)]
    runner_ups = find_runner_ups(solution, [symbol.id for symbol in tried], count) if tried else {}
    tried.sort(key=lambda symbol: runner_ups[symbol.id].margin if symbol.id in runner_ups else inf)
    ranked: list[tuple[Symbol, Alternative | None]] = []
    readings: list[tuple[str, Alternative]] = []
    for symbol in tried:
        if min(len(ranked), len(readings)) >= count:
            break
        alternative = None
        if runner_up := runner_ups.get(symbol.id):
            ink = units[symbol.id].fragments
            alternative = compare_solutions(solution, runner_up.get_solution(), ink, runner_up.margin)
            if not any(_is_same_change(alternative, known) for _, known in readings):
                readings.append((symbol.id, alternative))
        ranked.append((symbol, alternative))
    texts = [symbol for symbol in diagram.symbols if symbol.has_uncertain_text]
    texts.sort(key=lambda symbol: symbol.transcription.confidence if symbol.transcription else 0.0)
    return Doubts(diagram.sketch, tuple(ranked[:count]), tuple(readings), tuple(texts), diagram.joints)


def _is_same_change(first: Alternative, second: Alternative) -> bool:
    """Return whether both are one change, which is the runner-up of every symbol that it touches."""
    shared = {*first.symbols, *first.gained} & {*second.symbols, *second.gained}
    return first.margin == second.margin and any(label != UNRECOGNIZED for label, _ in shared)
