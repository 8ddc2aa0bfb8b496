"""An open page, wherever it is stored."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from inklogic.core.errors import InklogicError
from inklogic.core.printable import counted
from inklogic.core.sketch import Sketch
from inklogic.core.spans import SpanIndex, Spans
from inklogic.language.domain import Domain
from inklogic.language.expander import UNRECOGNIZED
from inklogic.output.explanation.remark import Remark
from inklogic.recognition.correcting import append_correction
from inklogic.recognition.corrections.following import follow_corrections, remove_stale_roles
from inklogic.recognition.corrections.store import Correction, StrokeDigests
from inklogic.recognition.diagram import Diagram
from inklogic.recognition.net_corrections import add_net_correction
lazy from inklogic.output.explanation.explainer import why, why_net, why_not
lazy from inklogic.output.explanation.outline import outline

MIN_CONFIDENCE = 0.5

type CorrectionUpdate = Callable[[list[Correction]], list[Correction]]
type CorrectionAppender = Callable[[Diagram, list[Correction]], tuple[Diagram, list[Correction]]]


class NetEndpoint(NamedTuple):
    name: str  # a wire's id, or a terminal such as "s3.out"
    symbol: str
    nets: list[str]  # several for a port that is a whole side


class CorrectionEdit[Version](NamedTuple):
    """The versions of a page's corrections around one edit. Reverting `(after, before)` redoes it."""

    before: Version
    after: Version


