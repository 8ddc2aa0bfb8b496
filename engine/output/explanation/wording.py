"""Formats probabilities, labels, rule locations and sentence trees as text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import exp
from pathlib import Path

import numpy as np

from inklogic.core.printable import printable
from inklogic.language.domain import Domain
from inklogic.language.english import make_sentence, phrase_symbol
from inklogic.language.expander import UNRECOGNIZED
from inklogic.output.braille import render_braille
from inklogic.output.explanation.remark import Remark

PROTOTYPE_ROWS = 4
MAX_EXPONENT = 50


def format_probability(probability: float) -> str:
    return "under 1%" if probability < 0.01 else "over 99%" if probability > 0.99 else f"{probability:.0%}"


def convert_margin(margin: float) -> float:
    """Return the probability of the worse of two solutions, taking costs as negative log-likelihoods."""
    return 1 / (1 + exp(min(margin, MAX_EXPONENT)))


def phrase_label(label: str, domain: Domain) -> str:
    """Return `label` as it follows "is": "a node", but "text"."""
    is_mass_noun = label == UNRECOGNIZED or (domain.writing is not None and label == domain.writing.label)
    return label if is_mass_noun else phrase_symbol(label)


def format_location(file: str, line: int | None, directory: Path) -> str:
    """Return "file:line" relative to the domain's `directory`. An imported file keeps its domain's name."""
    path = Path(file)
    relative = path.relative_to(directory) if path.is_relative_to(directory) else Path(*path.parts[-2:])
    return f"{relative.as_posix()}:{line}"


def add_locations(remarks: Iterable[Remark], directory: Path) -> tuple[Remark, ...]:
    return tuple(
        replace(
            remark,
            location=format_location(remark.file, remark.line, directory) if remark.file else None,
            children=add_locations(remark.children, directory),
        )
        for remark in remarks
    )


def complete_clause(clause: Remark, prefix: str = "", children: Iterable[Remark] = ()) -> Remark:
    """Return `clause` as a sentence. `prefix` keeps its case, since it may start with a symbol's id."""
    text = f"{prefix}{clause.text}." if prefix else make_sentence(clause.text)
    return replace(clause, text=text, children=(*clause.children, *children))


def format_sentences(remarks: Sequence[Remark], indent: str = "") -> Iterator[str]:
    """Yield a line for each sentence, with its location, its prototype in Braille, and its children."""
    for remark in remarks:
        yield printable(f"{indent}{remark.text}" + f"   {remark.location}" * bool(remark.location))
        if remark.paths:
            yield from (
                f"{indent}  {row}"
                for row in render_braille(list(map(np.array, remark.paths)), PROTOTYPE_ROWS)
            )
        yield from format_sentences(remark.children, indent + "  ")
