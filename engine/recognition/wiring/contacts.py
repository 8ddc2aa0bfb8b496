"""Measures wires, symbols and their proximity as the input facts of rules/wiring."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import dist
from typing import NamedTuple

import numpy as np
import shapely

from inklogic.core.arrays import (
    Bools,
    Floats,
    Geometries,
    collect_geometries,
    concatenate_ranges,
    norm,
    rotation_matrix,
)
from inklogic.core.solver.terms import quote_string, to_hundredths
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.language.domain import Domain
from inklogic.matching.candidates import Candidate
from inklogic.matching.ports import Port
from inklogic.recognition.wiring.arrowheads import find_arrowhead
from inklogic.recognition.wiring.joints import Node
from inklogic.recognition.wiring.poses import Poses
from inklogic.recognition.wiring.stretches import WireSegment, find_wire_segments, measure_extents
from inklogic.recognition.wiring.tips import MAX_GAP, NEAR, WireTips
lazy from inklogic.matching.best_fit import UNNAMED_PORT, find_ports_by_best_fit

SIMPLIFICATION_TOLERANCE = 0.003  # in units; gaps are rounded to hundredths
MAX_DOT_SIZE = 0.4
MIN_DOT_WINDING = 1.8  # its length over its extent
MAX_CURVE_WINDING = 2.5  # of a short S-shaped wire, whose ends are at opposite corners
MAX_POINT_SIZE = 0.08
MAX_LEAD_GAP = 0.25  # of a symbol's size
MAX_SCRIBBLE_SIZE, MIN_SCRIBBLE_WINDING, MAX_SCRIBBLE_GAP = 0.65, 3.6, 0.15

PortsBySymbol = Mapping[tuple[str, frozenset[int]], dict[str, Port]]  # by label and fragments


class PortedSymbol(NamedTuple):
    label: str
    ink: frozenset[int]
    ports: dict[str, Port]


@dataclass(frozen=True, eq=False)
class Schematic:
    """The symbols and wire segments of a solution, before they are connected."""

    fragments: Fragments
    symbols: list[PortedSymbol]
    hulls: Geometries  # of the symbols
    segments: list[WireSegment]

    @cached_property
    def lines(self) -> Geometries:
        first, last = np.array([segment[:2] for segment in self.segments]).T
        points, owners = concatenate_ranges(first, last - first + 1)
        lines: Geometries = shapely.linestrings(self.fragments.page.points[points], indices=owners)
        return lines

    @cached_property
    def simplified_lines(self) -> Geometries:
        """`lines` with far fewer points, for measuring gaps. A line that would collapse is kept as it is."""
        simplified = shapely.simplify(self.lines, SIMPLIFICATION_TOLERANCE, preserve_topology=False)
        return np.where(shapely.length(simplified) > 0, simplified, self.lines)

    def get_geometry(self, node: Node) -> shapely.Geometry:
        return self.lines[node[1]] if node[0] == "wire" else self.hulls[node[1]]

    def has_node(self, node: object) -> bool:
        match node:
            case ("wire", int(index)):
                return 0 <= index < len(self.segments)
            case ("port", int(index), str(), *_):
                return 0 <= index < len(self.symbols)
        return False

    def find_nodes(self, ink: Collection[int], port: str | None) -> list[Node]:
        """Return the wire segments on the fragments `ink` or, with a `port`, that port of their symbol."""
        fragments = set(ink)
        if port is None:
            return [
                ("wire", index)
                for index, part in enumerate(self.segments)
                if not fragments.isdisjoint(part.own or part.run)
            ]
        measure_length = self.fragments.length
        return [
            ("port", index, port)
            for index, symbol in enumerate(self.symbols)
            if port in symbol.ports
            and 2 * measure_length(symbol.ink & fragments) > measure_length(symbol.ink)
        ]

    def attach_node(self, node: Node, neighbor: Node) -> Node:
        """Return the node to which `neighbor` connects: on a side, each neighbor has its own."""
        if node[0] == "wire" or not self.symbols[node[1]].ports[node[2]].radius:
            return node
        return *node, neighbor if neighbor[0] == "wire" else ("symbol", neighbor[1])

    def generate_symbol_facts(self) -> Iterator[str]:
        for index, (label, _, ports) in enumerate(self.symbols):
            yield f"symbol({index},{quote_string(label)})."
            yield from (f"port({index},{quote_string(name)})." for name in ports)
            yield from (f"side({index},{quote_string(name)})." for name, port in ports.items() if port.radius)

    def generate_facts(self, arrowhead_labels: Collection[str] = ()) -> Iterator[str]:
        yield from self.generate_symbol_facts()
        yield from (
            f"size({index},{size})." for index, size in enumerate(to_hundredths(measure_extents(self.hulls)))
        )
        poses = [
            Poses.from_ports(symbol.ports, hull)
            for symbol, hull in zip(self.symbols, self.hulls, strict=True)
        ]
        if self.segments:
            lengths = to_hundredths(shapely.length(self.lines))
            yield from (f"length({index},{length})." for index, length in enumerate(lengths))
            yield from _generate_dot_facts(self.lines)
            claimed = set[int]().union(
                *(part.run for part in self.segments), *(ink for _, ink, _ in self.symbols)
            )
            tips = WireTips.from_segments(self.fragments, self.segments)
            others = np.delete(np.arange(len(self.fragments)), list(claimed))
            yield from tips.generate_wire_facts(
                self.simplified_lines, self.fragments.geometry[others], self.fragments.stroke[others]
            )
            arrivals, contacts = tips.find_arrivals(self.hulls), defaultdict(list)
            for arrival in arrivals:
                if arrival.distance <= 100 * NEAR:
                    contacts[arrival.symbol].append(arrival.position)
            for symbol, positions in contacts.items():
                poses[symbol] = poses[symbol].prune_turns(positions)
            yield from tips.generate_symbol_facts(arrivals, self.hulls, poses, self.simplified_lines)
        yield from _generate_touch_facts(self.symbols, poses, self.hulls)
        yield from self._generate_orientation_facts(poses, arrowhead_labels)

    def _generate_orientation_facts(
        self, poses: Sequence[Poses], arrowhead_labels: Collection[str]
    ) -> Iterator[str]:
        fragments, wired = self.fragments, [fragment for segment in self.segments for fragment in segment.run]
        wires = shapely.STRtree(fragments.geometry[wired])
        for index, ((label, ink, ports), pose) in enumerate(zip(self.symbols, poses, strict=True)):
            if sum(not port.radius for port in ports.values()) < 2:
                continue
            for name, port in ports.items():
                position = pose.format_position(np.array(port.position))
                yield f"found_port({index},{quote_string(name)},{position})."
            if label not in arrowhead_labels:
                continue
            leads = [
                wired[hit] for hit in wires.query(self.hulls[index], "dwithin", MAX_LEAD_GAP * pose.size)
            ]
            paths = [(fragments.path(run) - pose.center) / pose.size for run in fragments.runs(ink)]
            if head := find_arrowhead(paths, (fragments.ends[leads] - pose.center) / pose.size):
                values = to_hundredths(np.array([*head.center, *head.direction, head.strength]))
                yield f"arrowhead({index},{','.join(map(str, values))})."


def build_schematic(
    domain: Domain,
    fragments: Fragments,
    wired: list[int],
    chosen: Sequence[tuple[Candidate, frozenset[int]]],
    known_ports: PortsBySymbol,
) -> Schematic:
    symbols = [
        PortedSymbol(
            candidate.label,
            ink,
            candidate.ports
            or known_ports.get((candidate.label, ink))
            or _estimate_ports(candidate.label, ink, fragments, domain),
        )
        for candidate, ink in chosen
        if candidate.label not in domain.links
    ]
    hulls = shapely.convex_hull(collect_geometries(fragments.geometry, [symbol.ink for symbol in symbols]))
    is_in_series = [len(ports) > 1 or any(port.radius for port in ports.values()) for _, _, ports in symbols]
    segments = find_wire_segments(fragments, wired, hulls[np.array(is_in_series, dtype=bool)])
    claimed = set(wired).union(*(symbol.ink for symbol in symbols))
    return Schematic(
        fragments, symbols, hulls, [*segments, *_find_scribbled_dots(fragments, segments, claimed)]
    )


def _find_scribbled_dots(
    fragments: Fragments, segments: list[WireSegment], claimed: set[int]
) -> list[WireSegment]:
    """Return the scribbles between wires that are neither wire nor symbol, as segments that own no ink."""
    page, runs = fragments.page, fragments.of_stroke
    strokes = np.flatnonzero(_is_scribble(page.extents, page.lengths))
    wires = shapely.STRtree(collect_geometries(fragments.geometry, [segment.run for segment in segments]))
    nearby = wires.query(page.geometry[strokes], "dwithin", MAX_SCRIBBLE_GAP)[0]
    return [
        WireSegment(int(page.first[stroke]), int(page.last[stroke]), runs[stroke], range(0))
        for stroke in strokes[np.bincount(nearby, minlength=len(strokes)) > 1]
        if claimed.isdisjoint(runs[stroke])
    ]


def _is_scribble(extents: Floats, lengths: Floats) -> Bools:
    is_scribble: Bools = (extents < MAX_SCRIBBLE_SIZE) & (lengths > MIN_SCRIBBLE_WINDING * extents)
    return is_scribble


def _estimate_ports(label: str, ink: frozenset[int], fragments: Fragments, domain: Domain) -> dict[str, Port]:
    """Return the ports of the shape's best fit or, with none, ports spaced evenly around the ink."""
    ports = find_ports_by_best_fit(label, ink, fragments, domain)
    declared = next((form.ports for form in domain.forms if form.label == label and form.ports), {})
    if UNNAMED_PORT not in ports or not declared:
        return ports
    points = fragments.ends[sorted(ink)].reshape(-1, 2)
    center = points.mean(axis=0)
    spoke = points[norm(points - center).argmax()] - center
    return {
        name: Port(
            (center + rotation_matrix(2 * np.pi * index / len(declared)) @ spoke).tolist(),
            [0, 0],
            0.1 * (port.point is None),
        )
        for index, (name, port) in enumerate(declared.items())
    }


