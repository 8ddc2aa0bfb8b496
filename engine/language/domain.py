"""A domain: the compiled shapes and context rules of one directory and its imports."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, wraps
from os import PathLike
from pathlib import Path
from typing import Any, cast

from inklogic.core.errors import DomainError, InklogicError
from inklogic.core.solver.client import Program
from inklogic.language import compiler
from inklogic.language.context import Context
from inklogic.language.directories import (
    DomainContents,
    read_contents,
    read_fault_programs,
    resolve_domain_directory,
)
from inklogic.language.expander import expand_shapes
from inklogic.language.forms import Form
from inklogic.language.names import format_suggestion
from inklogic.language.search_plan import SearchPlan, make_search_key, plan_search
from inklogic.language.syntax import Label, Link, Nest, WritingStatement


@dataclass(frozen=True, eq=False)
class Domain:
    directories: tuple[Path, ...]  # its own, then those that it imports
    forms: tuple[Form, ...]
    context: Context
    own_programs: tuple[Program, ...]
    cache: dict[str, Any] = field(default_factory=dict, init=False, repr=False)  # see `cache_per_domain`

    @classmethod
    def from_contents(cls, contents: DomainContents) -> Domain:
        definitions, programs, directories = contents
        forms = expand_shapes(definitions.shapes)
        return cls(
            tuple(directories), tuple(forms), Context.from_definitions(definitions, forms), tuple(programs)
        )

    @property
    def directory(self) -> Path:
        return self.directories[0]

    @property
    def links(self) -> dict[str, Link]:
        return self.context.links

    @property
    def writing(self) -> WritingStatement | None:
        return self.context.writing

    @property
    def wiring(self) -> Label | None:
        return self.context.wiring

    @property
    def nests(self) -> tuple[Nest, ...]:
        return self.context.nests

    def check_shape(self, name: str) -> None:
        """Raise InklogicError unless the domain has a shape called `name`."""
        if name not in self.shape_labels:
            hint = (
                format_suggestion(name, self.shape_labels)
                or f"; it has {', '.join(sorted(self.shape_labels))}"
            )
            raise InklogicError(f"the domain {self.directory.name} has no shape {name!r}{hint}")

    @cached_property
    def shape_labels(self) -> frozenset[str]:
        return frozenset(form.label for form in self.forms)

    @cached_property
    def symbol_labels(self) -> frozenset[str]:
        """All symbol labels, including those declared without a shape."""
        return self.context.labels

    @cached_property
    def bulk_labels(self) -> list[str]:
        """The labels of writing and of wires, where declared."""
        return [statement.label for statement in (self.writing, self.wiring) if statement]

    @cached_property
    def joined_forms(self) -> list[Form]:
        """The forms that are matched by joining neighboring primitives; compiled rules index this list."""
        return [form for form in self.forms if not form.is_loose]

    @cached_property
    def is_rotation_invariant(self) -> bool:
        """Whether every symbol is declared with `any orientation`."""
        return not self.context.bare_labels and all(form.is_rotation_invariant for form in self.forms)

    @cached_property
    def has_dashes(self) -> bool:
        return any(form.dashed for form in self.forms)

    @cached_property
    def plans(self) -> list[SearchPlan]:
        return [plan_search(form) for form in self.joined_forms]

    @cached_property
    def search_representatives(self) -> list[int]:
        """For each joined form, the index of the first form that has the same search and bindings."""
        first: dict[Hashable, int] = {}
        return [
            first.setdefault(key, index)
            for index, key in enumerate(map(make_search_key, self.joined_forms, self.plans))
        ]

    def build_cost_program(self, indices: Iterable[int]) -> Program:
        """Return the cost rules of only these joined forms, since parsing dominates clingo's time."""
        forms = [(index, self.joined_forms[index]) for index in indices]
        return Program(f"the shapes of {self.directory}", compiler.compile_cost_rules(forms))

    @cached_property
    def context_programs(self) -> tuple[Program, ...]:
        compiled = "\n".join(compiler.compile_context_rules(self.context))
        return (Program(f"the links of {self.directory}", compiled), *self.own_programs)

    @cached_property
    def fault_programs(self) -> list[Program]:
        return [program for directory in self.directories for program in read_fault_programs(directory)]


DomainLike = Domain | str | PathLike[str]


def load_domain(domain: DomainLike) -> Domain:
    """Load a bundled domain by name, or a directory. A bare name means the bundled one; else write ./name."""
    if isinstance(domain, Domain):
        return domain
    loaded = Domain.from_contents(read_contents(resolve_domain_directory(domain)))
    if not loaded.symbol_labels:
        raise DomainError(f"{domain}: no .shapes file in this directory defines a shape")
    return loaded


def cache_per_domain[T](build: Callable[[Domain], T]) -> Callable[[Domain], T]:
    """Memoize `build` in the domain that it is given, so that the value lives as long as that domain."""
    key = f"{build.__module__}.{build.__qualname__}"

    @wraps(build)
    def get_cached(domain: Domain) -> T:
        if key not in domain.cache:
            domain.cache[key] = build(domain)
        return cast(T, domain.cache[key])

    return get_cached
