"""A domain as one program for plain clingo."""

from inklogic.core.methods import JOINT, Method
from inklogic.core.solver.client import Program, join_programs
from inklogic.language.compiler import compile_shape_rules
from inklogic.language.domain import DomainLike, load_domain
from inklogic.recognition.interpretation.solution import load_interpretation_rules

_SCORING_BRIDGE = """% `inklogic facts` gives the bindings that were found, and the candidate of each.
#defined bound/2.
matched(Symbol,Cost) :- bound(Symbol,Binding), match(Binding,Cost,_)."""


def compiled_program(domain: DomainLike, method: str = JOINT, shape: str | None = None) -> str:
    """Return the domain's program, which solves a page together with its `facts`, or one shape's rules."""
    loaded = load_domain(domain)
    if shape is not None:
        loaded.check_shape(shape)
        return compile_shape_rules(enumerate(form for form in loaded.forms if form.label == shape))
    shapes = Program(
        "the shapes", f"{compile_shape_rules(enumerate(loaded.joined_forms))}\n{_SCORING_BRIDGE}"
    )
    programs = [shapes, *load_interpretation_rules(loaded, Method(method))]
    return join_programs(
        [
            program._replace(text=f"%%%% {' '.join(program.name.split())}\n\n{program.text}")
            for program in programs
        ]
    )
