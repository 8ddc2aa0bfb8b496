"""Dashed and dotted primitives within one symbol, whose strokes are not bridged as those of a page are."""

from inklogic.core.resampling import resample_path
from inklogic.geometry.primitives.dash_chains import bridge_chain, find_dash_chains
from inklogic.geometry.primitives.fitting import SAMPLE_COUNT, fit_arc, measure_bend
from inklogic.geometry.primitives.fragments import Fragments
from inklogic.geometry.primitives.primitive import Primitive
from inklogic.geometry.primitives.repeats import MIN_REPEAT_COUNT
from inklogic.geometry.primitives.runs import MAX_ARC_ERROR, MAX_JOINED_BEND, MIN_ARC_BEND, is_ellipse


def find_dashed_primitives(fragments: Fragments) -> list[Primitive]:
    """Return each chain of dashes or dots between corners as every kind of primitive that it fits."""
    primitives = []
    strokes = [fragments.path(run) for run in fragments.of_stroke]
    for chain in find_dash_chains(strokes, MIN_REPEAT_COUNT, turns_corners=False):
        samples = resample_path(bridge_chain(strokes, chain), SAMPLE_COUNT)[None]
        (deviation,), (error,) = measure_bend(samples), fit_arc(samples)[0]
        fits = {
            "line": deviation < MAX_JOINED_BEND,
            "arc": deviation > MIN_ARC_BEND and error < MAX_ARC_ERROR,
            "ellipse": is_ellipse(samples)[0],
            "curve": True,
        }
        ink = frozenset(fragment for stroke in chain.strokes for fragment in fragments.of_stroke[stroke])
        primitives += [
            Primitive(kind, ink, samples[0], line_style=chain.style) for kind, fit in fits.items() if fit
        ]
    return primitives
