"""Chooses among the possible joints with rules/wiring/joints.lp, and finds the close calls."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain
from math import inf
from typing import Any, NamedTuple

from inklogic.core.solver.client import AnswerSet, Program, solve_programs, solve_scenarios
from inklogic.core.solver.slicing import slice_rules
from inklogic.core.solver.terms import quote_string
from inklogic.recognition.wiring.connectivity import group_nodes

# Costs are in hundredths of a nat.
OPEN_MARGIN = 200  # a choice whose evidence is closer than this is always left to the solver
# These keep time linear. Close calls beyond the solves are judged by their evidence alone.
MAX_CLOSE_CALLS, MAX_MARGIN_SOLVES = 200, 16

Node = tuple[Any, ...]  # ("wire", segment) or ("port", symbol, name, ...), as in rules/wiring/nets.lp
NodePair = tuple[Node, Node]
Choice = tuple[Any, ...]


class JointOption(NamedTuple):
    choice: Choice  # at most one option of a choice is taken
    nodes: NodePair
    cause: str
    gap: int
    cost: int


class JointProblem(NamedTuple):
    nodes: Sequence[Node]
    options: Sequence[JointOption]
    wire_ends: Sequence[tuple[Choice, Node, str]]  # choice, segment, labeled or unlabeled
    fixed_joins: Sequence[NodePair]  # from the domain's rules and from corrections
    splits: Sequence[NodePair]
    symbol_facts: Sequence[str]
    domain_rules: Sequence[Program]
    max_repair_cost: int  # cost_cutoff in rules/wiring/nets.lp


class JointSolution(NamedTuple):
    taken: list[JointOption]
    penalty: int  # the cost beyond that of the joints which the evidence alone prefers
    violations: list[list[Any]]  # subject, reason, cost
    # Solves for the close calls, each with the extra cost of the opposite choice.
    find_close_calls: Callable[[], Iterable[tuple[JointOption, float]]] = tuple


def choose_joints(problem: JointProblem) -> JointSolution | None:
    """Return the cheapest joints, or None if there are none that satisfy `problem.splits`.

    Only some choices are open to the solver: close ones, and those near a violation or a split.
    """
    choices = defaultdict(list)
    for option in sorted(problem.options, key=lambda option: option.cost):
        choices[option.choice].append(option)
    preferred = dict.fromkeys(options[0] for options in choices.values() if options[0].cost < 0)
    margins = {option: _get_evidence_margin(option, choices[option.choice]) for option in problem.options}
    closed = _ClusterGraph.from_choices(problem, preferred, set(), set())
    if (solution := closed.solve_joints()) is None:
        return None
    suspects = closed.find_suspect_clusters(solution.violations)
    to_split = {closed.clusters[a] for a, b in problem.splits if closed.clusters[a] == closed.clusters[b]}
    open_choices, removable = set(), set()
    for option in problem.options:
        clusters = {closed.clusters[node] for node in option.nodes}
        if clusters & to_split and option in preferred:
            removable.add(option.choice)
        if margins[option] < (problem.max_repair_cost if clusters & suspects else OPEN_MARGIN):
            open_choices.add(option.choice)
    graph = _ClusterGraph.from_choices(problem, preferred, open_choices, removable)
    if (solution.violations or problem.splits) and (solution := graph.solve_joints(problem.splits)) is None:
        return None
    return solution._replace(
        find_close_calls=partial(_find_close_calls, graph, solution, margins, set(preferred))
    )


def _find_close_calls(
    graph: _ClusterGraph,
    solution: JointSolution,
    margins: dict[JointOption, float],
    preferred: set[JointOption],
) -> Iterator[tuple[JointOption, float]]:
    """Yield each option whose opposite gives another netlist at little cost, with that cost."""
    taken = set(solution.taken)
    margins = margins | dict.fromkeys(taken ^ preferred, 0)
    chosen = {option for option in graph.open_options if option in taken}
    nets = _index_groups(graph.clusters.values(), (graph.get_clusters(option.nodes) for option in chosen))
    candidates = {
        frozenset(option.nodes): option
        for option in sorted(graph.open_options, key=lambda option: (option in taken, -margins[option]))
        if margins[option] < OPEN_MARGIN
        and len(clusters := set(graph.get_clusters(option.nodes))) > 1
        and (option in taken) == (len({nets[cluster] for cluster in clusters}) == 1)
    }

    def list_flipped(option: JointOption) -> list[JointOption]:
        """Return the options whose state changes along with that of `option`."""
        nearby = (other for other in graph.get_component(option).options if other in chosen)
        if option in taken:
            return [other for other in nearby if set(other.nodes) == set(option.nodes)]
        return [option, *(other for other in nearby if other.choice == option.choice)]

    closest = sorted(candidates.values(), key=margins.__getitem__)[:MAX_CLOSE_CALLS]
    calls = [option for option in closest if graph.changes_netlist(chosen, list_flipped(option))]
    solved, unsolved = calls[:MAX_MARGIN_SOLVES], calls[MAX_MARGIN_SOLVES:]
    competitors = graph.solve_opposites(solved, taken, solution.penalty + OPEN_MARGIN)
    for option, competitor in zip(solved, competitors, strict=True):
        if competitor and graph.changes_netlist(chosen, chosen ^ set(graph.decode_options(competitor))):
            yield option, max(competitor.cost - solution.penalty, 0)
    yield from ((option, margins[option]) for option in unsolved)


def _get_evidence_margin(option: JointOption, competitors: Sequence[JointOption]) -> float:
    """Return the difference in cost between `option` and the best outcome with other nodes."""
    return abs(
        option.cost
        - min([0, *(competitor.cost for competitor in competitors if competitor.nodes != option.nodes)])
    )


def _index_groups[Item: Hashable](
    items: Iterable[Item], joins: Iterable[tuple[Item, Item]]
) -> dict[Item, int]:
    return {item: index for index, group in enumerate(group_nodes(items, joins)) for item in group}


@dataclass(eq=False)
class _Component:
    """Clusters that open options can connect. No other option affects their nets."""

    clusters: list[int]
    options: list[JointOption] = field(default_factory=list)
    certain_ports: list[Node] = field(default_factory=list)


@dataclass(frozen=True)
class _ClusterGraph:
    """The problem with its certain joints contracted."""

    problem: JointProblem
    certain: list[JointOption]
    open_options: list[JointOption]
    required: set[Choice]  # open choices that must take an option
    clusters: dict[Node, int]
    best_costs: dict[Choice, int]  # of the choices whose evidence prefers some joint to none

    @classmethod
    def from_choices(
        cls,
        problem: JointProblem,
        preferred: Collection[JointOption],
        open_choices: Set[Choice],
        removable: Set[Choice],
    ) -> _ClusterGraph:
        """Open `open_choices` to outcomes within the repair cost, and `removable` to having no joint."""
        best_costs = {option.choice: option.cost for option in preferred}
        max_costs = {choice: best_costs[choice] + 1 for choice in removable}
        max_costs |= {choice: best_costs.get(choice, 0) + problem.max_repair_cost for choice in open_choices}
        certain = [option for option in preferred if option.choice not in max_costs]
        open_options = [
            option for option in problem.options if option.cost < max_costs.get(option.choice, -inf)
        ]
        required = {choice for choice in open_choices - removable if max_costs[choice] <= 0}
        joins = [*problem.fixed_joins, *(option.nodes for option in certain)]
        return cls(problem, certain, open_options, required, _index_groups(problem.nodes, joins), best_costs)

    @cached_property
    def certain_ports(self) -> list[Node]:
        joins = [*self.problem.fixed_joins, *(option.nodes for option in self.certain)]
        return [node for join in joins for node in join if node[0] == "port"]

    def get_clusters(self, nodes: NodePair) -> tuple[int, int]:
        return self.clusters[nodes[0]], self.clusters[nodes[1]]

    @cached_property
    def _components(self) -> dict[int, _Component]:
        """By cluster, its component under all the open options. The options of one choice are in one."""
        edges = [self.get_clusters(option.nodes) for option in self.open_options]
        first_clusters: dict[Choice, int] = {}
        edges += [
            (first_clusters.setdefault(option.choice, a), a)
            for option, (a, _) in zip(self.open_options, edges, strict=True)
        ]
        components: dict[int, _Component] = {}
        for clusters in group_nodes(self.clusters.values(), edges):
            components |= dict.fromkeys(clusters, _Component(clusters))
        for option in self.open_options:
            components[self.clusters[option.nodes[0]]].options.append(option)
        for node in self.certain_ports:
            components[self.clusters[node]].certain_ports.append(node)
        return components

    def get_component(self, option: JointOption) -> _Component:
        return self._components[self.clusters[option.nodes[0]]]

    def changes_netlist(self, chosen: Set[JointOption], flipped: Collection[JointOption]) -> bool:
        """Return whether other ports are connected once the open options `flipped` change their state."""
        for component in set(map(self.get_component, flipped)):
            before = [option for option in component.options if option in chosen]
            after = [option for option in component.options if (option in chosen) != (option in flipped)]
            if self._compute_netlist(component, before) != self._compute_netlist(component, after):
                return True
        return False

    def _compute_netlist(self, component: _Component, chosen: Sequence[JointOption]) -> list[list[Node]]:
        """Return the connected ports of each of the component's nets, given its `chosen` open options."""
        nets = _index_groups(component.clusters, (self.get_clusters(option.nodes) for option in chosen))
        ports = defaultdict[int, set[Node]](set)
        for node in chain(component.certain_ports, *(option.nodes for option in chosen)):
            if node[0] == "port":
                ports[nets[self.clusters[node]]].add(node[:3])
        return sorted(map(sorted, ports.values()))

    def find_suspect_clusters(self, violations: Sequence[list[Any]]) -> set[int]:
        if not (subjects := {str(subject) for subject, _, _ in violations}):
            return set()
        return {
            cluster
            for node, cluster in self.clusters.items()
            if str(["net", cluster]) in subjects
            or (node[0] == "port" and any(str([kind, node[1]]) in subjects for kind in ("symbol", "label")))
        }

    def solve_joints(self, splits: Sequence[NodePair] = ()) -> JointSolution | None:
        if (answer := solve_programs(self._build_programs(splits))) is None:
            return None
        violations = [atom for atom in answer.atoms["net_violation"] if len(atom) == 3]
        return JointSolution([*self.certain, *self.decode_options(answer)], answer.cost, violations)

    def solve_opposites(
        self, options: Sequence[JointOption], taken: Set[JointOption], cost_limit: int
    ) -> list[AnswerSet | None]:
        """Return the best answer in which each option's nodes are split if it is `taken`, and else joined.

        An answer is None unless its cost is below `cost_limit`. The program is grounded once.
        """
        if not options:
            return []
        scenarios = [f"opposite({index})" for index in range(len(options))]
        rules = [
            f"must_{'split' if option in taken else 'join'}{self.get_clusters(option.nodes)} :- {scenario}."
            for option, scenario in zip(options, scenarios, strict=True)
        ]
        rules += [f"was_taken({index})." for index, option in enumerate(self.open_options) if option in taken]
        programs = self._build_programs(self.problem.splits, [*rules, f"cost_limit({cost_limit})."])
        return [
            result and result.decode() for result in solve_scenarios(programs, scenarios, len(options))[1:]
        ]

    def decode_options(self, answer: AnswerSet) -> list[JointOption]:
        return [self.open_options[index] for (index,) in sorted(answer.atoms["take"])]

    def _build_programs(self, splits: Sequence[NodePair], statements: Sequence[str] = ()) -> list[Program]:
        constraints = [f"must_split{self.get_clusters(pair)}." for pair in splits]
        facts = Program.from_facts(
            [*self._generate_facts(), *constraints, *statements, *self.problem.symbol_facts]
        )
        return slice_rules(facts, [Program.from_shared_rules("wiring/joints.lp"), *self.problem.domain_rules])

    def _generate_facts(self) -> Iterator[str]:
        clusters, made = self.clusters, {option.choice for option in self.certain}
        yield f"cluster(0..{max(clusters.values(), default=-1)})."
        yield from (f"at_port({self._format_port(node)})." for node in self.certain_ports)
        choice_ids: dict[Choice, int] = {}
        for index, (choice, (a, b), _, _, cost) in enumerate(self.open_options):
            choice_id = choice_ids.setdefault(choice, len(choice_ids))
            extra_cost = cost - self.best_costs.get(choice, 0)
            yield f"open_option({index},{choice_id},{clusters[a]},{clusters[b]},{extra_cost})."
            yield from (
                f"reaches_port({index},{self._format_port(node)})." for node in (a, b) if node[0] == "port"
            )
        for choice, choice_id in choice_ids.items():
            if choice in self.required:
                yield f"must_take({choice_id})."
            elif choice in self.best_costs:
                yield f"omission_cost({choice_id},{-self.best_costs[choice]})."
        for choice, node, kind in self.problem.wire_ends:
            if choice not in made:
                choice_id = choice_ids.setdefault(choice, len(choice_ids))
                yield f"loose_tip({choice_id},{clusters[node]},{node[1]},{kind})."

    def _format_port(self, node: Node) -> str:
        return f"{self.clusters[node]},{node[1]},{quote_string(node[2])}"
