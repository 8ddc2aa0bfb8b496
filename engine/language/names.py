"""A form's scope: adds parts, points and groups by name, and resolves references to them."""

from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches

from inklogic.geometry.primitives.primitive import has_ends
from inklogic.geometry.relations.figures import COMPASS
from inklogic.language.forms import OPPOSITE_POINT, Argument, Constraint, Form, Part
from inklogic.language.syntax import Alias, GroupStatement, Reference, Source

MAX_PARTS = 40
MAX_LISTED_NAMES = 8


def format_suggestion(name: str, known: Iterable[str]) -> str:
    """Return "; did you mean 'x'?" for the closest of `known`, or an empty string."""
    return "".join(f"; did you mean {close!r}?" for close in get_close_matches(name, list(known), n=1))


def make_unknown_name_error(noun: str, name: str, known: Iterable[str], source: Source) -> Exception:
    names = sorted(known)
    choices = (
        "the choices are " + ", ".join(names[:MAX_LISTED_NAMES]) + ", ..." * (len(names) > MAX_LISTED_NAMES)
    )
    return source.error(
        f"unknown {noun} {name!r}",
        format_suggestion(name, names)[2:] or (choices if names else "define it first"),
    )


def is_absent(form: Form, reference: Reference) -> bool:
    """Return whether `reference` is, or is within, an optional part that `form` omits."""
    return any(".".join(reference[:count]) in form.absent for count in range(1, len(reference) + 1))


def resolve_reference(form: Form, reference: Reference, source: Source) -> Argument:
    path = ".".join(reference)
    if path not in form.scope:
        raise make_unknown_name_error("part or point", path, form.scope, source)
    return form.scope[path]


def _extend_scope(form: Form, names: dict[str, Argument], source: Source, *parts: Part) -> Form:
    for name in names:
        if name in form.scope:
            raise source.error(
                f"{name!r} is already a name in {form.label!r}", "give one of them another name"
            )
    if len(form.parts) + len(parts) > MAX_PARTS:
        raise source.error(f"a shape may have at most {MAX_PARTS} primitives")
    return replace(form, scope=form.scope | names, parts=form.parts + parts)


def add_part(form: Form, part: Part, source: Source) -> Form:
    whole = Argument((len(form.parts),))
    points = ("center", *((*OPPOSITE_POINT, "middle") if has_ends(part.kind) else COMPASS))
    names = {part.name: whole} | {f"{part.name}.{point}": whole._replace(point=point) for point in points}
    return _extend_scope(form, names, source, part)


def add_subshape(form: Form, name: str, inner: Form, source: Source) -> Form:
    def offset_argument(argument: Argument) -> Argument:
        return Argument(tuple(part + len(form.parts) for part in argument.parts), argument.point)

    def qualify_text(constraint: Constraint) -> str:
        words = constraint.text.split()
        prefix_length = len(words) - len(constraint.arguments)
        return " ".join([*words[:prefix_length], *(f"{name}.{word}" for word in words[prefix_length:])])

    names = {name: offset_argument(Argument(tuple(range(len(inner.parts)))))}
    names |= {f"{name}.{path}": offset_argument(argument) for path, argument in inner.scope.items()}
    constraints = [
        replace(
            constraint,
            arguments=tuple(map(offset_argument, constraint.arguments)),
            text=qualify_text(constraint),
        )
        for constraint in inner.constraints
    ]
    parts = (part._replace(name=f"{name}.{part.name}") for part in inner.parts)
    return replace(
        _extend_scope(form, names, source, *parts),
        names=form.names + inner.names,
        cost=form.cost + inner.cost,
        dependencies=form.dependencies | inner.dependencies,
        absent=form.absent | {f"{name}.{path}" for path in inner.absent},
        constraints=(*form.constraints, *constraints),
    )


def add_alias(form: Form, alias: Alias) -> Form:
    if is_absent(form, alias.reference):
        return replace(form, absent=form.absent | {alias.name})
    argument = resolve_reference(form, alias.reference, alias.source)
    if argument.point is None and not (alias.is_port and len(argument.parts) == 1):
        raise alias.source.error(
            f"{'.'.join(alias.reference)!r} is not a point", "add .start, .end or .center"
        )
    form = _extend_scope(form, {alias.name: argument}, alias.source)
    return replace(form, ports=form.ports | {alias.name: argument}) if alias.is_port else form


def add_group(form: Form, group: GroupStatement) -> Form:
    members = [
        resolve_reference(form, reference, group.source)
        for reference in group.references
        if not is_absent(form, reference)
    ]
    if not members:
        return replace(form, absent=form.absent | {group.name})
    if any(member.point for member in members):
        raise group.source.error("a group holds parts and groups, not points")
    parts = sorted({part for member in members for part in member.parts})
    return _extend_scope(form, {group.name: Argument(tuple(parts))}, group.source)
