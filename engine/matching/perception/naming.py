"""Names a drawing's parts and groups, and resolves the solver's terms to those names."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from inklogic.core.arrays import Ints
from inklogic.language.forms import OPPOSITE_POINT, Argument, Form
from inklogic.matching.perception.elements import DescribedGroup
from inklogic.matching.perception.parts import PerceivedPart
from inklogic.matching.perception.roles import choose_role, make_unique_names
from inklogic.matching.perception.summary import PartPath

MAX_PREFIX_LENGTH = 24
KIND_PREFIXES = {"line": "l", "ellipse": "o", "arc": "a", "curve": "c", "dot": "d", "repeat": "r"}


class ShapeInstance(NamedTuple):
    """A known shape among the parts of a drawing."""

    form: Form
    states: Ints


class PartNames:
    def __init__(
        self, parts: Sequence[PerceivedPart], grouped: list[list[Any]], instances: Sequence[ShapeInstance]
    ) -> None:
        """Number the parts and groups. Those of a known shape get its own names."""
        members_by_group = defaultdict(list)
        for (principle, key), part in grouped:
            members_by_group[principle, str(key)].append(part)
        self.reversed_parts: set[int] = set()  # a known shape decides which end of its parts is the start
        self.part_names: dict[int, str] = {}
        self.groups: list[DescribedGroup] = []
        counts: Counter[str] = Counter()
        ranked = sorted(members_by_group.items(), key=lambda item: (-len(item[1]), min(item[1])))
        for (principle, key), members in ranked:
            instance = instances[int(key)] if principle == "familiarity" else None
            prefix = _make_prefix(instance.form.label) if instance else "g"
            counts[prefix] += 1
            name = f"{prefix}{counts[prefix]}"
            parent = next((group.name for group in reversed(self.groups) if members[0] in group.parts), None)
            shape = instance.form if instance else None
            self.groups.append(DescribedGroup(name, principle, tuple(sorted(members)), parent, shape))
            if instance:
                for part, state in zip(instance.form.parts, instance.states.tolist(), strict=True):
                    self.part_names[state // 2] = f"{name}.{part.name}"
                    self.reversed_parts |= {state // 2} if state % 2 else set()
        unnamed = [index for index in range(len(parts)) if index not in self.part_names]
        for number, index in enumerate(unnamed, 1):
            self.part_names[index] = f"{KIND_PREFIXES[parts[index].kind]}{number}"

    def name_by_role(self, paths: Sequence[PartPath], outline: Sequence[int]) -> None:
        """Replace the numbered names of parts and groups by names of their roles."""
        unnamed = [index for index, name in self.part_names.items() if "." not in name]
        roles = {index: choose_role(index, paths, outline) for index in sorted(unnamed)}
        centers = {index: paths[index].center for index in roles}
        for key, group in enumerate(self.groups, len(paths)):
            if not group.shape:
                is_outline = set(group.parts) == set(outline)
                roles[key] = (
                    "whole" if len(group.parts) == len(paths) else "frame" if is_outline else "cluster"
                )
                centers[key] = np.mean([paths[part].center for part in group.parts], axis=0)
        names = make_unique_names(roles, centers, np.concatenate([path.points for path in paths]))
        self.part_names |= {index: names[index] for index in unnamed}
        renamed = {
            group.name: names.get(key, group.name) for key, group in enumerate(self.groups, len(paths))
        }
        self.groups = [
            replace(group, name=renamed[group.name], parent=group.parent and renamed[group.parent])
            for group in self.groups
        ]

    def resolve_term(self, term: Any) -> tuple[Argument, str]:
        """Return the argument in the direction of the measured part, and its text in the description."""
        if isinstance(term, list):
            _, part, point = term
            return Argument((part,), point), f"{self.part_names[part]}.{self.orient_point(part, point)}"
        if term in self.part_names:
            return Argument((term,)), self.part_names[term]
        group = self.groups[term - len(self.part_names)]
        return Argument(group.parts), group.name

    def orient_point(self, part: int, point: str) -> str:
        return OPPOSITE_POINT.get(point, point) if part in self.reversed_parts else point


def has_numbered_names(form: Form) -> bool:
    """Return whether `form` was taught with parts numbered by kind, such as l1 and o2."""
    pattern = f"[{''.join(KIND_PREFIXES.values())}][0-9]+|g[0-9]+"
    return any(re.fullmatch(pattern, name) for name in form.scope)


def _make_prefix(label: str) -> str:
    return (re.sub(r"^[\W\d_]+|\W+", "", label.replace(" ", "_"))[:MAX_PREFIX_LENGTH] or "shape") + "_"
