"""Resolves names, inheritance and sub-shapes, expanding each shape into its flat forms."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from inklogic.core.printable import counted
from inklogic.geometry.primitives.primitive import KINDS
from inklogic.geometry.relations.vocabulary import (
    ANYTHING,
    END,
    FIGURE,
    FIT_OF_KIND,
    GROUP,
    POINT,
    PRIMITIVE,
    VOCABULARY,
)
from inklogic.language.english import add_article
from inklogic.language.forms import Constraint, Form, Part
from inklogic.language.mirror import mirror_form
from inklogic.language.names import (
    add_alias,
    add_group,
    add_part,
    add_subshape,
    format_suggestion,
    is_absent,
    make_unknown_name_error,
    resolve_reference,
)
from inklogic.language.syntax import (
    ANY_ORIENTATION,
    LOOSELY,
    MIRRORED,
    Alias,
    Clause,
    Example,
    GroupStatement,
    Repeat,
    Shape,
    Source,
    Statement,
    Subshape,
    Tolerance,
)

MAX_FORMS = 64
MAX_NESTING_DEPTH = 20
ANY_NODE = "node"
UNRECOGNIZED = "unrecognised"
OPTIONAL = "optional"
ABSENCE_COST = 0.3


def expand_shapes(shapes: Sequence[Shape]) -> list[Form]:
    """Return the forms of all symbols. A `part` is validated, but appears only inside other forms."""
    expander = Expander(shapes)
    expanded = [(shape, expander.forms(shape.name, shape.source)) for shape in shapes]
    return [form for shape, forms in expanded if shape.is_symbol for form in forms]


class Expander:
    def __init__(self, shapes: Sequence[Shape]) -> None:
        self.shapes: dict[str, Shape] = {}
        self.constraints = set(VOCABULARY)
        self._expanded: dict[str, list[Form]] = {}
        self._depths: dict[str, int] = {}  # levels of nesting below each shape
        self._stack: list[str] = []
        for shape in shapes:
            self.add(shape)

    def add(self, shape: Shape) -> None:
        name, source = shape.name, shape.source
        if name in self.shapes:
            raise source.error(
                f"{name!r} is already defined at {self.shapes[name].source}",
                "rename one, or make them two forms of one shape",
            )
        if name in (ANY_NODE, UNRECOGNIZED):
            raise source.error(f"{name!r} is a reserved word", "give the shape another name")
        if name in KINDS and not shape.is_quoted:
            raise source.error(f"{name!r} is a kind of part", "as a name it needs double quotes")
        self.shapes[name] = shape
        if not shape.is_quoted:
            self.constraints.discard(name)  # so that adding a constraint to the vocabulary breaks no domain

    def forms(self, name: str, used_at: Source) -> list[Form]:
        """Return the forms of the shape `name`; errors are reported at `used_at`."""
        if name not in self.shapes:
            raise make_unknown_name_error("shape", name, self.shapes, used_at)
        if name in self._stack:
            raise used_at.error(
                "a shape cannot be made of itself: " + " -> ".join([*self._stack, name]),
                f"use something other than {name!r} here",
            )
        if len(self._stack) + self._depths.setdefault(name, 0) > MAX_NESTING_DEPTH:
            raise used_at.error(f"shapes are nested more than {MAX_NESTING_DEPTH} deep")
        if name not in self._expanded:
            self._stack.append(name)
            self._expanded[name] = self._expand(self.shapes[name])
            self._stack.pop()
        if self._stack:
            self._depths[self._stack[-1]] = max(self._depths[self._stack[-1]], self._depths[name] + 1)
        return self._expanded[name]

    def _expand(self, shape: Shape) -> list[Form]:
        bases = [
            replace(
                base,
                label=shape.name,
                source=shape.source,
                ancestors=base.ancestors
                + (base.label,) * bool(shape.parent and self.shapes[shape.parent].is_symbol),
                dependencies=base.dependencies | {shape.name},
                examples=(),
                is_loose=base.is_loose or LOOSELY in shape.modifiers,
                is_rotation_invariant=ANY_ORIENTATION in shape.modifiers,
                is_mirror_image=False,
            )
            for base in (self.forms(shape.parent, shape.source) if shape.parent else [Form("", shape.source)])
        ]
        forms = [] if shape.alternatives else self._apply_statements(bases, shape.statements)
        for choice in shape.alternatives:
            chosen = [
                replace(
                    base, source=choice.source, names=(*base.names, choice.name), cost=base.cost + choice.cost
                )
                for base in bases
            ]
            forms += self._apply_statements(chosen, shape.statements + choice.statements)
            _check_form_count(len(forms), shape.source)
        if MIRRORED in shape.modifiers:
            forms += [mirror_form(form) for form in forms]
        _check_form_count(len(forms), shape.source)
        for form in forms:
            _check_form(form)
        return forms

    def _apply_statements(self, forms: list[Form], statements: Sequence[Statement]) -> list[Form]:
        """Apply parts, then points and groups, then constraints, so that statement order does not matter."""
        clauses = []
        for statement in statements:
            match statement:
                case Clause() if statement.word in self.constraints:
                    clauses.append(statement)
                case Clause(word=word) | Subshape(shape=word) if word == OPTIONAL and word not in self.shapes:
                    forms = self._add_optional_parts(forms, statement)
                case Clause():
                    forms = self._declare_parts(forms, statement)
                case Subshape():
                    forms = self._include_subshape(forms, statement)
                case Repeat(source, min_count, kind, name):
                    forms = [add_part(form, Part(name, kind, min_count), source) for form in forms]
        for statement in statements:
            match statement:
                case Alias():
                    forms = [add_alias(form, statement) for form in forms]
                case GroupStatement():
                    forms = [add_group(form, statement) for form in forms]
                case Tolerance():
                    forms = [replace(form, stated_tolerance=statement.value) for form in forms]
                case Example():
                    forms = [replace(form, examples=(*form.examples, statement)) for form in forms]
        return [_add_constraints(form, clauses) for form in forms]

    def _add_optional_parts(self, forms: list[Form], statement: Clause | Subshape) -> list[Form]:
        """Return each form with and without each optional part."""
        source, names, cost = statement.source, statement.references, ABSENCE_COST
        if isinstance(statement, Clause):
            if len(names) < 2 or statement.negated or statement.required:
                raise source.error(f"{OPTIONAL!r} needs a kind and a name", "write it as 'optional line bar'")
            cost = cost if statement.relevance is None else statement.relevance
        for name in names[isinstance(statement, Clause) :]:
            if isinstance(statement, Clause):
                present = self._declare_parts(
                    forms, Clause(source, False, ".".join(names[0]), (name,), None, False)
                )
            else:
                present = self._include_subshape(
                    forms, Subshape(source, statement.form[0], statement.form[1:], (name,))
                )
            forms = present + [
                replace(
                    form,
                    names=(*form.names, f"without {name[0]}"),
                    cost=form.cost + cost,
                    absent=form.absent | {name[0]},
                )
                for form in forms
            ]
            _check_form_count(len(forms), source)
        return forms

    def _declare_parts(self, forms: list[Form], clause: Clause) -> list[Form]:
        kind, source = clause.word, clause.source
        if kind not in KINDS and kind not in self.shapes:
            raise make_unknown_name_error(
                "constraint or shape", kind, [*VOCABULARY, *KINDS, *self.shapes, "optional", "not"], source
            )
        if clause.negated or clause.required or clause.relevance is not None:
            raise source.error(
                f"{kind!r} declares parts, so only their names may follow it", "put weights on constraints"
            )
        if kind not in KINDS:
            return self._include_subshape(forms, Subshape(source, kind, (), clause.references))
        for name in _get_declared_names(clause):
            fit = (
                [replace(clause, word=FIT_OF_KIND[kind], references=((name,),))]
                if kind in FIT_OF_KIND
                else []
            )
            forms = [_add_constraints(add_part(form, Part(name, kind), source), fit) for form in forms]
        return forms

    def _include_subshape(self, forms: list[Form], use: Subshape) -> list[Form]:
        inner = self.forms(use.shape, use.source)
        if use.form:
            known = [" ".join(form.names) for form in inner]
            inner = [replace(form, names=()) for form in inner if form.names == use.form]
            if not inner:
                raise make_unknown_name_error(
                    f"form of {use.shape!r}:", " ".join(use.form), known, use.source
                )
        for name in _get_declared_names(use):
            _check_form_count(len(forms) * len(inner), use.source)
            forms = [
                add_subshape(form, name, inner_form, use.source) for form in forms for inner_form in inner
            ]
        return forms


def _get_declared_names(declaration: Clause | Subshape) -> list[str]:
    if max(map(len, declaration.references)) > 1:
        raise declaration.source.error("the name of a new part cannot have a dot in it")
    return [name for (name,) in declaration.references]


def _check_form_count(form_count: int, source: Source) -> None:
    if form_count > MAX_FORMS:
        raise source.error(f"a shape may have at most {MAX_FORMS} forms, counting those of its sub-shapes")


def _check_form(form: Form) -> None:
    if not form.parts:
        raise form.source.error(f"{form.label!r} has no parts", "declare one, as in 'line a'")
    if form.examples and not form.is_loose:
        raise form.examples[0].source.error(
            f"only a shape that is matched '{LOOSELY}' can have an example",
            f"add ', {LOOSELY}' to its heading",
        )
    for constraint in form.constraints if form.is_rotation_invariant else ():
        if constraint.is_upright:
            raise constraint.source.error(
                f"{constraint.text!r} depends on which way is up, but {form.label!r} has '{ANY_ORIENTATION}'",
                "relate the parts to each other, as 'parallel' and 'leftward' do",
            )


def _add_constraints(form: Form, clauses: Iterable[Clause]) -> Form:
    """Return `form` with the clauses added. A repeated constraint replaces the earlier one and its weight."""
    constraints = {constraint.key: constraint for constraint in form.constraints}
    applicable = (
        clause for clause in clauses if not any(is_absent(form, reference) for reference in clause.references)
    )
    for resolved in (_resolve_constraint(form, clause) for clause in applicable):
        constraints.pop(resolved.key, None)
        constraints[resolved.key] = resolved
    return replace(form, constraints=tuple(constraints.values()))


def _resolve_constraint(form: Form, clause: Clause) -> Constraint:
    relation = VOCABULARY[clause.word]
    if len(clause.references) != len(relation.arguments):
        keyword_hint = format_suggestion(clause.references[-1][0], ["required"])[2:]
        raise clause.source.error(
            f"{clause.word!r} takes {counted(len(relation.arguments), 'argument')}",
            keyword_hint or f"give it {', then '.join(map(add_article, relation.arguments))}",
        )
    arguments = tuple(resolve_reference(form, reference, clause.source) for reference in clause.references)
    paths = [".".join(reference) for reference in clause.references]
    for kind, argument, path in zip(relation.arguments, arguments, paths, strict=True):
        is_valid = {
            END: argument.point in ("start", "end"),
            POINT: argument.point is not None,
            PRIMITIVE: argument.point is None and len(argument.parts) == 1,
            GROUP: len(argument.parts) > 1,
            FIGURE: argument.point is None,
            ANYTHING: True,
        }
        if not is_valid[kind]:
            owner = path.rpartition(".")[0] if argument.point else path
            fixes = {
                END: f"{owner}.start or {owner}.end",
                POINT: f"a point of it, such as {owner}.center",
                GROUP: "a 'group' of parts",
            }
            suggestion = "use " + fixes.get(kind, owner if argument.point else "one part of it")
            raise clause.source.error(
                f"{clause.word!r} needs {add_article(kind)}, which {path!r} is not", suggestion
            )
    text = " ".join(["not"] * clause.negated + [clause.word, *paths])
    relevance = relation.relevance if clause.relevance is None else clause.relevance
    return Constraint(clause.source, clause.word, arguments, text, relevance, clause.required, clause.negated)
