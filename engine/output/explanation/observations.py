"""States the measurement behind a constraint in English, such as "it leans 57°"."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from inklogic.core.printable import counted
from inklogic.geometry.relations.figures import COMPASS, FigureRows
from inklogic.geometry.relations.measures import measure_axis_tilt, measure_reach
from inklogic.geometry.relations.vocabulary import ZONES
from inklogic.matching.perception.summary import name_zone

MAX_LEVEL_DEGREES = 3
_BEARINGS = (  # counterclockwise, every 45 degrees
    *("to the right of", "to the upper right of", "above", "to the upper left of"),
    *("to the left of", "to the lower left of", "below", "to the lower right of"),
)


@dataclass(frozen=True)
class Observation:
    """One constraint's measure, with what is needed to convert it to the drawing's terms."""

    value: float
    arguments: tuple[FigureRows, ...]  # one row each
    symbol_size: float  # in the figures' units
    is_page_scale: bool  # whether those are the page's units; a loose form's are relative to the symbol


def _format_degrees(value: float, _: Observation) -> str:
    return f"{value:.0f}°"


def _format_percent(value: float, _: Observation) -> str:
    return f"{value:.0%}"


def _format_ratio(value: float, _: Observation) -> str:
    return f"{value:.1f}" if value < 20 else "over 20"


def _format_difference(value: float, observation: Observation) -> str:
    """Return the ratio a / b for the relative difference (a - b) / (a + b)."""
    return _format_ratio((1 + value) / max(1 - value, 1e-6), observation)


def _format_distance(value: float, observation: Observation) -> str:
    return f"{abs(value) * measure_reach(*observation.arguments[:2])[0] / observation.symbol_size:.0%}"


def _format_size(value: float, observation: Observation) -> str:
    return f"{value if observation.is_page_scale else value / observation.symbol_size:.0%}"


_OF_SYMBOL = "{} of the symbol's size"
_GAP = _format_distance, f"the gap is {_OF_SYMBOL}"
_PROTRUSION = _format_distance, f"it sticks out by {_OF_SYMBOL}"
# For each relation: how to format its measure and its limit, and the clause that takes the measure.
_QUANTITIES: dict[str, tuple[Callable[[float, Observation], str], str]] = {
    "straight": (_format_percent, "it bows by {} of its length"),
    "circular": (_format_percent, "it deviates from a circular arc by {}"),
    "oval": (_format_percent, "it deviates from an ellipse by {}"),
    "closed": (_format_percent, "the gap between its ends is {} of its length"),
    "plain": (_format_degrees, "its turns add up to {}"),
    "separate": (_format_percent, "it is {} of its stroke"),
    "filled": (_format_ratio, "its pen path is {} times its width"),
    **dict.fromkeys(("under-half", "over-half"), (_format_degrees, "it sweeps {}")),
    "polygonal": (_format_percent, "{} of it is straight"),
    "boxy": (_format_percent, "it fills {} of one"),
    "rounded": (_format_percent, "its corner radius is {} of its size"),
    "scalloped": (lambda value, _: f"{value:.0f}", "the number of its notches is {}"),
    **dict.fromkeys(
        ("larger-than-writing", "smaller-than-writing"), (_format_ratio, "it is {} letter heights across")
    ),
    "half-arc": (_format_degrees, "its sweep differs from 180° by {}"),
    **{f"bulges-{name}": (_format_degrees, "its bulge points {} away from there") for name in COMPASS},
    "inflected": (_format_degrees, "it bends back by {}"),
    "wavy": (_format_degrees, "its third bend is {}"),
    "spiral": (_format_degrees, "it turns {} in one direction"),
    "horizontal": (_format_degrees, "it is tilted {}"),
    "vertical": (_format_degrees, "it leans {}"),
    **dict.fromkeys(("elongated", "non-elongated"), (_format_ratio, "it is {} times as long as it is wide")),
    "thin": (_format_size, "its width is {} of {scale}"),
    **dict.fromkeys(("tiny", "small", "large", "huge"), (_format_size, "its size is {} of {scale}")),
    **dict.fromkeys(("connects", "meets", "touches", "tangent", "coincident", "apart", "near"), _GAP),
    "intersects": (_format_distance, f"the crossing is {_OF_SYMBOL} from the nearest end"),
    "overlaps": (_format_distance, f"the overlap is {_OF_SYMBOL}"),
    "inside": _PROTRUSION,
    "contains": (_format_distance, f"that sticks out by {_OF_SYMBOL}"),
    **dict.fromkeys(
        ("inside-centered", "above-centered", "right-centered"),
        (_format_distance, f"it is off center by {_OF_SYMBOL}"),
    ),
    **dict.fromkeys(("collinear", "aligned"), (_format_percent, "it is out of line by {} of their span")),
    "evenly-spaced": (_format_percent, "it is off the midpoint by {} of their span"),
    **dict.fromkeys(
        ("upright-symmetry", "level-symmetry", "symmetry"),
        (_format_percent, "it differs from its mirror image by {} of its size"),
    ),
    **dict.fromkeys(("parallel", "acute"), (_format_degrees, "the angle between them is {}")),
    "perpendicular": (_format_degrees, "they are {} off a right angle"),
    "same-length": (_format_difference, "one is {} times as long as the other"),
    "longer": (_format_difference, "it is {} times as long"),
    "same-size": (_format_difference, "one is {} times as large as the other"),
    "larger": (_format_difference, "it is {} times as large"),
}
_BEARING_RELATIONS = (
    *("above", "below", "left", "right", "higher", "further-left"),
    *("upper-left", "upper-right", "lower-left", "lower-right"),
)


def phrase_observation(relation: str, observation: Observation, limit: float) -> tuple[str, str | None]:
    """Return a clause with the measurement, and `limit` in the same terms if the clause has a number."""
    if clause := _phrase_qualitative(relation, observation):
        return clause, None
    if relation not in _QUANTITIES:
        return f"it measures {observation.value:.2g}", f"{limit:g}"
    format_value, template = _QUANTITIES[relation]
    scale = "a typical stroke's on this page" if observation.is_page_scale else "the symbol's size"
    return template.format(format_value(observation.value, observation), scale=scale), format_value(
        limit, observation
    )


def _phrase_qualitative(relation: str, observation: Observation) -> str | None:
    """Return a clause for a measure that is a count, a direction or a sentinel value, or else None."""
    value, a, b = observation.value, observation.arguments[0], observation.arguments[-1]
    is_centered = relation in ("above-centered", "right-centered")
    if relation in _BEARING_RELATIONS or (is_centered and value == 1):
        x, y = (a.center - b.center)[0]
        return f"it is {_BEARINGS[round(np.degrees(np.arctan2(-y, x)) / 45) % 8]} it"
    if relation.removeprefix("at-") in ZONES and relation.startswith("at-"):
        return f"it is at the {name_zone(a.center[0], np.concatenate([b.low, b.high]))}"
    match relation:
        case "pos-slope" | "neg-slope":
            tilt = measure_axis_tilt(a.axis)[0]
            if not MAX_LEVEL_DEGREES <= abs(tilt) <= 90 - MAX_LEVEL_DEGREES:
                return f"it is {'horizontal' if abs(tilt) < 45 else 'vertical'}"
            return f"it {'rises' if tilt > 0 else 'falls'} at {abs(tilt):.0f}°"
        case "unbroken":
            return f"it has {counted(round(value), 'pen lift')}"
        case "dashed" | "dotted":
            return f"it is {'' if value else 'not '}drawn that way"
        case "behind":
            distance = _OF_SYMBOL.format(_format_distance(value, observation))
            return f"it lies {distance} {'back from' if value >= 0 else 'beyond'} that end"
        case "leftward":
            return f"it is on the {'left' if value > 0 else 'right'}"
        case "intersects" | "overlaps" if value == 0:
            return f"they do not {'cross' if relation == 'intersects' else 'overlap'}"
        case "inside" | "inside-centered" | "contains" if value == 1:
            return f"{'that' if relation == 'contains' else 'it'} lies outside"
        case "inside" | "contains" if value == 0:
            return f"{'that' if relation == 'contains' else 'it'} lies wholly inside"
    if _QUANTITIES.get(relation) == _GAP and _format_distance(value, observation) == "0%":
        return "there is no gap"
    return None
