"""The `describe` entry point."""

import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from inklogic.core.errors import InkError, InklogicError
from inklogic.core.sketch import Sketch
from inklogic.formats.sources import Ink, load_sketch, prefix_limit_errors
from inklogic.geometry.primitives.normalized_ink import NormalizedInk
from inklogic.language.directories import read_example
from inklogic.language.domain import Domain, DomainLike, load_domain
from inklogic.language.expander import ANY_NODE, UNRECOGNIZED
from inklogic.language.forms import Form
from inklogic.language.syntax import ANY_ORIENTATION, LOOSELY, MIRRORED
from inklogic.matching.beam import get_beam_searches
from inklogic.matching.perception.description import Description
from inklogic.matching.perception.inner_text import remove_inner_text
from inklogic.matching.perception.naming import has_numbered_names
from inklogic.matching.perception.perceiver import build_description
from inklogic.matching.perception.settings import PerceptionRules

DEFAULT_NAME = "symbol"


def describe(
    path_or_strokes: Ink,
    domain: DomainLike | None = None,
    *,
    name: str | None = None,
    any_orientation: bool = False,
    mirrored: bool = False,
    keep_text: bool = False,
    settings: Mapping[str, int] | None = None,
) -> Description:
    """Describe the ink as one symbol, using the shapes and the perception.lp of `domain`.

    Handwriting inside a closed outline is left out, unless `keep_text` is set.
    """
    sketch, loaded = load_sketch(path_or_strokes), None if domain is None else load_domain(domain)
    label = validate_label(name or Path(sketch.file or DEFAULT_NAME).stem, sketch)
    rules = PerceptionRules(loaded.own_programs if loaded else (), settings)
    known_shapes = [beam for beam in get_beam_searches(loaded) if beam.form.label != label] if loaded else []
    with prefix_limit_errors(sketch):
        sketch, text_stroke_count = (sketch, 0) if keep_text else remove_inner_text(sketch)
        modifiers = get_shape_modifiers(any_orientation, mirrored)
        description = build_description(build_closeup(sketch), label, rules, known_shapes, modifiers)
    return replace(description, text_stroke_count=text_stroke_count)


def describe_example(
    domain: Domain, form: Form, settings: Mapping[str, int] | None = None, numbered: bool = False
) -> Description:
    """Return the description of the first example of `form`, with its own part names unless `numbered`."""
    return build_description(
        build_closeup(Sketch(tuple(read_example(form.examples[0])))),
        form.label,
        PerceptionRules(domain.own_programs, settings),
        [beam for beam in get_beam_searches(domain) if beam.form.label in form.dependencies - {form.label}],
        get_shape_modifiers(form.is_rotation_invariant, False),
        numbered or has_numbered_names(form),
    )


def get_shape_modifiers(any_orientation: bool, mirrored: bool) -> tuple[str, ...]:
    return (LOOSELY, *[ANY_ORIENTATION] * any_orientation, *[MIRRORED] * mirrored)


def build_closeup(sketch: Sketch) -> NormalizedInk:
    normalized_ink = NormalizedInk.from_sketch(sketch)
    if normalized_ink is None:
        raise InkError(f"{sketch.name}: there is no shape to describe, only a dot or no ink at all")
    return normalized_ink


def validate_label(name: str, sketch: Sketch) -> str:
    """Return `name` with whitespace and accents normalized, or raise if it cannot be a label."""
    label = unicodedata.normalize("NFC", " ".join(name.split()))  # some file systems decompose accents
    if not label or '"' in label or not label.isprintable():
        raise InklogicError(
            f"{sketch.name}: a shape's name must be printable, with no double quote: {name!r}"
        )
    if label in (ANY_NODE, UNRECOGNIZED):
        raise InklogicError(f"{sketch.name}: {label!r} is a reserved word; give the shape another name")
    return label
