"""Wires and nets: the connected components of the joints that rules/wiring chooses."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import shapely

from inklogic.core.errors import DomainError
from inklogic.core.solver.client import Program, solve_programs
from inklogic.core.solver.slicing import slice_rules
from inklogic.core.solver.terms import quote_string
from inklogic.language.domain import Domain, cache_per_domain
from inklogic.recognition.wiring.connectivity import connect_nodes
from inklogic.recognition.wiring.contacts import PortsBySymbol, Schematic
from inklogic.recognition.wiring.joints import (
    JointOption,
    JointProblem,
    JointSolution,
    Node,
    NodePair,
    choose_joints,
)
from inklogic.recognition.wiring.stretches import WireSegment

OPTION_RULES = ("wiring/nets.lp", "wiring/evidence.lp", "wiring/ports.lp")
DOMAIN_NET_RULES = "nets.lp"
CORRECTED = "corrected"  # the cause of a join that a user made


class Terminal(NamedTuple):
    symbol: str
    port: str


@dataclass(frozen=True)
class Net:
    """Everything that is connected. `wires` and the terminals' `symbol` are ids of symbols."""

    id: str
    wires: tuple[str, ...]
    terminals: tuple[Terminal, ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "wires": list(self.wires),
            "terminals": [terminal._asdict() for terminal in self.terminals],
        }


@dataclass(frozen=True)
class Joint:
    """A doubtful connection or separation. `join_nets` and `split_net` take its `endpoints`."""

    endpoints: tuple[str, str]
    symbols: tuple[str, ...]
    position: tuple[float, float]  # in the file's coordinates
    is_joined: bool
    confidence: float

    def to_dict(self) -> dict[str, Any]:
        return {
            name: list(value) if isinstance(value, tuple) else value for name, value in vars(self).items()
        }

    def __str__(self) -> str:
        first, second = (f"stroke {end}" if end[0].isdigit() else end for end in self.endpoints)
        x, y = self.position
        return (
            f"{first} and {second} are read as {'joined' if self.is_joined else 'separate'} at ({x:g}, {y:g})"
        )


NetNode = tuple[
    Collection[int], str | None
]  # a wire's fragments, or a symbol's fragments and one of its ports


class NetConstraint(NamedTuple):
    first: NetNode
    second: NetNode
    is_join: bool  # or else a split


class CloseCall(NamedTuple):
    nodes: tuple[NetNode, NetNode]
    position: tuple[float, float]  # in page units
    is_joined: bool
    margin: float  # in nats


class LabelViolation(NamedTuple):
    ink: frozenset[int]
    reason: str
    cost: int
    is_misrecognition: bool  # the ink contradicts the label, whichever joints are chosen


class NetGraph(NamedTuple):
    """The graph of one net."""

    nodes: list[NetNode]
    joins: list[
        tuple[NetNode, NetNode, str | None, float | None]
    ]  # cause and gap are None for a domain's join
    wires: list[list[WireSegment]]


@dataclass(frozen=True)
class Wiring:
    wires: list[frozenset[int]]  # the fragments of each
    net_graphs: list[NetGraph]
    find_close_calls: Callable[[], list[CloseCall]] = list  # the closest first; it takes further solves
    penalty: int = 0  # the cost of violations, and of the evidence that was overruled to avoid others
    label_violations: list[LabelViolation] = field(default_factory=list)
    unmet_constraints: dict[NetConstraint, str] = field(default_factory=dict)  # with the reason
    variants: dict[frozenset[int], str] = field(default_factory=dict)  # by a symbol's fragments
    ports: PortsBySymbol = field(default_factory=dict)

    def build_nets(self, holders: Mapping[int | None, str]) -> tuple[Net, ...]:
        """Return the nets, given the id of each fragment's symbol."""
        return tuple(
            Net(
                f"n{number}",
                tuple(dict.fromkeys(holders[part.own[0]] for wire in wires for part in wire if part.own)),
                tuple(
                    Terminal(holders[fragment], port)
                    for fragment, port in sorted({(min(ink), port) for ink, port in nodes if port})
                ),
            )
            for number, (nodes, _, wires) in enumerate(self.net_graphs, 1)
        )


