% The costs of a symbol in isolation.

#const stray_length_cost = 250.
#const no_rule_mismatch = 300.
#const symbol_cost = 10.
#const cut_cost = 150.

% A kind is a label, or "node" for whatever is not a link.
is_link(Symbol) :- candidate(Symbol,Label), link(Label).
kind(Symbol,Label) :- candidate(Symbol,Label).
kind(Symbol,"node") :- candidate(Symbol,_), not is_link(Symbol).

% Ties go to the solution with fewer symbols.
cost(symbol(Symbol),one_more_symbol,symbol_cost) :- chosen(Symbol).

% A live update keeps the symbols outside its mask, unless a correction or a hard constraint forbids one.
#const kept_gain = 10000.
cost(symbol(Symbol),is_outside_the_mask,-kept_gain) :- chosen(Symbol), kept(Symbol).

% A subshape has all the constraints of its parent shape and more, so it needs a bonus to win.
#const special_case_gain = 25.
cost(symbol(Symbol),is_a_special_case,-special_case_gain * Depth) :- chosen(Symbol), special_case(Symbol,Depth).

% ---------------------------------------------------------------- evidence

% The method's file selects and weights the evidence: weight(Symbol, Source, Percent).
#defined weight/3.
#defined evidence/4.
weighed(Symbol,Source,Reason,Amount * Percent / 100) :-
    chosen(Symbol), evidence(Symbol,Source,Reason,Amount), weight(Symbol,Source,Percent), Percent != 0.
cost(symbol(Symbol),Reason,Amount) :- weighed(Symbol,_,Reason,Amount).

mismatch(Symbol,Cost) :- matched(Symbol,Cost).
mismatch(Symbol,no_rule_mismatch) :- candidate(Symbol,_), not matched(Symbol,_).
evidence(Symbol,conceptual,shape_mismatch,Cost) :- matched(Symbol,Cost), not described(Symbol,_,_,_).
evidence(Symbol,conceptual,stray_ink,Length * stray_length_cost / 100) :- stray(Symbol,Length).
evidence(Symbol,conceptual,matches_no_rule,no_rule_mismatch) :- candidate(Symbol,_), not matched(Symbol,_).

% Without this, one wrong symbol over much ink would be cheap.
evidence(Symbol,parts,unlike_its_parts,Nll) :- surprise_by_parts(Symbol,Nll).

% ---------------------------------------------------------------- where its ink begins and ends

% With presegmentation, the other two segmenters' strong breaks bound each recognizer (Cates 2009, 3.3).
out_of_bounds(Symbol,Recognizer) :-
    presegment, proposed_by(Symbol,Recognizer), spans_strong_break(Symbol,Segmenter), Segmenter != Recognizer.
:- presegment, chosen(Symbol), out_of_bounds(Symbol,Recognizer) : proposed_by(Symbol,Recognizer).

% The pen usually lifts between symbols, but not between a symbol and its wire.
needs_cuts :- not wiring(_).
cuts(Symbol,Stroke) :-
    needs_cuts, covers(Symbol,Fragment), fragment(Fragment,Stroke,_,_),
    Next = (Fragment - 1; Fragment + 1), fragment(Next,Stroke,_,_), not covers(Symbol,Next).
cost(symbol(Symbol),part_of_a_stroke(Stroke),cut_cost) :- chosen(Symbol), cuts(Symbol,Stroke), not wiring(_).

% A symbol may absorb a stroke that retraces it, closes a gap or fills it in.
#const touch_up_cost = 5.
#const touch_up_length_cost = 200.
#const unfitted_touch_up_length_cost = 600.

{ touched_up(Symbol,Stroke) } :- chosen(Symbol), beside_stroke(Symbol,Stroke,_).
claims(symbol(Symbol),Fragment) :- touched_up(Symbol,Stroke), fragment(Fragment,Stroke,_,_).

cost(symbol(Symbol),touch_up(Stroke),touch_up_cost + Nll + Length * touch_up_length_cost / 100) :-
    touched_up(Symbol,Stroke), beside_stroke(Symbol,Stroke,Length), nll_as_touch_up(Symbol,Stroke,Nll).
cost(symbol(Symbol),touch_up(Stroke),touch_up_cost + Length * unfitted_touch_up_length_cost / 100) :-
    touched_up(Symbol,Stroke), beside_stroke(Symbol,Stroke,Length), not nll_as_touch_up(Symbol,Stroke,_).

% Any shape may be drawn dashed or dotted, but one that is described so is preferred.
#defined undeclared_dashes/1.
#const undeclared_dashes_cost = 100.
cost(symbol(Symbol),is_not_described_as_dashed,undeclared_dashes_cost) :- chosen(Symbol), undeclared_dashes(Symbol).
