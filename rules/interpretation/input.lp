% The input predicates of the interpretation rules. Lengths are in hundredths of the page's unit. Costs, logits
% and negative log-likelihoods (Nll) are in hundredths of a nat. Users' rules read the surprise_* predicates,
% writing_odds/2 and unfamiliar/2, and may override any constant, so those names are fixed.

% ---------------------------------------------------------------- the ink

% fragment(Fragment, Stroke, Length, PercentOfStroke): a stroke's fragments have consecutive numbers.
#defined fragment/4.
% writing_odds(Stroke, Logit): handwriting against drawing.
#defined writing_odds/2.
% nll_as_nothing(Fragment, Nll): that it is part of no fitted label.
#defined nll_as_nothing/2.
% word(Word, Size), in_word(Word, Stroke): strokes that are one piece of text, if they are writing.
#defined word/2.
#defined in_word/2.
% in_phrase(Word, Phrase): the words of a phrase are probably one text.
#defined in_phrase/2.

% ---------------------------------------------------------------- the candidates

% candidate(Symbol, Label), covers(Symbol, Fragment)
#defined candidate/2.
#defined covers/2.
% proposed_by(Symbol, Recognizer)
#defined proposed_by/2.
% kept(Symbol): an earlier run chose it, and it is outside the mask of this one.
#defined kept/1.
% reversed_link(Symbol): it runs up or to the left, and the same match with its ends swapped is as good.
#defined reversed_link/1.
% matched(Symbol, Cost): a rule matches it, at the cost of its form and its violated constraints.
#defined matched/2.
% special_case(Symbol, Depth): the number of ancestors of its shape.
#defined special_case/2.
% stray(Symbol, Length): its ink that no part of the shape explains.
#defined stray/2.
% surprise_as_label(Symbol, Nll): the spatial scorer's, that this ink has this label.
#defined surprise_as_label/2.
% unfamiliar(Symbol, Nll): its form is new or edited since the fit, or it is cut from a stroke that
% nothing else explains. Nll is that of being any symbol.
#defined unfamiliar/2.
% rare_form(Symbol): it is unfamiliar because the training ink had too few instances of its form.
#defined rare_form/1.
% surprise_by_parts(Symbol, Nll): that its fragments are parts of this label, summed.
#defined surprise_by_parts/2.
% nll_in_order(Symbol, Nll): the temporal recognizer's.
#defined nll_in_order/2.
% spans_break(Symbol, Segmenter), spans_strong_break(Symbol, Segmenter): the segmenter splits its ink.
#defined spans_break/2.
#defined spans_strong_break/2.
% presegment: no candidate may span a strong break.
#defined presegment/0.
% A loosely matched symbol also has the facts of rules/matching/whole.lp, and
% for each stroke but its largest, lesser_stroke(Symbol, Stroke) or, if no part uses it, idle_stroke.
#defined idle_stroke/2.
#defined lesser_stroke/2.
% beside_stroke(Symbol, Stroke, Length): a possible touch-up stroke, and its length that is not a retrace.
#defined beside_stroke/3.
% nll_as_touch_up(Symbol, Stroke, Nll): that the two belong together, if that was fitted.
#defined nll_as_touch_up/3.

% ---------------------------------------------------------------- wires, if the domain has them

% surprise_as_wire(Fragment, Nll), if that was fitted. Otherwise:
#defined surprise_as_wire/2.
% fragment_form(Fragment, PercentBent, DegreesTurnedAtItsStart, DegreesFromAnAxis, StrokeExtent)
#defined fragment_form/5.
% pen_end(Fragment, End, Gap): a stroke ends in this fragment, at distance Gap from any other stroke.
#defined pen_end/3.
% extent(Symbol, Size): the longer side of its box.
#defined extent/2.
% lead(Symbol, Fragment): another stroke ends in this fragment, in the symbol or close to it.
#defined lead/2.
% port_gap(Symbol, Port, Gap): from the nearest end or corner of other ink, if the scorer does not know it.
#defined port_gap/3.
% fitted_port_gap(Symbol, Port, Gap): the same, if the scorer does know it.
#defined fitted_port_gap/3.
% near_port(Symbol, Port, Fragment)
#defined near_port/3.

% ---------------------------------------------------------------- proximity

% end_distance(Link, source or target, Symbol, Distance, Miss): Miss is the distance from the end's ray.
#defined end_distance/5.
% word_distance(Word, Symbol, Distance), word_inside(Word, Symbol, Percent). The Symbol may be wire(Fragment).
#defined word_distance/3.
#defined word_inside/3.
% encloses(Outer, Inner), if the domain has a nest statement.
#defined encloses/2.
% symbol_gap(Symbol, Other, Distance), up to one unit, if the domain expects them to touch or be near.
#defined symbol_gap/3.
#const touch_gap = 12.
#const near_gap = 60.

% ---------------------------------------------------------------- the domain's other statements

% link(Label), may_join(Label, source or target, Kind), may_write(inside or beside, Kind),
% may_nest(InnerKind, OuterKind), wiring(Label)
#defined wiring/1.
#defined link/1.
#defined may_join/3.
#defined may_write/2.
#defined may_nest/2.
