"""Solves one scene many times under different external atoms, and grounds it only once."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property

from inklogic.core.solver.client import AnswerSet, MultishotSolver, Program
from inklogic.recognition.interpretation.evidence_facts import generate_global_facts
from inklogic.recognition.interpretation.regions import Fact, partition_facts
from inklogic.recognition.interpretation.scene import Scene
from inklogic.recognition.interpretation.solution import MAX_TRACED_PROOF_FACT_COUNT, Solution, solve_facts


class SceneSolver:
    """`question` declares the external atoms. They affect only its region, so the others are solved once."""

    def __init__(
        self, scene: Scene, facts: Sequence[Fact], question: Fact, rules: Sequence[Program], verbatim: str
    ) -> None:
        self._scene, self._question, self._rules, self._verbatim = scene, question, rules, verbatim
        regions = partition_facts([*facts, question], scene.fragments.page.zone)
        texts = next(region for region in regions if question.text in region)
        inside = set(texts)
        self._facts = [fact for fact in facts if fact.text in inside]
        self._other_facts = [fact for fact in facts if not fact.strokes or fact.text not in inside]
        self._has_other_regions = len(regions) > 1
        self._solver = MultishotSolver([Program.from_facts([*generate_global_facts(scene), *texts]), *rules])

    def holds_in_best_solution(self, true_atoms: Collection[str], predicate: str, argument: str) -> bool:
        """Return whether the best solution has the shown atom `predicate(argument)`."""
        answer = self._solve_region(true_atoms, only_atom=f"{predicate}({argument})")
        return answer is not None and [argument] in answer.atoms[predicate]

    def solve(self, true_atoms: Collection[str]) -> Solution | None:
        """Return the best solution of the whole page. The verbatim atoms are the question's region's."""
        if (answer := self._solve_region(true_atoms)) is None:
            return None
        if not self._has_other_regions:
            return Solution(self._scene, answer)
        if (rest := self._other_solution) is None:
            return None
        atoms = defaultdict(list, {name: list(rows) for name, rows in rest.answer.atoms.items()})
        for name, rows in answer.atoms.items():
            atoms[name] += rows
        is_proven = answer.is_proven and rest.answer.is_proven
        return Solution(
            self._scene, AnswerSet(atoms, answer.cost + rest.answer.cost, is_proven, answer.verbatim)
        )

    @cached_property
    def _other_solution(self) -> Solution | None:
        return solve_facts(self._scene, self._other_facts, self._rules)

    def _solve_region(self, true_atoms: Collection[str], only_atom: str | None = None) -> AnswerSet | None:
        if len(self._facts) <= MAX_TRACED_PROOF_FACT_COUNT:
            return self._solver.solve(true_atoms, self._verbatim, only_atom)
        # A large region needs the strategies of `solve_facts`.
        assumptions = Fact(" ".join(f"{atom}." for atom in true_atoms), self._question.strokes)
        solution = solve_facts(
            self._scene, [*self._facts, self._question, assumptions], self._rules, self._verbatim
        )
        return solution.answer if solution else None
