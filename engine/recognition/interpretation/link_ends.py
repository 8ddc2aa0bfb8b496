"""Finds what each link end is on: a node, bare text, or another link. rules/layout/link_ends.lp decides."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from inklogic.core.arrays import Floats, Geometries, collect_geometries, mask_top_k, norm
from inklogic.core.sketch import Box, measure_box
from inklogic.core.solver.client import Program, derive_atoms
from inklogic.core.solver.slicing import slice_rules
from inklogic.core.solver.terms import to_hundredths
from inklogic.language.domain import Domain
from inklogic.language.export_declarations import load_declarations
from inklogic.language.syntax import NOTHING
from inklogic.recognition.interpretation.solution import Solution

ENDS = ("source", "target")
# Distances are in the unit of the link's zone.
MAX_TEXT_DISTANCE, MAX_LINK_DISTANCE = 1.0, 0.25
MIN_RAY_OFFSET = 0.1
MAX_NEIGHBORS = 4


def get_link_heads(domain: Domain, label: str) -> list[str]:
    """Return the ends that have an arrowhead. By default, a link of a single part has none."""
    look = load_declarations(domain).look.get(label)
    if look and look.heads is not None:
        return look.heads
    forms = [form for form in domain.forms if form.label == label]
    return [] if forms and all(len(form.parts) == 1 for form in forms) else ["target"]


def get_caption_id(index: int) -> str:
    return f"c{index + 1}"


@dataclass(frozen=True, eq=False)
class PageElements:
    """The symbols and captions of a solution by id, with their geometry in file coordinates."""

    solution: Solution

    @cached_property
    def links(self) -> list[str]:
        labels = self.solution.scene.domain.links
        return [name for name, symbol in self.solution.solved_symbols.items() if symbol.label in labels]

    @cached_property
    def nodes(self) -> list[str]:
        symbols, links = self.solution.solved_symbols, set(self.links)
        return [name for name in symbols if symbols[name].candidate is not None and name not in links]

    @cached_property
    def node_hulls(self) -> shapely.STRtree:
        """The convex hulls of `nodes`, in page units."""
        fragments, symbols = self.solution.scene.fragments, self.solution.solved_symbols
        inks = collect_geometries(fragments.geometry, [symbols[name].fragments for name in self.nodes])
        return shapely.STRtree(shapely.convex_hull(inks))

    @cached_property
    def handwriting(self) -> list[str]:
        return [name for name, symbol in self.solution.solved_symbols.items() if symbol.words]

    @cached_property
    def captions(self) -> dict[str, Box]:
        captions = self.solution.scene.fragments.page.zones.sketch.captions
        return {get_caption_id(index): caption[1:5] for index, caption in enumerate(captions)}

    @cached_property
    def texts(self) -> list[str]:
        return [*self.handwriting, *self.captions]

    @cached_property
    def text_boxes(self) -> Geometries:
        bounds = [*shapely.bounds(self.get_inks(self.handwriting)), *self.captions.values()]
        boxes: Geometries = shapely.box(*np.reshape(bounds, (-1, 4)).T)
        return boxes

    def get_inks(self, symbol_ids: list[str]) -> Geometries:
        fragments, symbols = self.solution.scene.fragments, self.solution.solved_symbols
        inks = collect_geometries(fragments.geometry, [symbols[name].fragments for name in symbol_ids])
        in_file: Geometries = shapely.transform(inks, fragments.page.to_file_coordinates)
        return in_file

    def get_units(self, symbol_ids: list[str]) -> Floats:
        fragments, symbols = self.solution.scene.fragments, self.solution.solved_symbols
        strokes = fragments.stroke[[min(symbols[name].fragments) for name in symbol_ids]]
        return fragments.page.zones.units[fragments.page.zone[strokes]]

    @cached_property
    def ports(self) -> Floats:
        """Shape (links, source or target, position or inward direction, xy)."""
        scene, symbols = self.solution.scene, self.solution.solved_symbols
        candidates = [scene.candidates[symbols[name].candidate or 0] for name in self.links]
        ports = np.reshape([link.ports[end][:2] for link in candidates for end in ENDS], (-1, 2, 2, 2))
        page = scene.fragments.page
        for index, link in enumerate(candidates if page.is_ready_made.any() else ()):
            # A ready-made link ends where its shaft does, even if a rule matched only part of that.
            *heads, shaft = sorted(scene.fragments.strokes(link.fragments), key=page.extents.__getitem__)
            if page.is_ready_made[shaft] and all(2 * page.extents[heads] < page.extents[shaft]):
                target = int(norm(page.ends[shaft] - ports[index, 1, 0]).argmin())
                ports[index] = np.stack([page.ends[shaft], page.inward[shaft]], axis=1)[[1 - target, target]]
        ports[:, :, 0] = page.to_file_coordinates(ports[:, :, 0])
        return ports

    @cached_property
    def bindings(self) -> list[tuple[str, str, tuple[float, float] | None]]:
        """The (subject, target, link end position) of the app's bindings whose elements are both present."""
        fragments = self.solution.scene.fragments
        if not (sketch := fragments.page.zones.sketch).bindings:
            return []
        ids = {}
        for stroke, file_stroke in enumerate(fragments.page.file_stroke.tolist()):
            longest = max(fragments.of_stroke[stroke], key=fragments.lengths.__getitem__)
            ids[measure_box(sketch.strokes[file_stroke])] = self.solution.symbol_id_by_fragment[longest]
        caption_ids, resolved = {box: caption_id for caption_id, box in self.captions.items()}, []
        for subject, target, position in sketch.bindings:
            subject_id = (ids if position else caption_ids).get(subject)
            if subject_id and (target_id := ids.get(target) or caption_ids.get(target)):
                resolved.append((subject_id, target_id, position))
        return resolved

    @cached_property
    def bound_labels(self) -> dict[str, str]:
        """The symbol that each caption is the label of in the app."""
        shapes = {*self.nodes, *self.links}
        return {
            subject: target
            for subject, target, position in self.bindings
            if position is None and subject in self.captions and target in shapes
        }


