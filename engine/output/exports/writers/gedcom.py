"""GEDCOM 5.5.1."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
import shapely

from inklogic.core.sketch import Symbol
from inklogic.core.xml_text import sanitize_lines
from inklogic.output.exports.context import ExportContext

MIN_REDRAWN_IOU = 0.5  # of two boxes
MAX_NAME_BYTES = 120
MAX_LINE_CHARACTERS = 60  # characters, so that a line has under 255 bytes
_HEADER = """0 HEAD
1 SOUR inklogic
1 SUBM @U1@
1 GEDC
2 VERS 5.5.1
2 FORM LINEAGE-LINKED
1 CHAR UTF-8
0 @U1@ SUBM
1 NAME Unknown"""


@dataclass
class _Family:
    events: list[str] = field(default_factory=list)
    children: list[str] = field(default_factory=list)


def write_page(context: ExportContext) -> str:
    roles = context.declarations.gedcom
    people = {
        node.id: node for node in context.nodes if node.label in roles and roles[node.label].role == "person"
    }
    aliases = _find_redrawn_people(list(people.values()))
    people = {person_id: person for person_id, person in people.items() if person_id not in aliases}
    texts = dict(context.texts)
    for old_id, person_id in aliases.items():
        texts[person_id] = "\n".join(filter(None, [texts.get(old_id), texts.get(person_id)]))
    sexes = {person_id: roles[person.label].sex for person_id, person in people.items()}
    records, memberships = [], defaultdict(list)
    for index, (partners, family) in enumerate(_group_families(context, set(people), aliases).items(), 1):
        records.append(f"0 @F{index}@ FAM")
        ordered = sorted(partners, key=lambda person_id: "MUF".index(sexes[person_id]))
        tags = ["WIFE"] if [sexes[person_id] for person_id in ordered] == ["F"] else ["HUSB", "WIFE"]
        records += [f"1 {tag} @{person_id.upper()}@" for tag, person_id in zip(tags, ordered, strict=False)]
        records += [f"1 CHIL @{person_id.upper()}@" for person_id in family.children]
        # Of the family events, GEDCOM 5.5.1 allows the value Y on MARR alone.
        records += [f"1 {event}{' Y' * (event == 'MARR')}" for event in dict.fromkeys(family.events)]
        for tag, members in (("FAMS", partners), ("FAMC", family.children)):
            for person_id in members:
                memberships[person_id].append(f"1 {tag} @F{index}@")
    lines = [_HEADER]
    for person_id, person in people.items():
        text = texts.get(person_id, "").strip()
        lines += [
            f"0 @{person_id.upper()}@ INDI",
            *_format_name(text, f"{person.label} {person_id}"),
            f"1 SEX {sexes[person_id]}",
        ]
        lines += [*_format_note(person.value or ""), *memberships[person_id]]
    return "\n".join([*lines, *records, "0 TRLR"])


def _find_redrawn_people(people: list[Symbol]) -> dict[str, str]:
    """Return, for each person that a later symbol is drawn over, the id of the last such symbol."""
    people = sorted((person for person in people if person.box), key=lambda person: min(person.ink))
    boxes = shapely.box(*np.reshape([person.box or () for person in people], (-1, 4)).T)
    old, new = shapely.STRtree(boxes).query(boxes, "intersects")
    overlaps = shapely.area(shapely.intersection(boxes[old], boxes[new]))
    is_redrawn = (old < new) & (
        overlaps > MIN_REDRAWN_IOU * shapely.area(shapely.union(boxes[old], boxes[new]))
    )
    aliases: dict[str, str] = {}
    for first, last in sorted(zip(old[is_redrawn], new[is_redrawn], strict=True), reverse=True):
        aliases.setdefault(people[first].id, aliases.get(people[last].id, people[last].id))
    return aliases


def _group_families(
    context: ExportContext, people: set[str], aliases: dict[str, str]
) -> dict[tuple[str, ...], _Family]:
    """Return the families by their one or two partners. A parent's partner is not assumed to be a parent."""
    roles, families = context.declarations.gedcom, defaultdict[tuple[str, ...], _Family](_Family)
    parents = defaultdict(set)
    for edge in context.diagram.edges:
        source, target = (aliases.get(end or "", end or "") for end in (edge.source, edge.target))
        role = roles.get(context.symbols[edge.links[0]].label)
        if role and source != target and {source, target} <= people:
            if role.role == "partners":
                families[tuple(sorted((source, target)))].events += role.events or []
            elif role.role == "child":
                parents[target].add(source)
    for child, remaining in parents.items():
        for couple in combinations(sorted(remaining), 2):
            if remaining.issuperset(couple) and (couple in families or len(remaining) == 2):
                families[couple].children.append(child)
                remaining.difference_update(couple)
        for parent in sorted(remaining):
            families[parent,].children.append(child)
    return families


def _format_name(text: str, default: str) -> Iterator[str]:
    """Yield a NAME line, and a note with the whole text if it does not fit on one short line."""
    line = " ".join(" ".join(sanitize_lines(text or default)).split())
    line = line.encode()[:MAX_NAME_BYTES].decode(errors="ignore")
    yield f"1 NAME {line.replace('@', '@@')}"
    yield from _format_note("The name is a PLACEHOLDER" if not text else "" if line == text else text)


def _format_note(text: str) -> Iterator[str]:
    for index, line in enumerate(sanitize_lines(text)):
        for start in range(0, len(line) or 1, MAX_LINE_CHARACTERS):
            tag = "2 CONC" if start else "2 CONT" if index else "1 NOTE"
            piece = line[start : start + MAX_LINE_CHARACTERS].replace("@", "@@")
            yield f"{tag} {piece}" if piece else tag
