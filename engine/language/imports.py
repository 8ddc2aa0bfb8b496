"""Merges an imported domain's definitions into the importing domain's."""

from dataclasses import replace

from inklogic.language.expander import ANY_NODE
from inklogic.language.names import make_unknown_name_error
from inklogic.language.syntax import ITSELF, NOTHING, Definitions, Import


def merge_import(own: Definitions, imported: Definitions, statement: Import) -> Definitions:
    """Return the merged definitions. `own` takes precedence; shapes not in `statement` become parts."""
    available = {shape.name for shape in imported.shapes if shape.is_symbol} | {
        bare.label for bare in imported.labels
    }
    for name in statement.names:
        if name not in available:
            raise make_unknown_name_error(
                f"shape of {statement.domain!r}:", name, available, statement.source
            )
    hidden = available.difference(statement.names or available)
    defined, linked = {shape.name for shape in own.shapes}, {link.label for link in own.links}

    def filter_visible(kinds: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(kind for kind in kinds if kind not in hidden or kind in (ANY_NODE, NOTHING, ITSELF))

    shapes = [replace(item, is_symbol=item.is_symbol and item.name not in hidden) for item in imported.shapes]
    links = [
        replace(item, ends={end: filter_visible(kinds) or (ANY_NODE,) for end, kinds in item.ends.items()})
        for item in imported.links
    ]
    writings = [
        replace(item, placements=tuple(rule for rule in item.placements if filter_visible(rule[1:])))
        for item in imported.writings
    ]
    nests = [
        replace(item, inner=filter_visible(item.inner), outer=filter_visible(item.outer))
        for item in imported.nests
    ]
    return Definitions(
        shapes=own.shapes + [item for item in shapes if item.name not in defined],
        links=own.links + [item for item in links if item.label not in hidden | linked],
        writings=own.writings or writings,
        wirings=own.wirings or imported.wirings,
        labels=own.labels + [item for item in imported.labels if item.label not in hidden],
        nests=own.nests + nests,
        expectations=own.expectations
        + [
            replace(item, kinds=filter_visible(item.kinds))
            for item in imported.expectations
            if filter_visible(item.others) == item.others
        ],
    )
