% The costs of a loosely matched symbol. rules/matching/whole.lp derives its match cost, whole_match_cost/2.

% Inputs for a symbol found by similarity to an example. Shares are percentages of its longer side.
% figure(Symbol, Size, ShareOfInk, CutEnds): its size, its ink length, and how many of its ends are mid-stroke.
#defined figure/4.
% neighborhood(Symbol, Wires, ShareWithin, ShareBeside): the number of wires that end at it; other ink inside it;
% and nearby ink that is not wire.
#defined neighborhood/4.
% between_wires(Symbol): two of those wires are on opposite sides.
#defined between_wires/1.
% in_line(Symbol, Strokes): the number of nearby strokes of similar height on its baseline, as in writing.
#defined in_line/2.
% ports(Symbol, Count), repeats(Symbol): its form has a repeated part.
#defined ports/2.
#defined repeats/1.
% commonness(Symbol, Thousandths): its example's mean similarity to the page's symbols, minus its competitors'.
#defined commonness/2.

% ---------------------------------------------------------------- competitors

% Unfitted wire explains any ink cheaply, so a symbol with no other competitor is priced by its wiring.
#const rival_mismatch = 120.
has_written_competitor(Symbol) :-
    figure(Symbol,_,_,_), covers(Symbol,Fragment), fragment(Fragment,_,Length,_), Length > 25,
    covers(Competitor,Fragment), matched(Competitor,Cost), Cost <= rival_mismatch, not described(Competitor,_,_,_).
#defined has_base_model/0.
has_fitted_wires :- surprise_as_wire(_,_), not has_base_model.
among_wires(Symbol) :- figure(Symbol,_,_,_), wiring(_), not has_fitted_wires, not has_written_competitor(Symbol).
is_freestanding(Symbol) :- described(Symbol,_,_,_), not among_wires(Symbol).

#const doubt_weight = 50.
#const doubt_weight_among_wires = 300.
match_cost_percent(Symbol,doubt_weight) :- is_freestanding(Symbol).
match_cost_percent(Symbol,doubt_weight_among_wires) :- among_wires(Symbol).
cost(symbol(Symbol),Reason,Amount * Percent / 100) :-
    chosen(Symbol), match_cost_term(Symbol,Reason,Amount), match_cost_percent(Symbol,Percent).

% A generic example is similar to everything, so its similarity is discounted.
#const commonness_weight = 40.
match_cost_term(Symbol,example_is_like_much_else,Amount * commonness_weight / 100) :- commonness(Symbol,Amount).

#const idle_stroke_cost = 100.
cost(symbol(Symbol),stroke_with_no_part(Stroke),idle_stroke_cost) :- chosen(Symbol), idle_stroke(Symbol,Stroke).
may_look_like_writing(Stroke) :- chosen(Symbol), lesser_stroke(Symbol,Stroke), not base_mismatch(Symbol,_).

% ---------------------------------------------------------------- freestanding symbols

% The penalty rises linearly from 0 at the first constant to the cost of unrecognized ink at the second.
#const ordinary_doubt = 450.
#const hopeless_doubt = 750.
#const ordinary_doubt_by_description = 330.
#const hopeless_doubt_by_description = 750.

% A letter can resemble a simple shape, so both bounds are lower in a line of writing.
#const letter_doubt = 220.
#const min_letter_logit = -400.
may_be_a_letter(Symbol) :- in_line(Symbol,Strokes), Strokes > 0, word(_,_), not has_drawn_stroke(Symbol).
has_drawn_stroke(Symbol) :-
    in_line(Symbol,_), covers(Symbol,Fragment), fragment(Fragment,Stroke,_,_), writing_odds(Stroke,Logit), Logit < min_letter_logit.
match_cost_bounds(Symbol,ordinary_doubt - letter_doubt,hopeless_doubt - letter_doubt) :- is_freestanding(Symbol), may_be_a_letter(Symbol).
match_cost_bounds(Symbol,ordinary_doubt,hopeless_doubt) :- is_freestanding(Symbol), likeness(Symbol,_), not may_be_a_letter(Symbol).
match_cost_bounds(Symbol,ordinary_doubt_by_description,hopeless_doubt_by_description) :- is_freestanding(Symbol), not likeness(Symbol,_).
cost_if_unrecognized(Symbol,Total) :-
    is_freestanding(Symbol), Total = #sum { Cost,Fragment : covers(Symbol,Fragment), unrecognised_cost(Fragment,Cost) }.
cost(symbol(Symbol),poorly_drawn,Total * (MatchCost - Low) / (High - Low)) :-
    chosen(Symbol), whole_match_cost(Symbol,MatchCost), match_cost_bounds(Symbol,Low,High), MatchCost > Low,
    cost_if_unrecognized(Symbol,Total), not is_extension(Symbol).

