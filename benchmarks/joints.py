"""Fits the weights in rules/wiring/evidence.lp to sketches whose wires, gates and names are labeled by net.

    python -m benchmarks.joints DOMAIN DIRECTORY

Each wire end chooses one target or none, by a conditional logit. Any target on its own net is correct.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from inklogic import load_domain, read_inkml, recognize
from inklogic.core.solver.client import Program, derive_atoms
from inklogic.recognition.interpretation.nets import get_schematic
from inklogic.recognition.wiring.nets import OPTION_RULES

# The prior's means, in nats per unit or per flag. Tidy sketches say little about some features.
PRIOR = {
    "wire": -5,
    "wire,distance": 10,
    "wire,miss": 12,
    "wire,overshoot": 12,
    "wire,faces_other_ink": 4,
    "wire,gap_as_long_as_itself": 4,
    "symbol": -5.5,
    "symbol,distance": 10,
    "symbol,miss": 10,
    "symbol,smallness": -5,
    "symbol,faces_other_ink": 0,
}
PRIOR_DEVIATION = 1.5


def read_nets_by_stroke(path):
    """Return the nets that each wire or gate stroke belongs to."""
    nets = defaultdict(set)
    for group in ElementTree.parse(path).iterfind("{*}traceGroup"):
        notes = {note.get("type"): note.text for note in group.iterfind("{*}annotation")}
        for view in group.iterfind("{*}traceView") if notes["truth"] != "text" else ():
            names = " ".join(notes.get(key, "") for key in ("net", "inputs", "output"))
            nets[int(view.get("traceDataRef").removeprefix("#t"))].update(names.split())
    return nets


def collect_examples(path, domain):
    """Yield the features (options, len(PRIOR)) and correct options of each wire end. Option 0 is none."""
    schematic = get_schematic(recognize(read_inkml(path), domain).solution)
    facts = Program.from_facts([*schematic.generate_facts(), "#show feature/4. #show tip/2."])
    atoms, nets_by_stroke = (
        derive_atoms([facts, *map(Program.from_shared_rules, OPTION_RULES)]),
        read_nets_by_stroke(path),
    )

    def get_nets(kind, index):
        ink = schematic.segments[index].run if kind == "wire" else schematic.symbols[index].ink
        return set().union(*(nets_by_stroke[stroke] for stroke in schematic.fragments.strokes(ink)))

    own = {tip: ("wire", segment) for tip, segment in atoms["tip"]}
    features = defaultdict(lambda: defaultdict(lambda: np.zeros(len(PRIOR))))
    for tip, target, name, value in atoms["feature"]:
        features[tip][tuple(target)][list(PRIOR).index(",".join(name))] = value / 100
    correct = {tip: [t for t in features[tip] if get_nets(*t) & get_nets(*own[tip])] for tip in features}
    pair_counts = Counter(frozenset([own[tip], target]) for tip in correct for target in correct[tip])
    for tip, rows in features.items():
        if len(get_nets(*own[tip])) == 1:
            # An end may be free if other ends can make all of its connections.
            may_be_free = all(pair_counts[frozenset([own[tip], target])] > 1 for target in correct[tip])
            is_correct = [may_be_free, *(target in correct[tip] for target in rows)]
            yield np.array([np.zeros(len(PRIOR)), *rows.values()]), np.array(is_correct)


def fit_weights(examples):
    width, prior = max(len(rows) for rows, _ in examples), np.array(list(PRIOR.values()), dtype=float)
    features = np.array([np.pad(rows, ((0, width - len(rows)), (0, 0))) for rows, _ in examples])
    is_correct = np.array([np.pad(mask, (0, width - len(mask))) for _, mask in examples])
    exists = np.arange(width) < np.array([len(mask) for _, mask in examples])[:, None]

    def compute_loss(weights):
        scores = -features @ weights
        nll = logsumexp(scores, axis=1, b=exists) - logsumexp(scores, axis=1, b=is_correct)
        return nll.sum() + (((weights - prior) / PRIOR_DEVIATION) ** 2).sum() / 2

    return minimize(compute_loss, prior).x


if __name__ == "__main__":
    loaded = load_domain(sys.argv[1])
    ends = [
        end for file in sorted(Path(sys.argv[2]).glob("*.inkml")) for end in collect_examples(file, loaded)
    ]
    print("% The cost of a wire's end joining a target, for 100 of each feature in nets.lp.")
    print(f"% `python -m benchmarks.joints` fitted them on {len(ends):,} ends.")
    for feature, weight in zip(PRIOR, fit_weights(ends), strict=True):
        print(f"weight(({feature}{',' * (',' not in feature)}),{100 * weight:.0f}).")
