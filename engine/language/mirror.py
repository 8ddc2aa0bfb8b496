"""Reflects forms horizontally, exchanging left and right."""

import re
from dataclasses import replace

from inklogic.language.forms import OPPOSITE_POINT, Argument, Constraint, Form

_MIRRORED_WORDS = {"left": "right", "right": "left", "pos": "neg", "neg": "pos"}
_REVERSED_RELATIONS = ("right-centered", "further-left")


def _mirror_name(name: str) -> str:
    return re.sub(r"\b(left|right|pos|neg)\b", lambda match: _MIRRORED_WORDS[match[0]], name)


def _mirror_argument(argument: Argument) -> Argument:
    return argument._replace(point=argument.point and _mirror_name(argument.point))


def mirror_constraint(constraint: Constraint) -> Constraint:
    name, arguments = constraint.name, tuple(map(_mirror_argument, constraint.arguments))
    if name in _REVERSED_RELATIONS:
        arguments = arguments[::-1]
    elif name == "leftward":
        arguments = arguments[0], arguments[1]._replace(point=OPPOSITE_POINT[str(arguments[1].point)])
    else:
        name = _mirror_name(name)
    changed = (name, arguments) != (constraint.name, constraint.arguments)
    return replace(constraint, name=name, arguments=arguments, text="mirrored " * changed + constraint.text)


def mirror_form(form: Form) -> Form:
    return replace(
        form,
        names=(*form.names, "mirrored"),
        constraints=tuple(map(mirror_constraint, form.constraints)),
        ports={name: _mirror_argument(argument) for name, argument in form.ports.items()},
        is_mirror_image=True,
    )
