"""Converts the scored constraints of an answer set into findings."""

from collections import defaultdict
from collections.abc import Container
from typing import Any

from inklogic.core.errors import DomainError
from inklogic.geometry.relations.figures import COMPASS
from inklogic.geometry.relations.vocabulary import VOCABULARY, ZONES
from inklogic.language.forms import OPPOSITE_POINT, Argument
from inklogic.matching.perception.elements import Finding, ScoreStep
from inklogic.matching.perception.naming import PartNames
from inklogic.matching.perception.settings import OVERRIDE_FILE

# Contact relations sort first, and all zone relations together.
_ORDER = {name: n for n, name in enumerate(sorted(VOCABULARY, key=lambda name: not VOCABULARY[name].touch))}
_ORDER |= {f"at-{zone}": _ORDER["at-center"] for zone in ZONES}
_STAGES = ("default", "obstruction", "a tension line", "grouping", "the number of parts")
_POINTS = ("center", "middle", *OPPOSITE_POINT, *COMPASS)


def validate_constraint(atom: list[Any], part_count: int, group_count: int) -> None:
    """Raise `DomainError` unless the arguments of this holds/2, which a domain may derive, are valid."""

    def is_argument(term: Any) -> bool:
        match term:
            case ["at", int(part), str(point)]:
                return part in range(part_count) and point in _POINTS
        return term in range(part_count + group_count)

    match atom:
        case [str(name), list(terms)] if relation := VOCABULARY.get(name.removeprefix("not ")):
            if len(terms) == len(relation.arguments) and all(map(is_argument, terms)):
                return
    raise DomainError(f"{OVERRIDE_FILE}: holds/2 must be a constraint on the drawing's parts, not {atom}")


def build_findings(
    atoms: dict[str, list[list[Any]]], names: PartNames, shown: Container[str] | None
) -> tuple[Finding, ...]:
    """Return a finding for each scored/2 in `atoms`, sorted by relation and then by parts.

    `shown` has `str()` of the terms of the constraints to show; None shows all that are kept.
    """
    drop_reasons = {
        str(constraint): str(reason).replace("_", " ")
        for constraint, reason in sorted(atoms["dropped"], key=lambda row: str(row[1]), reverse=True)
    }
    obstructers = defaultdict(list)
    for a, b, part in sorted(atoms["obstructer"]):
        obstructers[frozenset((a, b))].append(names.part_names[part])
    findings = []
    for constraint, scores in atoms["scored"]:
        _, name, terms = constraint
        resolved, words = zip(*map(names.resolve_term, terms), strict=True)
        arguments = tuple(
            Argument(parts, point and names.orient_point(parts[0], point)) for parts, point in resolved
        )
        between = obstructers[frozenset(argument.parts[0] for argument in arguments)]
        steps = []
        for cause, previous, score in zip(_STAGES, [None, *scores], scores, strict=False):
            if score != previous:
                if cause == "obstruction" and between:
                    cause += f" by {', '.join(between[:-1])}{' and ' * (len(between) > 1)}{between[-1]}"
                steps.append(ScoreStep(cause, score / 1000))
        text = " ".join([name, *words])
        reason = drop_reasons.get(str(constraint))
        is_shown = not reason and (shown is None or str(constraint) in shown)
        findings.append(Finding(name, arguments, text, tuple(steps), reason, is_shown))
    return tuple(sorted(findings, key=_get_sort_key))


def _get_sort_key(finding: Finding) -> tuple[int, list[tuple[int, ...]], str]:
    return _ORDER[finding.name.removeprefix("not ")], [parts for parts, _ in finding.arguments], finding.text
