"""Runs the perception rules in four passes, measuring between them what the next pass needs."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from inklogic.geometry.primitives.normalized_ink import UNITS_ACROSS, NormalizedInk
from inklogic.geometry.primitives.repeats import MIN_REPEAT_COUNT
from inklogic.geometry.relations.vocabulary import FULL_GRADE, VOCABULARY
from inklogic.language.forms import Argument
from inklogic.language.syntax import ANY_ORIENTATION
from inklogic.matching.beam import BeamSearch
from inklogic.matching.grade_cache import GradeCache, states_to_bindings
from inklogic.matching.perception.contacts import build_contact_facts
from inklogic.matching.perception.description import Description
from inklogic.matching.perception.elements import DescribedPart
from inklogic.matching.perception.extension_facts import build_extension_facts
from inklogic.matching.perception.findings import build_findings, validate_constraint
from inklogic.matching.perception.group_facts import build_group_facts
from inklogic.matching.perception.measurements import PartMeasurements
from inklogic.matching.perception.naming import PartNames, ShapeInstance
from inklogic.matching.perception.obstruction import build_obstruction_facts
from inklogic.matching.perception.parts import DOT, PerceivedPart, find_parts
from inklogic.matching.perception.settings import PerceptionRules
from inklogic.matching.perception.summary import (
    PartPath,
    find_outline,
    find_outline_with_gap,
    summarize_parts,
)

MAX_INSTANCES = 60


def build_description(
    normalized_ink: NormalizedInk,
    name: str,
    rules: PerceptionRules,
    known_shapes: Sequence[BeamSearch],
    modifiers: tuple[str, ...],
    numbered: bool = False,
) -> Description:
    """Return the description of one drawing, in terms of any `known_shapes` that it contains.

    With `numbered`, parts are named l1, l2 and so on, as in files that version 0.5.0 taught.
    """
    settings, may_turn = rules.settings, ANY_ORIENTATION in modifiers
    offset = rules.get_offset(normalized_ink.size)
    parts, omitted_count = find_parts(normalized_ink, rules)
    measured = PartMeasurements(parts, offset)
    tables = GradeCache([part.primitive for part in parts], normalized_ink.fragments)
    common = [f"offset({offset}).", *["free_to_turn."] * may_turn, *measured.build_part_facts()]

    # Pass 1: contacts and groups.
    instances = _find_instances(known_shapes, tables, may_turn)
    facts = [*common, *build_contact_facts(measured), *_build_instance_facts(instances)]
    contacts = rules.solve(facts, "figures", "contacts", "groups")
    names = PartNames(parts, contacts["grouped"], instances)
    paths = [PartPath("", part.kind, part.samples) for part in measured.ideal]
    paths = [
        path._replace(kind=DOT) if part.kind == DOT else path for path, part in zip(paths, parts, strict=True)
    ]
    connections = [
        [names.resolve_term(term)[0] for term in terms]
        for relation, terms in contacts["contact"]
        if relation == "connects"
    ]
    outline = find_outline(paths, connections)
    sides = outline or find_outline_with_gap(paths, connections)
    if settings["extensions"] and not numbered:
        names.name_by_role(paths, sides)
    if names.groups:
        common += build_group_facts(measured, [group.parts for group in names.groups], may_turn)

    # Pass 2: every constraint that holds.
    contact_predicates = ("contact", "close", "within", "continues")
    facts = [
        *common,
        *(_format_fact(predicate, row) for predicate in contact_predicates for row in contacts[predicate]),
    ]
    if settings["extensions"] or may_turn:
        facts += build_extension_facts(measured, contacts["contact"], may_turn)
    holding = rules.solve(facts, "figures", "constraints", "extensions")["holds"]
    for atom in holding:
        validate_constraint(atom, len(parts), len(names.groups))

    # Pass 3: relevance.
    facts = [*common, *(_format_fact("holds", row) for row in holding)]
    facts += _build_grade_facts(holding, names, tables)
    facts += [f"familiar({len(parts) + index})." for index, group in enumerate(names.groups) if group.shape]
    facts += [*measured.build_tension_facts(), *build_obstruction_facts(measured, settings["boundary_angle"])]
    scores = rules.solve(facts, "figures", "tension", "obstruction", "relevance", "consistency")

    # Pass 4: the few constraints to show.
    shown = _select_shown(scores, common, rules) if settings["extensions"] else None

    part_names = names.part_names
    paths = [path._replace(name=part_names[index]) for index, path in enumerate(paths)]
    return Description(
        name,
        tuple(_describe_parts(normalized_ink, measured, parts, names, settings["material_count"] - 1)),
        tuple(names.groups),
        build_findings(scores, names, shown),
        summarize_parts(paths, sides, has_gap=not outline),
        tuple(outline),
        {(part_names[a], part_names[b]): total / 1000 for a, b, total in sorted(scores["obstruction"])},
        tuple(
            (axis, _convert_coordinate(normalized_ink, axis, coordinate))
            for axis, coordinate in sorted(scores["tension_line"])
        ),
        omitted_count,
        modifiers,
        normalized_ink,
    )


def _select_shown(scores: dict[str, list[list[Any]]], facts: list[str], rules: PerceptionRules) -> list[str]:
    """Return `str()` of the salient constraints' terms, the most important first, at most `max_shown`."""
    dropped = {str(constraint) for constraint, _ in scores["dropped"]}
    kept = [(term, stages[-1]) for term, stages in scores["scored"] if str(term) not in dropped]
    relevance = {str(term): score for term, score in kept}
    salient = rules.solve(
        [*facts, *(_format_fact("kept", term[1:]) for term, _ in kept)], "figures", "salience"
    )
    ranked = sorted((-priority, -relevance[str(term)], str(term)) for term, priority in salient["salient"])
    return list(dict.fromkeys(term for *_, term in ranked))[: rules.settings["max_shown"]]