% A taught symbol is preferred to its pieces, even if those are shapes or letters too.
#const whole_gain = 50.
#const lesser_stroke_gain = 120.
cost(symbol(Symbol),seen_as_a_whole,-whole_gain - lesser_stroke_gain * Count) :-
    chosen(Symbol), is_freestanding(Symbol), Count = #count { Stroke : lesser_stroke(Symbol,Stroke), not base_mismatch(Symbol,_) }.
#const standing_alone_gain = 130.
cost(symbol(Symbol),stands_alone,-standing_alone_gain) :-
    chosen(Symbol), is_freestanding(Symbol), likeness(Symbol,_), not may_be_a_letter(Symbol), not nll_as_nothing(_,_).

% ---------------------------------------------------------------- among wires

wired_symbol(Symbol) :- chosen(Symbol), among_wires(Symbol).

% The bonus grows with ink length, since little ink matches by chance. Repeated parts match no one example.
#const gain_among_wires = 930.
#const intricacy_gain = 150.
#const most_intricacy = 300.
#const repeat_gain = 400.
cost(symbol(Symbol),seen_as_a_whole,-gain_among_wires - Min * intricacy_gain / 100) :-
    wired_symbol(Symbol), figure(Symbol,_,Share,_), Min = #min { Share; most_intricacy }.
cost(symbol(Symbol),may_repeat_any_number_of_times,-repeat_gain) :-
    wired_symbol(Symbol), repeats(Symbol), leftover(Symbol,Thousandths), Thousandths < 350.

% A symbol should be about one unit in size.
#const smallest_symbol = 55.
#const largest_symbol = 200.
cost(symbol(Symbol),small_for_its_page,10 * (smallest_symbol - Size)) :-
    wired_symbol(Symbol), figure(Symbol,Size,_,_), Size < smallest_symbol.
cost(symbol(Symbol),large_for_its_page,2 * (Size - largest_symbol)) :-
    wired_symbol(Symbol), figure(Symbol,Size,_,_), Size > largest_symbol.

% One stroke may run through a symbol and its wires, but pieces of several strokes can resemble anything.
#const cut_end_cost = 70.
is_multi_stroke(Symbol) :- lesser_stroke(Symbol,_).
is_multi_stroke(Symbol) :- idle_stroke(Symbol,_).
cost(symbol(Symbol),made_of_parts_of_strokes,cut_end_cost * Cuts) :-
    wired_symbol(Symbol), is_multi_stroke(Symbol), figure(Symbol,_,_,Cuts).

% It should contain no other ink except overshoots, and have no unexplained ink beside it.
#const ink_within_weight = 400.
#const overshoots = 35.
#const ink_beside_weight = 300.
#const most_ink_beside = 120.
cost(symbol(Symbol),holds_other_ink,(Share - overshoots) * ink_within_weight / 100) :-
    wired_symbol(Symbol), neighborhood(Symbol,_,Share,_), Share > overshoots.
cost(symbol(Symbol),leaves_ink_out,Min * ink_beside_weight / 100) :-
    wired_symbol(Symbol), neighborhood(Symbol,_,_,Share), Min = #min { Share; most_ink_beside }.

% It should have wires on two sides. A name at the end of a wire has only one.
#const between_wires_gain = 300.
#const no_wire_cost = 200.
#const dead_end_cost = 400.
cost(symbol(Symbol),lies_between_wires,-between_wires_gain) :- wired_symbol(Symbol), between_wires(Symbol).
cost(symbol(Symbol),has_no_wire,no_wire_cost) :- wired_symbol(Symbol), neighborhood(Symbol,0,_,_).
seen_between_wires(Label) :- wired_symbol(Symbol), between_wires(Symbol), candidate(Symbol,Label).
cost(symbol(Symbol),unlike_the_others_it_is_a_dead_end,dead_end_cost) :-
    wired_symbol(Symbol), not between_wires(Symbol), neighborhood(Symbol,1,_,_), candidate(Symbol,Label),
    seen_between_wires(Label), ports(Symbol,0).

% It should have as many wires as its example had leads.
#const wires_as_taught_gain = 150.
#const missing_wire_cost = 120.
#const spare_wire_cost = 30.
cost(symbol(Symbol),has_a_wire_for_each_port,-wires_as_taught_gain) :-
    wired_symbol(Symbol), neighborhood(Symbol,Wires,_,_), ports(Symbol,Wires), Wires > 0.
cost(symbol(Symbol),too_few_wires,missing_wire_cost * (Ports - Wires)) :-
    wired_symbol(Symbol), neighborhood(Symbol,Wires,_,_), ports(Symbol,Ports), Ports > Wires, Wires > 0.
cost(symbol(Symbol),too_many_wires,spare_wire_cost * (Wires - Ports)) :-
    wired_symbol(Symbol), neighborhood(Symbol,Wires,_,_), ports(Symbol,Ports), Wires > Ports, Ports > 0.
