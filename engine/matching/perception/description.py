"""The description of one drawing: as text in the shape language, and as SVG."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from inklogic.core.arrays import Floats
from inklogic.core.printable import counted, printable
from inklogic.geometry.primitives.normalized_ink import NormalizedInk
from inklogic.geometry.primitives.primitive import KINDS
from inklogic.language.english import make_sentence, phrase_claim, phrase_part
from inklogic.matching.perception.elements import (
    PART_OF_A_KNOWN_SHAPE,
    DescribedGroup,
    DescribedPart,
    Finding,
)
from inklogic.matching.perception.wording import INDENT, format_constraint_line, quote_label
lazy from inklogic.matching.perception.layout import PartLayout
lazy from inklogic.matching.perception.notation import render_parts

SUMMARY_WIDTH = 96
MAX_SUMMARY_CLAIMS = 2
# In order of preference. Contacts and orientations are already in the description of the parts.
_SUMMARIZED_RELATIONS = (
    "longer",
    "larger",
    "same-length",
    "same-size",
    "spiral",
    "wavy",
    "inflected",
    "intersects",
    "upright-symmetry",
    "level-symmetry",
    "symmetry",
    "parallel",
    "perpendicular",
)


@dataclass(frozen=True, eq=False)
class Description:
    name: str
    parts: tuple[DescribedPart, ...]
    groups: tuple[DescribedGroup, ...]  # parents before children
    findings: tuple[Finding, ...]
    structure: str  # the parts as an English noun phrase
    outline: tuple[int, ...]  # the parts that form its closed outline, if it has one
    obstruction: dict[tuple[str, str], float]
    tension_lines: tuple[tuple[str, float], ...]  # "x" or "y", and the coordinate in the file's units
    omitted_parts: int
    modifiers: tuple[str, ...]
    normalized_ink: NormalizedInk = field(repr=False)
    text_stroke_count: int = 0  # of the handwriting that was left out

    @property
    def kept(self) -> Iterator[Finding]:
        return (finding for finding in self.findings if not finding.dropped)

    @property
    def heading(self) -> str:
        return f"shape {', '.join([quote_label(self.name), *self.modifiers])}:"

    @property
    def shown(self) -> list[Finding]:
        """The few kept constraints that characterize the drawing."""
        return [finding for finding in self.findings if finding.is_shown]

    @property
    def summary(self) -> str:
        """One sentence about the parts, and one about proportions and symmetry if any are shown."""
        notable = [
            finding
            for finding in self.kept
            if finding.name in _SUMMARIZED_RELATIONS
            and (finding.is_shown or len(finding.arguments[0].parts) == len(self.parts))
        ]
        notable.sort(key=lambda finding: _SUMMARIZED_RELATIONS.index(finding.name))
        claims = [self._phrase_finding(finding) for finding in notable[:MAX_SUMMARY_CLAIMS]]
        if (
            len(claims) == 2
            and claims[1].startswith("it is symmetric")
            and claims[0].startswith("it is symmetric")
        ):
            claims = [f"{claims[0]} and {claims[1].removeprefix('it is symmetric ')}"]
        return " ".join(map(make_sentence, filter(None, [self.structure, ", and ".join(claims)])))

    def _phrase_finding(self, finding: Finding) -> str:
        phrases = [
            "it"
            if len(parts) == len(self.parts)
            else phrase_part(name, "side" if parts[0] in self.outline else "part")
            for name, (parts, _) in zip(finding.text.split()[1:], finding.arguments, strict=True)
        ]
        return phrase_claim(finding.name, False, phrases)

    def text(self, trails: bool = False, full: bool = False) -> str:
        """Return it in the shape language, with the summary as a comment and only the shown constraints.

        `full` adds the supporting constraints. `trails` adds those, the dropped ones, and score histories.
        """
        return "\n".join([self.heading, *(INDENT + line for line in self.format_statements(trails, full))])

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return printable(f"<Description {self.name!r}: {self.structure}>")

    def _repr_svg_(self) -> str:
        return description_svg(self)

    def format_statements(self, trails: bool = False, full: bool = False) -> Iterator[str]:
        """Yield the unindented lines of the shape's body."""
        yield from (f"# {line}" for line in textwrap.wrap(self.summary, SUMMARY_WIDTH))
        if self.omitted_parts:
            yield f"# The {self.omitted_parts} smallest parts are left out."
        if self.text_stroke_count:
            yield f"# The handwriting inside it is left out: {counted(self.text_stroke_count, 'stroke')}."
        yield from self._format_declarations()
        used = {word for finding in self.shown for word in finding.text.split()[1:]}
        for group in self.groups:
            if full or trails or group.parent in used:
                used.add(group.name)
        yield from (
            self._format_group(group)
            for group in reversed(self.groups)
            if not group.shape and group.name in used
        )
        yield from (finding.format_line(trails) for finding in self.shown)
        others = [finding for finding in (self.findings if trails else self.kept) if not finding.is_shown]
        if others and (full or trails):
            yield "# Supporting constraints: implied by those above, or minor. They help with rough drawings."
            yield from (finding.format_line(trails) for finding in others)
        elif others:
            yield f"# Not shown: {counted(len(others), 'implied or minor constraint')}."

    def _format_declarations(self) -> Iterator[str]:
        for group in self.groups:
            if shape := group.shape:
                yield " ".join([quote_label(shape.label), *(f'"{name}"' for name in shape.names), group.name])
        own_parts = sorted((part for part in self.parts if "." not in part.name), key=lambda part: part.kind)
        for kind, parts in groupby(own_parts, lambda part: part.kind):
            if kind in KINDS:
                yield f"{kind} {', '.join(part.name for part in parts)}"
            else:
                yield from (
                    f"{part.min_count} or more {kind.replace(',', f' {part.name},')}" for part in parts
                )

    def _format_group(self, group: DescribedGroup) -> str:
        children = [child for child in self.groups if child.parent == group.name]
        ungrouped = sorted(set(group.parts).difference(*(child.parts for child in children)))
        members = [*(child.name for child in children), *(self.parts[part].name for part in ungrouped)]
        return format_constraint_line(f"group {group.name} = {', '.join(members)}", "", group.principle)

    def to_dict(self) -> dict[str, Any]:
        """Return what `describe --format json` prints."""
        return {
            "name": self.name,
            "summary": self.summary,
            "parts": [
                {"name": part.name, "kind": part.kind, "ink": list(map(list, part.ink))}
                for part in self.parts
            ],
            "groups": [
                {
                    "name": group.name,
                    "principle": group.principle,
                    "shape": group.shape and group.shape.label,
                    "parts": [self.parts[part].name for part in group.parts],
                    "parent": group.parent,
                }
                for group in self.groups
            ],
            "constraints": [
                {
                    "text": finding.text,
                    "relevance": finding.relevance,
                    "dropped": finding.dropped,
                    "shown": finding.is_shown,
                    "trail": [step._asdict() for step in finding.steps],
                }
                for finding in self.findings
            ],
            "obstruction": [[*pair, value] for pair, value in self.obstruction.items()],
            "tension_lines": [list(line) for line in self.tension_lines],
            "omitted_parts": self.omitted_parts,
        }


def straightened(description: Description) -> list[list[Floats]]:
    """Return the paths of each part with its constraints enforced, in the file's coordinates."""
    statements = [
        (finding.name, finding.arguments)
        for finding in description.findings
        if finding.dropped in (None, PART_OF_A_KNOWN_SHAPE)
    ]
    part_paths = PartLayout(description.parts, statements).straighten_parts()
    return [list(map(description.normalized_ink.to_file_coordinates, paths)) for paths in part_paths]


def description_svg(description: Description) -> str:
    """Return the straightened drawing with its parts named, then each part with its constraints."""
    return render_parts(description.name, description.parts, straightened(description), description.kept)
