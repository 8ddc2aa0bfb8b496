"""Stable ids: each id passes to the successor that overlaps its holder most."""

from collections import Counter
from collections.abc import Sequence


def inherit_ids(overlaps: Sequence[Counter[str]], prefix: str, issued_count: int) -> tuple[list[str], int]:
    """Return an id for each successor, given its overlaps by old id, and the new number of issued ids."""
    ids: dict[int, str] = {}
    inherited = set()
    matches = [
        (count, index, name) for index, counts in enumerate(overlaps) for name, count in counts.items()
    ]
    for _, index, name in sorted(matches, key=lambda match: -match[0]):
        if index not in ids and name not in inherited:
            ids[index] = name
            inherited.add(name)
    for index in range(len(overlaps)):
        if index not in ids:
            issued_count += 1
            ids[index] = f"{prefix}{issued_count}"
    return [ids[index] for index in range(len(overlaps))], issued_count
