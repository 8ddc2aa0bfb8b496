"""A seeded sample of why-not questions, and the check that an answer's reasons are minimal."""

from itertools import combinations

import numpy as np

from inklogic.output.explanation.why_not_solver import WhyNotSolver


def sample_questions(diagrams, count, seed=0):
    """Yield a diagram, the id of one of its symbols, and a label that the symbol does not have."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        diagram = diagrams[rng.integers(len(diagrams))]
        domain, symbol = diagram.solution.scene.domain, diagram.symbols[rng.integers(len(diagram.symbols))]
        labels = sorted({*domain.symbol_labels, *domain.bulk_labels, "unrecognised"} - {symbol.label})
        yield diagram, symbol.id, labels[rng.integers(len(labels))]


def has_minimal_reasons(diagram, symbol_id, refusal):
    """Return whether lifting all the reasons, and no fewer, makes the label optimal among all candidates."""
    solution, solved = diagram.get_solved_symbol(symbol_id)
    solver, reasons = (
        WhyNotSolver(solution, solved.fragments, refusal.label, exactly=False, whole_page=True),
        refusal.reasons,
    )
    fewer = combinations(reasons, len(reasons) - 1) if reasons else ()
    return solver.is_optimal_without(reasons) and not any(map(solver.is_optimal_without, fewer))