class Document[Version](ABC):
    """A snapshot of one page in one domain. Editing its corrections changes the storage, not the snapshot."""

    sketch: Sketch
    domain: Domain

    @property
    @abstractmethod
    def diagram(self) -> Diagram:
        """The result of a batch run, computed on first use."""

    @abstractmethod
    def read_corrections(self) -> list[Correction]: ...

    @abstractmethod
    def update_corrections(self, update: CorrectionUpdate) -> CorrectionEdit[Version]:
        """Replace the stored corrections with the result of `update`, atomically."""

    def _add_correction(self, append: CorrectionAppender) -> tuple[Diagram, CorrectionEdit[Version]]:
        diagram = self.diagram

        def update(corrections: list[Correction]) -> list[Correction]:
            nonlocal diagram
            diagram, corrections = append(diagram, corrections)
            return corrections

        edit = self.update_corrections(update)
        return diagram, edit

    def correct(self, symbol_ids: Sequence[str], **changes: Any) -> tuple[Diagram, CorrectionEdit[Version]]:
        """Store one more correction, with the arguments of `inklogic.correct`, and return the new diagram."""
        return self._add_correction(partial(append_correction, symbols=symbol_ids, **changes))

    def correct_nets(self, first: str, second: str, is_join: bool) -> tuple[Diagram, CorrectionEdit[Version]]:
        """Store a join or a split of two endpoints, as `inklogic.join_nets` takes them."""
        return self._add_correction(partial(add_net_correction, first=first, second=second, is_join=is_join))

    def list_net_endpoints(self) -> list[NetEndpoint]:
        """Return the wires and the terminals, net by net, and then the ports that are on no net."""
        nets: dict[tuple[str, str], list[str]] = defaultdict(list)  # by endpoint name and symbol id
        for net in self.diagram.nets:
            for symbol_id, port in net.terminals:
                nets[f"{symbol_id}.{port}", symbol_id].append(net.id)
            nets |= {(wire, wire): [net.id] for wire in net.wires}
        ports = {form.label: form.ports for form in self.domain.forms if form.label not in self.domain.links}
        for symbol in self.diagram.symbols if self.diagram.nets else ():
            for port in ports.get(symbol.label, ()):
                nets.setdefault((f"{symbol.id}.{port}", symbol.id), [])
        return [NetEndpoint(name, symbol_id, net_ids) for (name, symbol_id), net_ids in nets.items()]

    def discard_unapplied_part(self, number: int) -> CorrectionEdit[Version]:
        """Reduce a correction that is reported as not applied to the part that still holds, if any."""
        solution, digests = self.diagram.solution, StrokeDigests(self.sketch)

        def reduce_correction(corrections: list[Correction]) -> list[Correction]:
            if number not in dict(self.diagram.misfits):
                raise InklogicError(f"correction {number} is applied")
            kept = []
            if solution:
                followed = follow_corrections(solution.scene, corrections)[number - 1]
                if digests.resolve_reference(followed.ink):
                    variants = remove_stale_roles(followed, digests), followed.typed_part
                    kept = [variant for variant in variants if variant and variant != followed][:1]
            return [*corrections[: number - 1], *kept, *corrections[number:]]

        return self.update_corrections(reduce_correction)

    def withdraw_correction(self, number: int) -> CorrectionEdit[Version]:
        """Delete one correction. `number` counts from 1."""

        def remove_correction(corrections: list[Correction]) -> list[Correction]:
            if not 1 <= number <= len(corrections):
                raise InklogicError(f"{self.sketch.name}: it has {counted(len(corrections), 'correction')}")
            return corrections[: number - 1] + corrections[number:]

        return self.update_corrections(remove_correction)

    def withdraw_corrections_of(self, ink: Spans) -> CorrectionEdit[Version]:
        """Delete every correction that overlaps `ink`."""
        digests, index = StrokeDigests(self.sketch), SpanIndex([ink])
        return self.update_corrections(
            lambda corrections: [
                correction
                for correction in corrections
                if not any(
                    index.count_overlaps(digests.find_remaining_spans(reference))
                    for reference in (correction.ink, correction.join or correction.split or ())
                )
            ]
        )

    def list_unapplied_corrections(self) -> dict[int, Remark]:
        """Return, by number, each correction that the diagram does not reflect, with what it said and why."""
        if not self.diagram.misfits:
            return {}
        corrections, digests, remarks = self.read_corrections(), StrokeDigests(self.sketch), {}
        for unapplied in self.diagram.misfits:
            correction = corrections[unapplied.number - 1]
            fields = {"label": correction.label, "text": correction.text, "value": correction.value}
            content = ", ".join(f"{name} “{value}”" for name, value in fields.items() if value is not None)
            ink = digests.find_remaining_spans(correction.ink)
            remarks[unapplied.number] = Remark(
                f"{unapplied} ({content})" if content else str(unapplied), ink, is_flaw=True
            )
        return remarks

    def list_doubts(self) -> list[Remark]:
        """Return the symbols that are unrecognized or probably wrong, the least confident first."""
        doubtful = [
            symbol
            for symbol in self.diagram.symbols
            if symbol.ink
            and not symbol.corrected
            and (symbol.label == UNRECOGNIZED or symbol.confidence < MIN_CONFIDENCE)
        ]
        return [
            Remark(
                f"{symbol.id} is not recognised"
                if symbol.label == UNRECOGNIZED
                else f"{symbol.id} may not be {symbol.label} ({symbol.confidence:.0%} sure)",
                symbols=(symbol.id,),
            )
            for symbol in sorted(doubtful, key=lambda symbol: symbol.confidence)
        ]

    def list_faults(self) -> list[Remark]:
        """Return the diagram's faults, in which a net is represented by its wires."""
        wires = {net.id: net.wires for net in self.diagram.nets}
        return [
            Remark(
                fault.message,
                symbols=tuple(symbol_id for name in fault.symbols for symbol_id in wires.get(name, (name,))),
                is_flaw=True,
            )
            for fault in self.diagram.faults
        ]

    def explain_symbol(self, symbol_id: str) -> tuple[Remark, ...]:
        """Return the reasons for a symbol's label, preceded for a wire by the reasons for its net."""
        diagram = self.diagram
        nets = (outline(why_net(diagram, net.id)) for net in diagram.nets if symbol_id in net.wires)
        return (*next(nets, ()), *outline(why(diagram, symbol_id)))

    def explain_rejection(self, subject: str | Spans, label: str) -> tuple[Remark, ...]:
        """Return why `subject`, a symbol id or some ink, does not have `label`."""
        if not isinstance(subject, str):
            return outline(why_not(self.diagram, label, subject))
        refusal = why(self.diagram, subject, label).why_not
        assert refusal
        return outline(refusal)