def build_wiring(schematic: Schematic, domain: Domain, constraints: Sequence[NetConstraint] = ()) -> Wiring:
    """Return the best wiring. Of constraints that contradict each other, the earlier ones hold."""
    (problem, variants, misrecognitions), unmet = _build_problem(schematic, domain), {}
    ruled_joins, solution = problem.fixed_joins, None
    for constraint in constraints:
        if (extended := _add_constraint(problem, schematic, constraint)) is None:
            unmet[constraint] = "each side must be a wire, or a port of a symbol"
        elif result := choose_joints(extended):
            problem, solution = extended, result
        else:
            unmet[constraint] = "one unbroken wire, a rule or another correction prevents it"
    if (solution := solution or choose_joints(problem)) is None:
        raise DomainError(f"the domain's {DOMAIN_NET_RULES} allows no wiring of this page")

    to_net_node = partial(_to_net_node, schematic)
    causes: dict[NodePair, tuple[str | None, float | None]] = {
        option.nodes: (option.cause, option.gap / 100) for option in solution.taken
    }
    causes |= dict.fromkeys(problem.fixed_joins, (CORRECTED, 0)) | dict.fromkeys(ruled_joins, (None, None))
    wires, nets = connect_nodes(problem.nodes[: len(schematic.segments)], sorted(causes, key=str))
    graphs = [NetGraph(list(map(to_net_node, net)), [], []) for net in nets]
    graph_by_node = {node: graph for net, graph in zip(nets, graphs, strict=True) for node in net}
    for first, second in sorted(causes, key=str):
        graph_by_node[first].joins.append((to_net_node(first), to_net_node(second), *causes[first, second]))
    wire_segments = [[schematic.segments[index] for _, index in wire] for wire in wires]
    for wire, segments in zip(wires, wire_segments, strict=True):
        graph_by_node[wire[0]].wires.append(segments)
    inks = (frozenset(fragment for part in segments for fragment in part.own) for segments in wire_segments)
    violating = [
        (subject[1], reason, cost)
        for subject, reason, cost in solution.violations
        if isinstance(subject, list) and len(subject) == 2 and subject[0] == "label"
    ]
    misread = _resolve_label_violations(schematic, misrecognitions, is_misrecognition=True)
    return Wiring(
        list(filter(None, inks)),
        graphs,
        partial(_list_close_calls, schematic, solution, causes),
        solution.penalty + sum(violation.cost for violation in misread),
        [*_resolve_label_violations(schematic, violating, is_misrecognition=False), *misread],
        unmet,
        variants,
        {(label, ink): ports for label, ink, ports in schematic.symbols},
    )


def _to_net_node(schematic: Schematic, node: Node) -> NetNode:
    if node[0] == "wire":
        return schematic.segments[node[1]].run, None
    return schematic.symbols[node[1]].ink, node[2]


def _list_close_calls(
    schematic: Schematic, solution: JointSolution, joins: Collection[NodePair]
) -> list[CloseCall]:
    close_calls = {
        frozenset(option.nodes): CloseCall(
            (_to_net_node(schematic, option.nodes[0]), _to_net_node(schematic, option.nodes[1])),
            _locate_joint(schematic, option.nodes),
            option.nodes in joins,
            margin / 100,
        )
        for option, margin in sorted(solution.find_close_calls(), key=lambda item: -item[1])
    }
    return sorted(close_calls.values(), key=lambda call: call.margin)


def _resolve_label_violations(
    schematic: Schematic, atoms: Sequence[Any], is_misrecognition: bool
) -> list[LabelViolation]:
    """Return the well-formed (symbol, reason, cost) `atoms`. A reason is reduced to a clingo constant."""
    violations = []
    for symbol, reason, cost in atoms:
        if symbol in range(len(schematic.symbols)) and isinstance(cost, int):
            name = re.search(r"[a-z]\w*", str(reason), re.ASCII)
            ink = schematic.symbols[symbol].ink
            violations.append(LabelViolation(ink, name[0] if name else "misread", cost, is_misrecognition))
    return violations


