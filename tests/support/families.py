"""Compares an exported GEDCOM file with the families in tests/labels/family_ties.json.

They are model-labelled: proposed from the geometry of the labelled symbols, then checked against pictures.
A person is the index of their symbol in the InkML file. In w01-7, one small box is labelled as text.
"""

import json
import re
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from inklogic import export
from inklogic.core.methods import Method
from inklogic.formats.labeled_inkml import read_labeled
from inklogic.recognition.pipeline import run_pipeline
from inklogic.recognition.recognizer import Recognizer, load_recognizer

FAMILIES = json.loads((Path(__file__).parents[1] / "labels" / "family_ties.json").read_text())


class FamilyScore(NamedTuple):
    correct: int
    expected: int
    exported: int


def recognize_held_out(example, domain):
    """Return the diagram by the models of `domain` that were fitted without the example's writer."""
    recognizer = load_recognizer(domain, Method(transcribe=False))
    parameters = recognizer.parameters.exclude_writer(example.writer)
    return run_pipeline(example.sketch, Recognizer(recognizer.domain, parameters, recognizer.method))


def score_families(file, domain):
    """A family is right if its partners, children, their sexes, and its marriage or divorce all are."""
    example = read_labeled(file)
    diagram = recognize_held_out(example, domain)
    true_owners = {
        point: index
        for index, symbol in enumerate(example.symbols)
        if symbol.label != "other"
        for point in list_points(symbol)
    }

    def identify_people(tags, record):
        people = set()
        for symbol_id in re.findall(rf"^1 (?:{tags}) @(\w+)@", record, re.MULTILINE):
            symbol = diagram.symbol(symbol_id.lower())
            index = mode(
                [true_owners[point] for point in list_points(symbol) if point in true_owners] or [None]
            )
            people.add((index, symbol.label == "female"))
        return frozenset(people)

    def get_people(indices):
        return frozenset((index, example.symbols[index].label == "female") for index in indices)

    exported = [
        (
            identify_people("HUSB|WIFE", record),
            "divorce" if "\n1 DIV" in record else "marriage" if "\n1 MARR" in record else None,
            identify_people("CHIL", record),
        )
        for record in re.split(r"\n0 @F\d+@ FAM", export(diagram, "gedcom").decode())[1:]
    ]
    expected = {
        (get_people(family["partners"]), family["tie"], get_people(family["children"]))
        for family in FAMILIES[file.stem]
    }
    return FamilyScore(len(expected.intersection(exported)), len(expected), len(exported))


def list_points(symbol):
    return [(stroke, point) for stroke, first, last in symbol.ink for point in range(first, last + 1)]