def _generate_dot_facts(lines: Geometries) -> Iterator[str]:
    extents, lengths = measure_extents(lines), shapely.length(lines)
    chords = shapely.distance(shapely.get_point(lines, 0), shapely.get_point(lines, -1))
    is_open_curve = (chords > extents) & (lengths < MAX_CURVE_WINDING * extents)
    is_blob = (extents < MAX_DOT_SIZE) & (lengths > MIN_DOT_WINDING * extents) & ~is_open_curve
    dots = np.flatnonzero((extents < MAX_POINT_SIZE) | is_blob | _is_scribble(extents, lengths))
    yield from (f"dot({segment})." for segment in dots)
    blobs = shapely.convex_hull(lines[dots])
    dot, wire = shapely.STRtree(lines).query(blobs, "dwithin", distance=MAX_DOT_SIZE)
    gaps = to_hundredths(shapely.distance(blobs[dot], lines[wire]))
    yield from (f"dot_gap({a},{b},{gap})." for a, b, gap in zip(dots[dot], wire, gaps, strict=True))


def _generate_touch_facts(
    symbols: Sequence[PortedSymbol], poses: Sequence[Poses], hulls: Geometries
) -> Iterator[str]:
    a, b = shapely.STRtree(hulls).query(hulls, "dwithin", distance=MAX_GAP)
    for first, second in zip(a[a < b].tolist(), b[a < b].tolist(), strict=True):
        port_gap, first_position, second_position = min(
            (dist(port.position, other.position) - port.radius - other.radius, port.position, other.position)
            for port in symbols[first].ports.values()
            for other in symbols[second].ports.values()
        )
        ink_gap = shapely.distance(hulls[first], hulls[second])
        yield f"contact({first},{second},{round(100 * max(port_gap, ink_gap))})."
        yield f"ink_gap({first},{second},{round(100 * ink_gap)})."
        yield from poses[first].generate_facts(f"symbol({second})", first, np.array(second_position))
        yield from poses[second].generate_facts(f"symbol({first})", second, np.array(first_position))