def _convert_coordinate(normalized_ink: NormalizedInk, axis: str, thousandths: int) -> float:
    point = normalized_ink.to_file_coordinates(np.full(2, thousandths * UNITS_ACROSS / 1000))
    return float(point["xy".index(axis)])


def _format_term(value: Any) -> str:
    if isinstance(value, list):
        if value[0] == "at":
            return f'at({value[1]},"{value[2]}")'
        return f"({','.join(map(_format_term, value))},)"
    return json.dumps(value)


def _format_fact(predicate: str, arguments: list[Any]) -> str:
    return f"{predicate}({','.join(map(_format_term, arguments))})."


def _find_instances(
    known_shapes: Sequence[BeamSearch], tables: GradeCache, may_turn: bool
) -> list[ShapeInstance]:
    """Return the matches of `known_shapes` to proper subsets of the parts, the largest first."""
    instances = [
        ShapeInstance(beam.form, states)
        for beam in known_shapes
        if 1 < len(beam.form.parts) < len(tables.primitives)
        and not (may_turn and any(constraint.is_upright for constraint in beam.form.constraints))
        for states in beam.find_instances(tables)
    ]
    return sorted(instances, key=lambda instance: -len(instance.states))[:MAX_INSTANCES]


def _build_instance_facts(instances: Sequence[ShapeInstance]) -> Iterator[str]:
    for index, (form, states) in enumerate(instances):
        yield f"instance({index},{len(form.constraints)})."
        yield f"in_instance({index},({';'.join(map(str, states // 2))}))."


def _build_grade_facts(holding: list[list[Any]], names: PartNames, tables: GradeCache) -> Iterator[str]:
    """Yield own_grade/2 for each constraint that recognition would grade below 100 on this drawing."""
    identity = states_to_bindings(tables.states[None, ::2])
    rows: dict[Argument, int] = {}
    by_relation = defaultdict(list)
    for name, terms in holding:
        arguments = [names.resolve_term(term)[0] for term in terms]
        for argument in arguments:
            if argument not in rows:
                rows[argument] = identity.rows(tables.figures, argument)[0]
        by_relation[name].append((terms, [rows[argument] for argument in arguments]))
    for name, instances in by_relation.items():
        relation = VOCABULARY[name.removeprefix("not ")]
        grades = relation.grades(tables.figures, np.array([row for _, row in instances]))
        grades = FULL_GRADE - grades if name.startswith("not ") else grades
        for (terms, _), grade in zip(instances, grades, strict=True):
            if grade < FULL_GRADE:
                yield f'own_grade(c("{name}",{_format_term(terms)}),{grade}).'


def _describe_parts(
    normalized_ink: NormalizedInk,
    measured: PartMeasurements,
    parts: Sequence[PerceivedPart],
    names: PartNames,
    min_count: int,
) -> Iterator[DescribedPart]:
    for index, (primitive, _) in enumerate(parts):
        step = -1 if index in names.reversed_parts else 1
        yield DescribedPart(
            names.part_names[index],
            primitive.kind,
            max(min_count, MIN_REPEAT_COUNT) if primitive.members else 0,
            normalized_ink.spans(primitive.fragments),
            primitive._replace(samples=primitive.samples[::step]),
            measured.ideal[index].samples[::step],
        )
