% A match of an untrained label, against the likely trained candidate on the same ink: its base.
% Whichever of the two rules explains more of the ink should win.

% Each has the arguments (Symbol, BaseNll, BaseMismatch).
% The symbol has a further part, on ink that the base leaves unexplained.
#defined extends/3.
% It explains the same ink.
#defined duplicates/3.
% It leaves out a part of the base.
#defined truncates/3.

#const extension_gain = 120.
#const taught_extension_gain = 280.
#const base_mismatch_weight = 40.
#const truncation_cost = 1000.

% An extension takes over the base's appearance, and pays in full only for mismatch beyond the base's.
is_extension(Symbol) :- extends(Symbol,_,_).
evidence(Symbol,spatial,appearance,Nll) :- extends(Symbol,Nll,_).
cost(symbol(Symbol),explains_more_ink,-extension_gain - Shared * (100 - base_mismatch_weight) / 100) :-
    chosen(Symbol), extends(Symbol,_,Base), matched(Symbol,Cost), not described(Symbol,_,_,_), Shared = #min { Base; Cost }.

cost(symbol(Symbol),explains_more_ink,-taught_extension_gain) :- chosen(Symbol), is_extension(Symbol), described(Symbol,_,_,_).

% A further part that is well drawn is no letter, however much it resembles one.
#const max_added_mismatch = 90.
may_look_like_writing(Stroke) :-
    chosen(Symbol), extends(Symbol,_,Base), matched(Symbol,Cost), Cost <= Base + max_added_mismatch,
    covers(Symbol,Fragment), fragment(Fragment,Stroke,_,_).

% The scorer was not fitted on ready-made ink, where it may join separate lines into one symbol.
#defined has_ready_made/2.
cost(symbol(Symbol),explains_less_ink,truncation_cost) :-
    chosen(Symbol), truncates(Symbol,Nll,_), Nll < 25, not has_ready_made(Symbol,_).

% On the same ink, the untrained shape must fit better than a base that the scorer is sure of.
#const duplicate_margin = 50.
#const duplicate_cost = 200.
#const taught_mismatch_allowance = 14.  % percent of its relevance
#const taught_leftover_weight = 150.
#defined leftover/2.
base_mismatch(Symbol,Base) :- extends(Symbol,_,Base).
base_mismatch(Symbol,Base) :- duplicates(Symbol,_,Base).
base_mismatch(Symbol,Base) :- truncates(Symbol,_,Base).
cost(symbol(Symbol),fits_no_better,duplicate_cost) :-
    chosen(Symbol), duplicates(Symbol,Nll,Base), Nll < 10, matched(Symbol,Cost), Cost + duplicate_margin > Base,
    not described(Symbol,_,_,_), not special_case(Symbol,_).
cost(symbol(Symbol),fits_no_better,Excess) :-
    chosen(Symbol), base_mismatch(Symbol,Base), described(Symbol,Mismatch,Relevance,_),
    leftover(Symbol,Share), Excess = Mismatch + Share * taught_leftover_weight / 100 - Base - Relevance * taught_mismatch_allowance / 100, Excess > 0.

% The scorer cannot prefer a label that it does not know, so a rule that fits the same ink clearly better wins.
#const better_fit_gain = 160.
#const max_good_mismatch = 60.
cost(symbol(Symbol),fits_better,-better_fit_gain) :-
    chosen(Symbol), duplicates(Symbol,_,Base), matched(Symbol,Cost), Cost <= max_good_mismatch, Cost + duplicate_margin <= Base,
    not described(Symbol,_,_,_), not is_link(Symbol).
#const taught_better_fit_gain = 120.
cost(symbol(Symbol),fits_better,-taught_better_fit_gain) :-
    chosen(Symbol), duplicates(Symbol,_,Base), Base > duplicate_margin, described(Symbol,Mismatch,Relevance,_),
    leftover(Symbol,Share), Mismatch + Share + duplicate_margin <= Base + Relevance * taught_mismatch_allowance / 200.

% The models also take an unknown symbol for wire or for nothing, but a detailed rule seldom matches by chance.
#const detailed_rule_gain = 160.
#const min_detailed_relevance = 650.
#const max_detailed_mismatch = 90.
#defined specificity/3.
#defined has_base_model/0.
cost(symbol(Symbol),satisfies_more_constraints,-detailed_rule_gain) :-
    chosen(Symbol), specificity(Symbol,Relevance,_), Relevance >= min_detailed_relevance, not has_base_model,
    matched(Symbol,Cost), Cost <= max_detailed_mismatch, not surprise_as_label(Symbol,_), not base_mismatch(Symbol,_),
    not is_link(Symbol).

% They may also take an unknown link for a touch-up of its node.
#const absorbed_symbol_cost = 250.
is_untrained_stroke(Stroke) :-
    unfamiliar(New,_), not surprise_as_label(New,_), matched(New,Cost), Cost <= max_good_mismatch / 2, not has_base_model,
    covers(New,Fragment), fragment(Fragment,Stroke,_,_), not cuts(New,_), is_link(New).
cost(symbol(Symbol),absorbs_a_symbol(Stroke),absorbed_symbol_cost) :-
    touched_up(Symbol,Stroke), is_untrained_stroke(Stroke), beside_stroke(Symbol,Stroke,Length), Length > 15.

% A taught node gains by each stroke that it has, which must not draw in the head of a certain link.
#const absorbed_link_cost = 200.
#defined lesser_stroke/2.
is_in_certain_link(Stroke) :-
    lesser_stroke(_,Stroke), fragment(Fragment,Stroke,_,_), covers(Link,Fragment), is_link(Link),
    surprise_as_label(Link,Nll), Nll < 10, not unfamiliar(Link,_).
cost(symbol(Symbol),absorbs_a_symbol(Stroke),absorbed_link_cost) :-
    chosen(Symbol), not is_link(Symbol), lesser_stroke(Symbol,Stroke), is_in_certain_link(Stroke).