def resolve_link_ends(
    elements: PageElements, corrected_roles: Mapping[str, Collection[str]]
) -> dict[tuple[str, str], str]:
    """Return the id of what is at each (link, end) that is not loose. Corrected ends are kept."""
    solution, domain = elements.solution, elements.solution.scene.domain
    symbols = {symbol.id: symbol for symbol in solution.symbols}
    facts = []
    for link in elements.links:
        label = symbols[link].label
        facts += [f"link({link}).", *(f"head({link},{end})." for end in get_link_heads(domain, label))]
        for end in ENDS:
            if node := getattr(symbols[link], end):
                facts.append(f"joins({link},{end},{node}).")
            if end in corrected_roles.get(link, ()):
                facts.append(f"corrected({link},{end}).")
            if NOTHING in domain.links[label].ends[end]:
                facts.append(f"may_be_free({link},{end}).")
    owners = {name: symbols[name].owner for name in elements.handwriting} | elements.bound_labels
    facts += [f"text({text})." for text in elements.texts]
    facts += [f"owner({text},{owner})." for text, owner in owners.items() if owner]
    fixed_labels = [name for name, roles in corrected_roles.items() if "owner" in roles and owners.get(name)]
    facts += [f"fixed_label({text})." for text in (*fixed_labels, *elements.bound_labels)]
    facts += [*_generate_binding_facts(elements), *_generate_distance_facts(elements)]
    atoms = derive_atoms(
        slice_rules(Program.from_facts(facts), [Program.from_shared_rules("layout/link_ends.lp")])
    )
    return {(link, end): element for link, end, element in atoms["end_on"]}


def _generate_binding_facts(elements: PageElements) -> Iterator[str]:
    tips = dict(zip(elements.links, elements.ports[:, :, 0], strict=True))
    for link, target, position in elements.bindings:
        if position is not None and link in tips and target != link:
            end = ENDS[np.hypot(*(tips[link] - position).T).argmin()]
            yield f"bound({link},{end},{elements.bound_labels.get(target, target)})."


def _generate_distance_facts(elements: PageElements) -> Iterator[str]:
    ends = [f"{link},{end}" for link in elements.links for end in ENDS]
    tips, outward = elements.ports[:, :, 0].reshape(-1, 2), -elements.ports[:, :, 1].reshape(-1, 2)
    points, units = shapely.points(tips), elements.get_units(elements.links).repeat(2)
    link_inks, node_inks = elements.get_inks(elements.links), elements.get_inks(elements.nodes)
    hulls = shapely.convex_hull(node_inks)

    def find_neighbors(geometries: Geometries, radius: float) -> tuple[list[int], list[int], Floats]:
        end, other = shapely.STRtree(geometries).query(points, "dwithin", radius * units)
        distances = shapely.distance(points[end], geometries[other]) / units[end]
        is_kept = mask_top_k(end, distances, MAX_NEIGHBORS)
        return end[is_kept].tolist(), other[is_kept].tolist(), distances[is_kept]

    for predicate, names, geometries, radius in (
        ("link_distance", elements.links, link_inks, MAX_LINK_DISTANCE),
        ("node_distance", elements.nodes, hulls, MAX_TEXT_DISTANCE),
    ):
        indices, others, distances = find_neighbors(geometries, radius)
        for index, other, distance in zip(indices, others, to_hundredths(distances), strict=True):
            yield f"{predicate}({ends[index]},{names[other]},{distance})."

    boxes = elements.text_boxes
    indices, others, distances = find_neighbors(boxes, MAX_TEXT_DISTANCE)
    steps = outward * units[:, None]
    rays = shapely.linestrings(np.stack([tips + MIN_RAY_OFFSET * steps, tips + MAX_TEXT_DISTANCE * steps], 1))
    centers = shapely.bounds(boxes).reshape(-1, 2, 2).mean(axis=1)
    misses = shapely.distance(rays[indices], boxes[others]) / units[indices]
    advances = ((centers[others] - tips[indices]) * outward[indices]).sum(axis=1) / units[indices]
    rows = zip(*map(to_hundredths, (distances, misses, advances.clip(-100, 100))), strict=True)
    for index, other, row in zip(indices, others, rows, strict=True):
        yield f"text_distance({ends[index]},{elements.texts[other]},{','.join(map(str, row))})."

    # A link counts as inside a node if both of its ends are, or nearly.
    tree = shapely.STRtree(hulls)
    end_indices, nodes = tree.query(shapely.points(tips - MIN_RAY_OFFSET * steps), "intersects").tolist()
    yield from (
        f"end_inside({ends[i]},{elements.nodes[n]})." for i, n in zip(end_indices, nodes, strict=True)
    )
    texts, nodes = tree.query(shapely.points(centers), "intersects").tolist()
    for text, node in zip(texts, nodes, strict=True):
        yield f"text_inside({elements.texts[text]},{elements.nodes[node]})."
