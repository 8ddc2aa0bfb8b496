"""Creates links that end on another link, which a domain may allow while its ink seldom shows it."""

from dataclasses import replace

import numpy as np
from scipy.spatial import cKDTree

from inklogic.core.arrays import Floats, dot, norm, normalize_vectors
from inklogic.core.sketch import LabeledSketch, Symbol
from inklogic.language.domain import Domain
from inklogic.learning.training.augmentation.excerpts import keep_symbols

MAX_ATTEMPTS = 25
MAX_COSINE = 0.4  # of the angle between the two links
TIP_RADIUS, CLEARANCE, OFFSET_STD = 0.6, 0.1, 0.03  # in units


def allows_merges(domain: Domain) -> bool:
    return any(kind in domain.links for link in domain.links.values() for kind in link.ends["target"])


def merge_links(
    example: LabeledSketch, domain: Domain, unit: float, rng: np.random.Generator
) -> LabeledSketch:
    """Return one link with its nodes, and up to two others moved, with their sources, to end on it."""
    strokes, by_id = list(example.sketch.strokes), {symbol.id: symbol for symbol in example.symbols}
    links = [
        symbol
        for symbol in example.symbols
        if symbol.label in domain.links and by_id.keys() >= {symbol.source, symbol.target}
    ]
    if len(links) < 2:
        return example

    def select_with_text(*ids: str | None) -> list[Symbol]:
        return [symbol for symbol in example.symbols if symbol.id in ids or symbol.owner in ids]

    def get_points(symbols: list[Symbol]) -> Floats:
        return np.concatenate([strokes[span.stroke][:, :2] for symbol in symbols for span in symbol.ink])

    def get_shaft(link: Symbol) -> Floats:
        return max(
            (strokes[span.stroke][:, :2] for span in link.ink), key=lambda path: np.ptp(path, axis=0).max()
        )

    host = links[int(rng.integers(len(links)))]
    kept, line, merge_count = select_with_text(host.id, host.source, host.target), get_shaft(host), 0
    for link in (links[index] for index in rng.integers(len(links), size=MAX_ATTEMPTS)):
        moved, position = select_with_text(link.id, link.source), int(len(line) * rng.uniform(0.25, 0.7))
        moved_strokes, kept_strokes = (
            {span.stroke for symbol in group for span in symbol.ink} for group in (moved, kept)
        )
        if (
            host.label not in domain.links[link.label].ends["target"]
            or moved_strokes & kept_strokes
            or merge_count == 2
        ):
            continue
        ink, path = get_points([link]), get_shaft(link)
        tip = ink[cKDTree(get_points([by_id[str(link.target)]])).query(ink)[0].argmin()]
        heading = normalize_vectors(tip - path[np.abs(norm(path - tip) - TIP_RADIUS * unit).argmin()])
        host_direction = normalize_vectors(
            line[min(position + 3, len(line) - 1)] - line[max(position - 3, 0)]
        )
        shift = line[position] - tip + rng.normal(0, OFFSET_STD * unit, 2)
        body = get_points(moved)[norm(get_points(moved) - tip) > TIP_RADIUS * unit] + shift
        if (
            abs(dot(heading, host_direction)) < MAX_COSINE
            and (cKDTree(get_points(kept)).query(body)[0] > CLEARANCE * unit).all()
        ):
            for stroke_index in moved_strokes:
                strokes[stroke_index] = np.hstack(
                    [strokes[stroke_index][:, :2] + shift, strokes[stroke_index][:, 2:]]
                )
            kept += [replace(symbol, target=host.target) if symbol is link else symbol for symbol in moved]
            merge_count += 1
    return keep_symbols(example.replace_ink(strokes, example.symbols), kept) if merge_count else example
