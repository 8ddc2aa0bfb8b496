"""Explains a net by the joins that connect it."""

from dataclasses import asdict, dataclass, field
from typing import Any

from inklogic.core.printable import counted
from inklogic.core.selection import describe_ink
from inklogic.core.sketch import Sketch, Span
from inklogic.output.explanation.remark import Remark
from inklogic.output.explanation.sentence_svg import SUPPORT_COLOR, InkMark, render_sentences
from inklogic.output.explanation.wording import format_sentences
from inklogic.recognition.diagram import Diagram
from inklogic.recognition.wiring.nets import DOMAIN_NET_RULES, Net, NetNode

_TEMPLATES = {
    "ends_on": "{} ends on {}, {:.2f} units from it.",
    "turns_on": "{} has a corner on {}, {:.2f} units from it.",
    "dots": "{} is a dot on {}, {:.2f} units from it.",
    "shares_name": "{} starts at the same name as {}.",
    "crosses": "{} crosses {}, and the electrical rules need a junction there.",
    "corrected": "{} is joined to {} by a correction.",
    "touches": "{} touches {}, {:.2f} units from it.",
}


@dataclass(frozen=True)
class ExplainedJoin:
    one: str
    other: str
    cause: str | None  # None if a rule of the domain derives it
    gap: float | None
    ink: tuple[Span, ...]  # of both sides

    def __str__(self) -> str:
        if self.cause not in _TEMPLATES:
            return f"A rule in the domain's {DOMAIN_NET_RULES} joins {self.one} to {self.other}."
        subject = self.one.capitalize() if self.one.startswith("the") else self.one
        return _TEMPLATES[self.cause].format(subject, self.other, self.gap)


@dataclass(frozen=True, repr=False)
class NetExplanation:
    sketch: Sketch = field(repr=False)
    net: Net
    ink: tuple[Span, ...]
    joins: tuple[ExplainedJoin, ...]

    @property
    def sentences(self) -> tuple[Remark, ...]:
        terminals = ", ".join(f"{symbol}.{port}" for symbol, port in self.net.terminals)
        joins = tuple(Remark(str(join), join.ink) for join in self.joins)
        symbols = tuple(symbol for symbol, _ in self.net.terminals)
        return (
            Remark(f"Net {self.net.id} joins {terminals or 'no symbol'}.", self.ink, symbols, children=joins),
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "file": self.sketch.file,
            "net": self.net.to_dict(),
            "joins": list(map(asdict, self.joins)),
            "sentences": [sentence.to_dict() for sentence in self.sentences],
        }

    def __str__(self) -> str:
        return "\n".join(format_sentences(self.sentences))

    def __repr__(self) -> str:
        return f"<NetExplanation: {self.net.id}, {counted(len(self.joins), 'join')}>"

    def _repr_svg_(self) -> str:
        ink = self.ink or tuple(span for join in self.joins for span in join.ink)
        return render_sentences(
            self.sketch, [InkMark(ink, self.net.id, SUPPORT_COLOR, False)], self.sentences, {}
        )


def explain_net(diagram: Diagram, net: Net) -> NetExplanation:
    solution = diagram.solution
    assert solution
    get_spans = solution.scene.fragments.spans

    def name_node(node: NetNode) -> str:
        ink, port = node
        if port is None:
            return f"the wire on {describe_ink(get_spans(ink), diagram.sketch)}"
        return f"{solution.symbol_id_by_fragment[min(ink)]}.{port}"

    joins = [
        ExplainedJoin(name_node(first), name_node(second), cause, gap, get_spans({*first[0], *second[0]}))
        for first, second, cause, gap in solution.wiring.net_graphs[diagram.nets.index(net)].joins
    ]
    distinct = {frozenset([join.one, join.other]): join for join in reversed(joins)}
    ink = tuple(span for symbol in diagram.symbols if symbol.id in net.wires for span in symbol.ink)
    return NetExplanation(diagram.sketch, net, ink, tuple(reversed(distinct.values())))
