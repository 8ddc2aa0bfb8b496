"""Page-level statements: links, writing, wiring, nesting, expectations and labels without a shape."""

from collections.abc import Iterable
from dataclasses import dataclass

from inklogic.language.expander import ANY_NODE, UNRECOGNIZED
from inklogic.language.forms import Form
from inklogic.language.names import make_unknown_name_error
from inklogic.language.syntax import (
    CONTAINS,
    INSIDE,
    ITSELF,
    JOINED_TO,
    NEAR,
    NOTHING,
    TOUCHES,
    Definitions,
    Expectation,
    Label,
    Link,
    Nest,
    Source,
    WritingStatement,
)


@dataclass(frozen=True)
class Context:
    links: dict[str, Link]
    writing: WritingStatement | None
    wiring: Label | None
    nests: tuple[Nest, ...]
    bare_labels: frozenset[str]
    expectations: tuple[Expectation, ...]
    labels: frozenset[str]  # of all the symbols

    @property
    def has_containment(self) -> bool:
        return bool(self.nests) or any(rule.relation in (INSIDE, CONTAINS) for rule in self.expectations)

    @property
    def proximity_expectations(self) -> list[Expectation]:
        return [rule for rule in self.expectations if rule.relation in (TOUCHES, NEAR)]

    @classmethod
    def from_definitions(cls, definitions: Definitions, forms: list[Form]) -> Context:
        shapes = {form.label for form in forms}
        labels = shapes | {statement.label for statement in definitions.labels}
        _check_declared_labels(definitions, labels)
        _check_label_references(definitions, labels)
        _check_links(definitions.links, forms, labels)
        return cls(
            {link.label: link for link in definitions.links},
            next(iter(definitions.writings), None),
            next(iter(definitions.wirings), None),
            tuple(definitions.nests),
            frozenset(labels - shapes),
            tuple(definitions.expectations),
            frozenset(labels),
        )


def _check_declared_labels(definitions: Definitions, labels: set[str]) -> None:
    for bare in definitions.labels:
        if bare.label in (ANY_NODE, UNRECOGNIZED):
            raise bare.source.error(f"the label {bare.label!r} is taken")
    taken = {*labels, UNRECOGNIZED}
    for keyword, statements in (("writing", definitions.writings), ("wiring", definitions.wirings)):
        if len(statements) > 1:
            raise statements[1].source.error(f"{keyword} is already declared at {statements[0].source}")
        for statement in statements:
            if statement.label in taken:
                raise statement.source.error(f"the label {statement.label!r} is taken")
            taken.add(statement.label)


def _check_label_references(definitions: Definitions, labels: set[str]) -> None:
    wires, writing = ([item.label for item in items] for items in (definitions.wirings, definitions.writings))
    shapes, links = [*labels, ANY_NODE], [link.label for link in definitions.links]

    def check(kinds: Iterable[str], known: list[str], source: Source, noun: str = "shape") -> None:
        for kind in kinds:
            if kind not in known:
                raise make_unknown_name_error(noun, kind, known, source)

    for link in definitions.links:
        check(link.ends["source"], [*shapes, NOTHING], link.source)
        check(link.ends["target"], [*shapes, NOTHING, ITSELF], link.source)
    for statement in definitions.writings:
        for position, kind in statement.placements:
            check([kind], shapes + wires * (position == "beside"), statement.source)
    for nest in definitions.nests:
        check(nest.inner + nest.outer, shapes, nest.source)
    for expectation in definitions.expectations:
        check(expectation.kinds, shapes, expectation.source)
        if expectation.relation in (INSIDE, CONTAINS, JOINED_TO, TOUCHES, NEAR):
            check(
                expectation.others, shapes + writing * (expectation.relation == CONTAINS), expectation.source
            )
        else:
            check(
                expectation.others,
                links + wires * (expectation.relation == "attached"),
                expectation.source,
                "link",
            )


def _check_links(links: list[Link], forms: list[Form], labels: set[str]) -> None:
    for index, link in enumerate(links):
        if link.label not in labels:
            raise make_unknown_name_error("shape", link.label, labels, link.source)
        if any(link.label == earlier.label for earlier in links[:index]):
            raise link.source.error(f"{link.label!r} is already a link")
        if any(form.label == link.label and not link.ends.keys() <= form.ports.keys() for form in forms):
            raise link.source.error(
                f"to be a link, {link.label!r} needs two ports",
                "add 'port source = ...' and 'port target = ...' to each of its forms",
            )
