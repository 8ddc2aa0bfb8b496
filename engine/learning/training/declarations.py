"""Generates the .shapes statements that a domain lacks for the labels of its training ink."""

from collections.abc import Sequence

from inklogic.core.errors import InklogicError
from inklogic.core.labels import IGNORED
from inklogic.core.sketch import LabeledSketch
from inklogic.language.domain import Domain
from inklogic.language.expander import ANY_NODE, UNRECOGNIZED
from inklogic.learning.training.dataset import MIN_LABEL_EXAMPLES, count_labels

DECLARATIONS_FILE_NAME = "labels.shapes"
HEADING = "# Labels of the training ink that no shape describes yet. A shape of the same name takes over.\n"
# Default labels, for a domain that declares no writing or no wiring.
WRITING, WIRE = "text", "wire"


def generate_missing_statements(domain: Domain, examples: Sequence[LabeledSketch]) -> str:
    known = {*domain.symbol_labels, *domain.bulk_labels, IGNORED, UNRECOGNIZED}
    undeclared = {
        label for label, count in count_labels(examples).items() if count >= MIN_LABEL_EXAMPLES
    } - known
    for label in undeclared:
        if '"' in label or label.splitlines() != [label] or label == ANY_NODE:
            raise InklogicError(f"{label!r} cannot be the name of a symbol; rename that label")
    is_writing, is_wire = (
        WRITING in undeclared and not domain.writing,
        WIRE in undeclared and not domain.wiring,
    )
    symbols = sorted(undeclared.difference([WRITING] * is_writing, [WIRE] * is_wire))
    link_labels = {
        symbol.label for example in examples for symbol in example.symbols if symbol.source and symbol.target
    }
    links = [label for label in symbols if label in link_labels]
    placements = [f"inside {ANY_NODE}", f"beside {ANY_NODE}", *(f'beside "{link}"' for link in links)]
    lines = [f'label "{label}"' for label in symbols]
    lines += [f'link "{link}": from {ANY_NODE} to {ANY_NODE}' for link in links]
    lines += [f'writing "{WRITING}": {" or ".join(placements)}'] * is_writing + [f'wiring "{WIRE}"'] * is_wire
    return "".join(f"{line}\n" for line in lines)
