"""Encodes "this ink has this label" as an atom. Corrections and why-not questions both assume that atom."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from inklogic.core.errors import InklogicError
from inklogic.core.methods import CONCEPTUAL
from inklogic.language.expander import UNRECOGNIZED
from inklogic.language.names import format_suggestion
from inklogic.matching.candidates import Candidate
from inklogic.matching.ports import estimate_link_ports
from inklogic.models.evidence.spatial import Appearance
from inklogic.recognition.interpretation.scene import Scene
from inklogic.recognition.interpretation.words import Word

PROHIBITIVE_COST = (
    100_000  # the cost of breaking a relaxed hard constraint; it exceeds all of a symbol's other costs
)
MAX_VARIANTS = 5


class LabelAssumption(NamedTuple):
    scene: Scene  # extended with the candidates or the word that the assumption needs
    rules: list[str]  # derive the atom
    candidates: list[int]  # choosing any of these satisfies the assumption
    is_unproposed: bool = False  # no recognizer proposes it, so its one candidate is synthetic


def check_label(scene: Scene, label: str) -> None:
    """Raise InklogicError unless the scene's domain has `label`."""
    labels = sorted({*scene.domain.symbol_labels, *scene.domain.bulk_labels, UNRECOGNIZED})
    if label not in labels:
        hint = format_suggestion(label, labels) or f"; it has {', '.join(labels)}"
        raise InklogicError(f"the domain has no label {label!r}{hint}")


def find_overlapping_candidates(scene: Scene, ink: frozenset[int], indices: Iterable[int]) -> list[int]:
    """Return the candidates among `indices` whose IoU with `ink` is above 0.5, the most probable first."""
    length = scene.fragments.length

    def overlaps_ink(index: int) -> bool:
        other = scene.candidates[index].fragments
        return other == ink or (not other.isdisjoint(ink) and 2 * length(other & ink) > length(other | ink))

    return sorted(
        filter(overlaps_ink, indices),
        key=lambda index: (-(scene.appearances[index].label_probability or 0), scene.candidates[index].rank),
    )


def assume_label(scene: Scene, atom: str, label: str, ink: frozenset[int], exactly: bool) -> LabelAssumption:
    """Return rules by which `atom` holds if `ink` has `label`. Unless `exactly`, an IoU above 0.5 will do."""
    domain, strokes = scene.domain, scene.fragments.strokes(ink)
    if label in domain.symbol_labels:
        return _assume_symbol(scene.with_candidates([label], ink), atom, label, ink, exactly)
    if domain.writing and label == domain.writing.label:
        scene, conditions = _merge_into_word(scene, strokes), [f"written({stroke})" for stroke in strokes]
    else:
        template = "not claims(_,{})" if label == UNRECOGNIZED else "wired({})"
        conditions = [template.format(fragment) for fragment in sorted(ink)]
    return LabelAssumption(scene, [f"{atom} :- {', '.join(conditions)}."], [])


def _assume_symbol(
    scene: Scene, atom: str, label: str, ink: frozenset[int], exactly: bool
) -> LabelAssumption:
    eligible = (
        index
        for index, candidate in enumerate(scene.candidates)
        if candidate.label == label and (candidate.fragments == ink or not exactly)
    )
    ranked = find_overlapping_candidates(scene, ink, eligible)
    indices = sorted({*ranked[:MAX_VARIANTS], *set(ranked).intersection(scene.shortlist)})
    if is_unproposed := not indices:
        ports = estimate_link_ports(ink, scene.fragments) if label in scene.domain.links else {}
        synthetic = Candidate(label, ink, ports, False, sources=frozenset([CONCEPTUAL]))
        indices = [len(scene.candidates)]
        scene = replace(
            scene, candidates=[*scene.candidates, synthetic], appearances=[*scene.appearances, Appearance()]
        )
    body = "chosen({0}), not touched_up({0},_)" if exactly else "chosen({0})"
    rules = [f"{atom} :- {body.format(index)}." for index in indices]
    scene = replace(scene, shortlist=sorted({*scene.shortlist, *indices}))
    return LabelAssumption(scene, rules, indices, is_unproposed)


def _merge_into_word(scene: Scene, strokes: list[int]) -> Scene:
    """Return a copy in which `strokes` leave their words and form one word, in a new phrase."""
    remainders = [
        word._replace(strokes=[stroke for stroke in word.strokes if stroke not in strokes])
        for word in scene.words
    ]
    merged = Word(strokes, 1 + max((word.phrase for word in scene.words), default=0))
    return replace(scene, words=[*(word for word in remainders if word.strokes), merged])
