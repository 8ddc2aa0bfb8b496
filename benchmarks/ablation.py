"""What each source of evidence and the context rules add: python -m benchmarks.ablation INK_DIRECTORY

The candidates stay the same, and the page is solved again without one kind of cost.
"""

import sys
from pathlib import Path

from inklogic import Diagram, Report, load_domain, recognize
from inklogic.core.solver.client import Program
from inklogic.formats.labeled_inkml import read_all_labeled
from inklogic.recognition.interpretation.facts import generate_scene_facts
from inklogic.recognition.interpretation.solution import load_interpretation_rules, solve_facts
from tests.support.held_out import HELD_OUT

DOMAINS = ("flowchart", "family_tree", "circuit", "logic")
SOURCES = {
    "nothing": [],
    "the scorer": ["spatial"],
    "the parts": ["parts"],
    "the scorer and the parts": ["spatial", "parts"],
    "the shape rules": ["conceptual"],
    "the order, and the segmenters": ["temporal", "spatial_break", "temporal_break", "conceptual_break"],
}
CONTEXT = "the domain's `context.lp`"


def solve_ablations(scene):
    facts, rules = list(generate_scene_facts(scene)), load_interpretation_rules(scene.domain, scene.method)
    for name, sources in SOURCES.items():
        lifting = (
            f"lifted(symbol(Symbol),Reason) :- evidence(Symbol,{source},Reason,_)." for source in sources
        )
        yield name, solve_facts(scene, facts, [*rules, Program.from_facts(lifting)])
    yield (
        CONTEXT,
        solve_facts(scene, facts, [program for program in rules if not program.name.endswith("context.lp")]),
    )


def measure_domain(directory, name):
    domain, trials = load_domain(HELD_OUT[name]), {}
    for example in read_all_labeled([directory / name / "dev"]):
        for row, solution in solve_ablations(recognize(example.sketch, domain).solution.scene):
            symbols = solution.symbols
            trials.setdefault(row, []).append((Diagram(example.sketch, symbols, True), example.symbols))
    return {
        row: "{exact} ({located})".format(**Report.from_trials(row_trials, domain).figures)
        for row, row_trials in trials.items()
    }


if __name__ == "__main__":
    columns = [measure_domain(Path(sys.argv[1]), name) for name in DOMAINS]
    print(
        "| Exact (located), without |", " | ".join(f"`{name}`" for name in DOMAINS), "|\n" + "|---" * 5 + "|"
    )
    for row in columns[0]:
        print("|", row, "|", " | ".join(results[row] for results in columns), "|")