def _get_domain_rules(domain: Domain) -> list[Program]:
    return [program for program in domain.own_programs if Path(program.name).name == DOMAIN_NET_RULES]


@cache_per_domain
def _derive_arrowhead_labels(domain: Domain) -> set[str]:
    answer = solve_programs([*_get_domain_rules(domain), Program.from_facts(["#show has_arrowhead/1."])])
    return {str(atom[0]) for atom in answer.atoms["has_arrowhead"] if atom} if answer else set()


def _build_problem(
    schematic: Schematic, domain: Domain
) -> tuple[JointProblem, dict[frozenset[int], str], list[Any]]:
    """Return the possible joints, the variant of each symbol by its ink, and the `misread` atoms."""
    domain_rules = _get_domain_rules(domain)
    facts = Program.from_facts(schematic.generate_facts(_derive_arrowhead_labels(domain)))
    rules = [*map(Program.from_shared_rules, OPTION_RULES), *domain_rules]
    if (answer := solve_programs(slice_rules(facts, rules))) is None:
        raise DomainError(f"the domain's {DOMAIN_NET_RULES} allows no wiring of this page")

    def list_atoms(predicate: str, arity: int) -> list[Any]:
        return [_freeze_term(atom) for atom in sorted(answer.atoms[predicate], key=str) if len(atom) == arity]

    port_names = {
        ("port", symbol, old): ("port", symbol, str(new)) for symbol, old, new in list_atoms("port_name", 3)
    }
    options = [
        JointOption(choice, (port_names.get(a, a), port_names.get(b, b)), *rest)
        for choice, a, b, *rest in list_atoms("option", 6)
    ]
    variants = {
        schematic.symbols[symbol].ink: str(name)
        for symbol, name in list_atoms("variant", 2)
        if symbol in range(len(schematic.symbols))
    }
    ruled_joins = [join for join in list_atoms("joined", 2) if all(map(schematic.has_node, join))]
    segments = [("wire", index) for index in range(len(schematic.segments))]
    joins = [*ruled_joins, *(option.nodes for option in options)]
    crowded = [
        f"crowded_port({symbol},{quote_string(port)})." for symbol, port in list_atoms("crowded_port", 2)
    ]
    return (
        JointProblem(
            list(dict.fromkeys([*segments, *(node for join in joins for node in join)])),
            options,
            list_atoms("wire_end", 3),
            ruled_joins,
            [],
            [*schematic.generate_symbol_facts(), *crowded],
            domain_rules,
            list_atoms("max_repair_cost", 1)[0][0],
        ),
        variants,
        list_atoms("misread", 3),
    )


def _freeze_term(term: list[Any]) -> tuple[Any, ...]:
    return tuple([_freeze_term(item) if type(item) is list else item for item in term])


def _add_constraint(
    problem: JointProblem, schematic: Schematic, constraint: NetConstraint
) -> JointProblem | None:
    """Return `problem` with `constraint`, or None if that names something which is no wire or port."""
    first, second = schematic.find_nodes(*constraint.first), schematic.find_nodes(*constraint.second)
    if not constraint.is_join:
        # A side has a node for each neighbor. If one selection contains the other, the rest of it is meant.
        a, b = ({node for node in problem.nodes if node[:3] in nodes} for nodes in (first, second))
        splits = sorted(product(a - b or a, b - a or b), key=str)
        return problem._replace(splits=[*problem.splits, *splits]) if first and second else None
    if not (pairs := list(product(first, second))):
        return None
    one, other = min(pairs, key=lambda pair: shapely.distance(*map(schematic.get_geometry, pair)))
    if one == other:
        return problem
    join = schematic.attach_node(one, other), schematic.attach_node(other, one)
    nodes = list(dict.fromkeys([*problem.nodes, *join]))
    return problem._replace(nodes=nodes, fixed_joins=[*problem.fixed_joins, join])


def _locate_joint(schematic: Schematic, nodes: NodePair) -> tuple[float, float]:
    line = shapely.shortest_line(*map(schematic.get_geometry, nodes))
    x, y = shapely.get_coordinates(line).mean(axis=0).tolist()
    return x, y
