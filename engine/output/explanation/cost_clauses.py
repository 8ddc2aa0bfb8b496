"""An English clause for each cost reason of rules/interpretation."""

from typing import Any

# The kinds of evidence: the label's shape rule, a learned model, and the rest of the page.
RULE, LEARNED, CONTEXT = "rule", "learned", "context"
_RULE_REASONS = frozenset(
    [
        *("shape_mismatch", "constraints", "matches_no_rule", "never_proposed", "stray_ink", "ink_left_over"),
        *("stroke_with_no_part", "explains_less_ink", "explains_more_ink", "a_new_rule_fits_better"),
        *("fits_no_better", "is_a_special_case", "stray_detail", "satisfies_more_constraints", "fits_better"),
    ]
)
_LEARNED_REASONS = frozenset(
    [
        *("appearance", "unlike_its_parts", "order_of_drawing", "seldom_right", "seldom_drawn", "confusable"),
        *("looks_like_drawing", "looks_like_writing", "unlike_a_wire", "unlike_its_example", "poorly_drawn"),
        *("unlike_its_role", "looks_like_several_symbols", "looks_incomplete"),
    ]
)
_CLAUSES = {
    "a_new_rule_fits_better": "an untrained shape fits the same ink better",
    "absorbs_a_symbol": "it would take in a stroke that matches another symbol",
    "appearance": "it does not look like one",
    "confusable": "its recogniser often confuses this label",
    "constraints": "it breaks constraints of its description",
    "beside_the_middle_of_a_wire": "writing would be beside a wire, and not at its end",
    "distance_from_its_owner": "writing would be far from its owner",
    "does_not_return": "it does not return to its source",
    "end_distance": "its {} stops short of what it joins",
    "example_is_like_much_else": "its example is like much else on the page",
    "explains_less_ink": "it leaves out a part that a trained shape explains",
    "explains_more_ink": "the present reading has a part that the trained shape leaves unexplained",
    "fits_better": "the present label's rule fits the same ink clearly better",
    "fits_no_better": "it fits no better than the trained shape on the same ink",
    "free_end_is_at_a_node": "its {} should be free, but touches a node",
    "has_a_wire_for_each_port": "the present label has a wire for each port",
    "has_no_owner": "writing would belong to nothing",
    "has_no_wire": "no wire comes to it",
    "holds_other_ink": "other ink lies inside it",
    "ink_left_over": "some of its ink plays no part",
    "is_not_described_as_dashed": "it is dashed or dotted, which its shape does not describe",
    "is_a_special_case": "the present label is the more specific shape, which is preferred",
    "is_inside_a_symbol": "this ink is inside a symbol, as its text would be",
    "large_for_its_page": "it is large for a symbol on this page",
    "leaves_ink_out": "it leaves out ink close by that leads nowhere",
    "lies_between_wires": "this ink lies between wires",
    "lies_in_a_smaller_symbol": "writing would belong to an outer symbol",
    "looks_like_drawing": "ink that looks like drawing would be writing",
    "looks_incomplete": "it leaves out ink that seems to belong with it",
    "looks_like_several_symbols": "its ink does not seem to belong together",
    "looks_like_writing": "ink that looks like writing would be drawing",
    "matches_no_rule": "its rule does not match",
    "never_proposed": "its rule does not match",
    "takes_part_of_a_ready_made_shape": "it would have only part of a shape that was placed whole",
    "takes_ready_made_ink_for_a_slip": "it would treat a placed shape as a slip of the pen",
    "found_by_its_expert": "the {} recogniser, which is best at this label, found the present reading",
    "loose_end": "its {} would be a loose end",
    "made_of_parts_of_strokes": "it is patched together from parts of strokes",
    "may_repeat_any_number_of_times": "the present reading has a part that may repeat any number of times",
    "merges_with_a_link": "its {} would end on another link",
    "nothing_at_port": "nothing comes to its port {}",
    "one_more_symbol": "any symbol has a small price",
    "order_of_drawing": "it was not drawn in the way that one usually is",
    "overflows_its_owner": "writing would stick out of its owner",
    "runs_backwards": "it would run up or to the left, although both directions match",
    "part_of_a_stroke": "it would have only part of a stroke",
    "parted_from_its_phrase": "a word would be parted from its phrase",
    "poorly_drawn": "it would be a poor drawing of one",
    "returns_to_its_source": "it would return to its own source",
    "satisfies_more_constraints": "the present reading satisfies a more detailed description",
    "seen_as_a_whole": "the present label explains more of the strokes as one shape",
    "seldom_drawn": "this form was seldom drawn in the training ink",
    "seldom_right": "this label is seldom the right one",
    "shape_mismatch": "it breaks constraints of its shape",
    "small_for_its_page": "it is small for a symbol on this page",
    "spans_a_change_of_density": "its ink spans a change of density",
    "spans_a_pause": "its ink spans a pause",
    "spans_a_weak_tie": "few constraints hold its ink together",
    "stands_alone": "this ink stands apart from any line of writing",
    "stray_detail": "some of its ink plays no part",
    "stray_ink": "some of its ink plays no part",
    "stroke_with_no_part": "one of its strokes plays no part",
    "takes_a_wire_for_writing": "a wire at its input would not be wire",
    "too_few_wires": "it has fewer wires than ports",
    "too_many_wires": "it has more wires than ports",
    "touch_up": "it would take in another stroke as a touch-up",
    "unlike_a_wire": "ink that is unlike wire would be wire",
    "unlike_its_example": "it is unlike the example",
    "unlike_its_parts": "its pieces do not look like parts of one",
    "unlike_its_role": "its ink looks like writing, or like another kind of drawing",
    "unlike_the_others_it_is_a_dead_end": "it has one wire, while others of its kind lie between wires",
    "unrecognised_ink": "other ink would be left unrecognised",
    "verdict": "the {} recogniser's verdict is against it",
    "writing_touches_a_wire": "writing would touch a wire",
}


def classify_reason(reason: Any) -> str:
    """Return RULE, LEARNED or CONTEXT for the parsed `reason` of a cost."""
    name = str(reason[0] if isinstance(reason, list) and reason else reason)
    return RULE if name in _RULE_REASONS else LEARNED if name in _LEARNED_REASONS else CONTEXT


def get_cost_clause(reason: Any) -> str | None:
    name, *details = reason if isinstance(reason, list) and reason else [reason]
    template = _CLAUSES.get(str(name))
    return template.format(*details, "") if template else None
