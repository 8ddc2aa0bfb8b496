"""An answer as a tree of remarks: its sentences, then its details."""

from dataclasses import replace

from inklogic.core.printable import counted
from inklogic.core.selection import describe_ink
from inklogic.core.sketch import Sketch
from inklogic.output.explanation.diagnosis import MIN_NOTABLE_COST
from inklogic.output.explanation.explanation import Explanation
from inklogic.output.explanation.nets import NetExplanation
from inklogic.output.explanation.refusal import Refusal
from inklogic.output.explanation.remark import Remark
from inklogic.output.explanation.rule import MatchedRule, MeasuredConstraint
from inklogic.output.explanation.wording import add_locations


def outline(answer: Explanation | Refusal | NetExplanation) -> tuple[Remark, ...]:
    """Return the sentences of `answer`, then one remark whose children are what `--full` adds."""
    if isinstance(answer, NetExplanation):
        return answer.sentences
    if isinstance(answer, Refusal):
        return (*answer.sentences, Remark("Details", answer.ink, children=tuple(answer.list_details())))
    details = add_locations(_list_details(answer), answer.directory)
    return (*answer.sentences, Remark("Details", symbols=(answer.symbol.id,), children=details))


def _list_details(answer: Explanation) -> list[Remark]:
    ids = (answer.symbol.id,)
    details = [_outline_rule(answer.rule, answer.sketch, ids)] if answer.rule else []
    evidence = tuple(Remark(line, symbols=ids) for line in answer.list_evidence())
    costs = tuple(Remark(f"{amount:.2f} {reason}", symbols=ids) for reason, amount in answer.costs)
    runner_up, *side_effects = answer.describe_runner_up()
    runner_up_ink = (
        tuple(span for _, ink in answer.runner_up.symbols for span in ink) if answer.runner_up else ()
    )
    return [
        *details,
        Remark("Evidence", symbols=ids, children=evidence),
        Remark(
            f"It costs the page {sum(amount for _, amount in answer.costs):.2f}", symbols=ids, children=costs
        ),
        Remark(runner_up, runner_up_ink, children=tuple(map(Remark, side_effects))),
        *(answer.why_not.list_details() if answer.why_not else ()),
    ]


def _outline_rule(rule: MatchedRule, sketch: Sketch, ids: tuple[str, ...]) -> Remark:
    heading = Remark(f"It matches {rule.title}", symbols=ids, file=rule.file, line=rule.line)

    def outline_constraint(constraint: MeasuredConstraint) -> Remark:
        remark = Remark(
            f"{constraint.grade:.0%} {constraint.text}" + " (required)" * constraint.required,
            rule.get_ink(constraint.parts),
            file=constraint.file,
            line=constraint.line,
            is_flaw=constraint.cost >= MIN_NOTABLE_COST,
        )
        return replace(
            remark, children=(replace(remark, text=f"{constraint.observation}; costs {constraint.cost:.2f}"),)
        )

    parts = tuple(
        Remark(
            f"{kind} {name}: {f'strokes {describe_ink(ink, sketch)}' if ink else 'missing'}",
            ink,
            file=rule.file,
            line=rule.line,
            is_flaw=not ink,
        )
        for name, kind, ink in rule.parts
    )
    constraints = [
        outline_constraint(constraint)
        for constraint in sorted(rule.constraints, key=lambda constraint: -constraint.cost)
    ]
    flaws = [remark for remark in constraints if remark.is_flaw]
    satisfied = tuple(constraints[len(flaws) :])
    branches = (
        replace(heading, text=counted(len(parts), "part"), children=parts),
        replace(heading, text=f"{counted(len(satisfied), 'constraint')} met", children=satisfied),
    )
    return replace(heading, children=(*flaws, *branches))
