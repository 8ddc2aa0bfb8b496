"""Finds a minimal set of cost terms that keep some ink from having a label."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from inklogic.core.solver.terms import parse_term
from inklogic.language.expander import UNRECOGNIZED
from inklogic.language.forms import COST_SCALE
from inklogic.output.explanation.alternatives import compare_solutions, restrict_shortlist
from inklogic.output.explanation.cost_clauses import CONTEXT, classify_reason, get_cost_clause
from inklogic.output.explanation.cost_terms import find_domain_rule, format_reason
from inklogic.output.explanation.diagnosis import Diagnosis, diagnose_candidate
from inklogic.output.explanation.hard_constraints import soften_constraints
from inklogic.output.explanation.refusal import (
    FORBIDDEN,
    NEVER_PROPOSED,
    OUTSCORED,
    PASSED_OVER,
    Reason,
    Refusal,
)
from inklogic.output.explanation.remark import Remark
from inklogic.recognition.interpretation.assumptions import PROHIBITIVE_COST, assume_label
from inklogic.recognition.interpretation.facts import generate_scene_facts
from inklogic.recognition.interpretation.multishot import SceneSolver
from inklogic.recognition.interpretation.regions import Fact
from inklogic.recognition.interpretation.solution import Solution, select_rules

_UNMATCHED_REASONS = ("never_proposed", "matches_no_rule")
_REQUIRED, _EXCLUDED, _PREFERRED = "asked_is_required", "asked_is_excluded", "asked_wins_ties"
_SWITCHES = f"""
#external {_REQUIRED}. :- {_REQUIRED}, not asked.
#external {_EXCLUDED}. :- {_EXCLUDED}, asked.
#external {_PREFERRED}. #minimize {{ 1@-1 : {_PREFERRED}, not asked }}. #show has(asked) : asked.
#external lifted(Subject,Reason) : cost(Subject,Reason,_).
"""


def _list_true_atoms(switch: str, lifted: Sequence[Reason]) -> list[str]:
    return [switch, *(f"lifted({term})" for reason in lifted for term in reason.terms)]


class WhyNotSolver:
    """Solves the page with `label` available for `ink`, and hard constraints turned into costs."""

    def __init__(
        self, solution: Solution, ink: frozenset[int], label: str, exactly: bool, whole_page: bool = False
    ) -> None:
        self.solution, self.ink, self.label, self.domain = solution, ink, label, solution.scene.domain
        self.assumption = assumption = assume_label(solution.scene, "asked", label, ink, exactly)
        self.scene = scene = (
            assumption.scene
            if whole_page
            else restrict_shortlist(solution, assumption.scene, ink, assumption.candidates)
        )
        self.strokes = scene.fragments.strokes(
            ink.union(*(scene.candidates[index].fragments for index in assumption.candidates))
        )
        penalties = [
            f"cost(symbol({index}),never_proposed,{PROHIBITIVE_COST}) :- chosen({index})."
            for index in assumption.candidates
        ]
        question = Fact(
            "\n".join([*assumption.rules, *penalties * assumption.is_unproposed, _SWITCHES]), self.strokes
        )
        programs, self.sources = soften_constraints(self.domain)
        rules = [programs.get(program.name, program) for program in select_rules(scene)]
        self._diagnoses: dict[tuple[int, frozenset[int]], Diagnosis | None] = {}
        self._solver = SceneSolver(scene, list(generate_scene_facts(scene)), question, rules, verbatim="paid")

    def _solve(self, switch: str, lifted: Sequence[Reason]) -> Solution | None:
        return self._solver.solve(_list_true_atoms(switch, lifted))

    def is_optimal_without(self, lifted: Sequence[Reason]) -> bool:
        """Return whether the label is in an optimal solution when the `lifted` terms cost nothing."""
        return self._solver.holds_in_best_solution(_list_true_atoms(_PREFERRED, lifted), "has", "asked")

    def diagnose(self, candidate: int, ink: frozenset[int] = frozenset()) -> Diagnosis | None:
        """Return the cached result of `diagnose_candidate`."""
        key = candidate, ink | self.scene.candidates[candidate].fragments
        if key not in self._diagnoses:
            self._diagnoses[key] = diagnose_candidate(self.scene, *key)
        return self._diagnoses[key]

    def explain(self) -> tuple[Refusal, int | None]:
        """Return the refusal without its sentences, and the candidate that has the label if forced."""
        fragments, forced = self.scene.fragments, self._solve(_REQUIRED, [])
        refusal = Refusal(
            self.label,
            FORBIDDEN,
            None,
            (),
            fragments.spans(self.ink),
            fragments.page.zones.sketch,
            self.domain.directory,
        )
        if forced is None:
            return replace(refusal, reasons=(Reason("the shared rules allow no such reading", None),)), None
        free = self._solve(_EXCLUDED, [])
        reasons = self._find_minimal_reasons(forced, free) if free else []
        is_forbidden = any(reason.cost is None for reason in reasons)
        cause = FORBIDDEN if is_forbidden else OUTSCORED if reasons else PASSED_OVER
        margin = forced.answer.cost - (free or self.solution).answer.cost
        margin -= PROHIBITIVE_COST * sum(
            amount == PROHIBITIVE_COST for _, _, amount in forced.atoms("paid", 3)
        )
        refusal = replace(
            refusal,
            cause=NEVER_PROPOSED if self.assumption.is_unproposed else cause,
            alternative=compare_solutions(self.solution, forced, self.ink, margin),
            reasons=tuple(reasons),
        )
        return refusal, next((index for index in self.assumption.candidates if index in forced.inks), None)

    def _find_minimal_reasons(self, forced: Solution, free: Solution) -> list[Reason]:
        """Lift the largest cost differences until the label is optimal, then restore those not needed."""
        lifted: list[Reason] = []
        while (gap := forced.answer.cost - free.answer.cost) > 0:
            count = len(lifted)
            for amount, reason in self._rank_cost_differences(forced, free):
                if gap > 0:
                    lifted, gap = [*lifted, reason], gap - amount
            if len(lifted) == count or self.is_optimal_without(lifted):
                break
            forced, free = (
                self._solve(_REQUIRED, lifted) or forced,
                self._solve(_EXCLUDED, lifted) or free,
            )
        for reason in reversed(lifted.copy()):
            rest = [other for other in lifted if other is not reason]
            if rest and reason.cost is not None and self.is_optimal_without(rest):
                lifted = rest
        return lifted

    def _rank_cost_differences(self, forced: Solution, free: Solution) -> list[tuple[int, Reason]]:
        """Return the terms that cost more in `forced`, largest first. Ink terms are summed by cause."""
        amounts: dict[str, int] = defaultdict(int)
        terms: dict[str, list[str]] = defaultdict(list)
        parsed = {}
        forced_atoms, free_atoms = set(forced.answer.verbatim), set(free.answer.verbatim)
        for atom in sorted(forced_atoms ^ free_atoms):
            _, subject, reason, amount = parse_term(atom)
            if (change := amount if atom in forced_atoms else -amount) > 0 or (
                atom in free_atoms and amount > 0
            ):
                is_ink = isinstance(subject, list) and subject[:1] in (["fragment"], ["stroke"], ["word"])
                key = str([subject[0], format_reason(reason, self.domain)] if is_ink else [subject, reason])
                key = str([subject, _UNMATCHED_REASONS]) if reason in _UNMATCHED_REASONS else key
                term = atom[len("paid(") : atom.rindex(",")]
                if change > 0:
                    terms[key].append(term)
                    parsed[key] = subject, reason
                if change > 0 or any(other.startswith(f"paid({term},") for other in forced_atoms):
                    amounts[key] += change
        ranked = sorted((key for key in parsed if amounts[key] > 0), key=lambda key: -amounts[key])
        return [(amounts[key], self._build_reason(*parsed[key], amounts[key], terms[key])) for key in ranked]

    def _build_reason(self, subject: Any, reason: Any, amount: int, terms: list[str]) -> Reason:
        source, name = find_domain_rule(reason, self.domain), format_reason(reason, self.domain)
        text = f"the rule '{name}' counts against it" if source else get_cost_clause(reason) or name
        kind, rule_name = (CONTEXT, name) if source else (classify_reason(reason), None)
        location: tuple[str | None, int | None] = source[:2] if source else (None, None)
        is_side_effect = reason == "unrecognised_ink" and self.label != UNRECOGNIZED
        match subject:
            case ["rule", int(index)] if reason == "forbidden":
                rule_name, location = " ".join(self.sources[index].text.split()), self.sources[index][:2]
                text = f"the rule '{rule_name}' forbids it"
            case ["correction", _]:
                text = "a correction of this page says otherwise"
            case ["symbol", int(index)] if index in self.assumption.candidates:
                if reason in (*_UNMATCHED_REASONS, "shape_mismatch"):
                    violation = self._find_violation(index)
                    text, location = violation.text, (violation.file, violation.line)
            case ["symbol", int(index)] if index in self.solution.inks:
                symbol_id = self.solution.symbol_id_by_fragment[min(self.solution.inks[index])]
                if self.solution.inks[index].isdisjoint(self.ink):
                    text, kind, is_side_effect = f"for {symbol_id}, {text}", CONTEXT, True
            case ["symbol", int(index)] if index in self.scene.shortlist:
                text = f"for the {self.scene.candidates[index].label} that would come with it, {text}"
                kind, is_side_effect = CONTEXT, True
        cost = None if amount >= PROHIBITIVE_COST / 2 else amount / COST_SCALE
        return Reason(text, cost, *location, tuple(terms), kind, rule_name, is_side_effect)

    def _find_violation(self, candidate: int) -> Remark:
        """Return the clause that best says why `candidate` has no match, or a costly one."""
        if (diagnosis := self.diagnose(candidate)) is None:
            return Remark("it has no shape to match")
        if violations := diagnosis.list_violations():
            return violations[0]
        fragments, source = self.scene.fragments, diagnosis.form.source
        if self.scene.candidates[candidate].match:
            text = "the form that it matches has a cost of its own"
        elif not fragments.is_drawing[fragments.strokes(self.ink)].all():
            text = "this ink was taken for handwriting or a scribble, so no shape was looked for in it"
        else:
            text = "its rule fits, but the search for matches did not try these parts together"
        return Remark(text, file=source.file, line=source.line)
