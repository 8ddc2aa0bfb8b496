% All the evidence at once, each source weighted by its credibility for the label.

% credibility(Source, Label, Percent), as fitted on held-out writers.
#defined credibility/3.

% Weights are percentages. The first two apply to a label with no fitted credibility.
#const scored_rule_weight = 60.
#const unfitted_look_weight = 100.
#const spatial_weight = 100.
#const most_order_surprise = 600.
#const most_doubt = 100.

% ---------------------------------------------------------------- fitted forms

is_scored(Symbol) :- surprise_as_label(Symbol,_), not unfamiliar(Symbol,_).

evidence(Symbol,spatial,appearance,Nll * spatial_weight / 100) :- is_scored(Symbol), surprise_as_label(Symbol,Nll).
evidence(Symbol,temporal,order_of_drawing,Min) :-
    nll_in_order(Symbol,Nll), Min = #min { Nll; most_order_surprise }.
evidence(Symbol,spatial_break,spans_a_change_of_density,100) :- spans_break(Symbol,spatial).
evidence(Symbol,temporal_break,spans_a_pause,100) :- spans_break(Symbol,temporal).
evidence(Symbol,conceptual_break,spans_a_weak_tie,100) :- spans_break(Symbol,conceptual).
evidence(Symbol,prior,seldom_right,100) :- is_scored(Symbol).

has_fitted_weights(Symbol) :- is_scored(Symbol), candidate(Symbol,Label), credibility(_,Label,_).
weight(Symbol,Source,Percent) :- has_fitted_weights(Symbol), candidate(Symbol,Label), credibility(Source,Label,Percent).
weight(Symbol,spatial,unfitted_look_weight) :- candidate(Symbol,_), not has_fitted_weights(Symbol).
% The scorer already accounts for the form's violations, so they have less weight.
weight(Symbol,conceptual,scored_rule_weight) :- is_scored(Symbol), not has_fitted_weights(Symbol).

% ---------------------------------------------------------------- unfitted forms

weight(Symbol,conceptual,100) :- candidate(Symbol,_), not is_scored(Symbol).

% The scorer's cost for an unfitted form is capped. The cap doubles if the label itself was fitted.
capped_nll(Symbol,Capped) :- unfamiliar(Symbol,Nll), not is_extension(Symbol), not has_base_model, Capped = #min { Nll; most_doubt }.
evidence(Symbol,spatial,appearance,Capped * spatial_weight / 100) :- capped_nll(Symbol,Capped), not surprise_as_label(Symbol,_).
evidence(Symbol,spatial,appearance,Capped * spatial_weight / 100) :- capped_nll(Symbol,Capped), rare_form(Symbol).
evidence(Symbol,spatial,appearance,Min * spatial_weight / 100) :-
    capped_nll(Symbol,Capped), surprise_as_label(Symbol,Nll), not rare_form(Symbol), Min = #min { Nll; Capped + most_doubt }.

#const rare_form_cost = 80.
is_exact(Symbol) :- rare_form(Symbol), matched(Symbol,Cost), Cost <= 15, stray(Symbol,0), not base_mismatch(Symbol,_).
cost(symbol(Symbol),seldom_drawn,rare_form_cost) :- chosen(Symbol), rare_form(Symbol), not is_extension(Symbol), not is_exact(Symbol).
weight(Symbol,parts,100) :- rare_form(Symbol), not surprise_as_label(Symbol,_), not is_extension(Symbol).
weight(Symbol,parts,30) :- rare_form(Symbol), surprise_as_label(Symbol,_).

% The scorer mistakes a new symbol for the nearest fitted one, so a good match on the same ink overrules it.
#const good_mismatch = 120.
#const overruled_cost = 250.
fits_well(New) :- unfamiliar(New,_), matched(New,Cost), Cost <= good_mismatch, is_well_matched(New).
is_well_matched(Symbol) :- stray(Symbol,Length), Length < 20.
overlaps(Symbol,New) :- fits_well(New), covers(New,Fragment), covers(Symbol,Fragment), has_fitted_weights(Symbol).
differs(Symbol,New) :- overlaps(Symbol,New), covers(Symbol,Fragment), not covers(New,Fragment).
cost(symbol(Symbol),a_new_rule_fits_better,overruled_cost) :-
    chosen(Symbol), overlaps(Symbol,New), not differs(Symbol,New), not is_well_matched(Symbol).

% ---------------------------------------------------------------- a fit on few pages

% The rules and the base model price every symbol. The scorer adds a bounded vote on the labels that it knows.
#defined has_base_model/0.
#const symbol_vote_gain = 100.
#const label_vote_weight = 70.
#const neutral_label_nll = 100.
#const max_label_nll = 300.
evidence(Symbol,spatial,appearance,(Min - neutral_label_nll) * label_vote_weight / 100 - Gain) :-
    has_base_model, surprise_as_label(Symbol,Nll), unfamiliar(Symbol,SymbolNll),
    Min = #min { Nll - SymbolNll; max_label_nll }, Gain = #max { 0; symbol_vote_gain - SymbolNll / 2 }, SymbolNll < 600.
