"""A diagram as labelled ink, which `train` and `teach` read."""

from dataclasses import replace

from inklogic.core.labels import IGNORED
from inklogic.formats.inkml_writer import serialize_sketch
from inklogic.language.expander import UNRECOGNIZED
from inklogic.recognition.diagram import Diagram


def labelled_inkml(diagram: Diagram) -> str:
    """Return InkML text. Unrecognised ink has no label, unless a correction marked it as no symbol."""
    symbols = [
        replace(symbol, label=IGNORED) if symbol.label == UNRECOGNIZED else symbol
        for symbol in diagram.symbols
        if symbol.label != UNRECOGNIZED or symbol.corrected
    ]
    return serialize_sketch(diagram.sketch, symbols).decode().rstrip()
