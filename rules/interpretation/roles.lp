% The base model's evidence about a symbol that no fitted model covers. It knows no label.

% Each has the arguments (Symbol, Nll): that its ink has the role of its label, node or link;
#defined nll_in_role/2.
% that all its ink is in one symbol;
#defined nll_as_one/2.
% and that no other ink is in that symbol.
#defined nll_as_complete/2.

% The page has no fitted evidence.
#defined has_base_model/0.

% Weights are percentages.
#const role_weight = 100.
#const cohesion_weight = 90.
#const completeness_weight = 70.

% ---------------------------------------------------------------- the match

% Ink satisfies a long description by chance less often than a short one, which offsets its greater mismatch.
% specificity(Symbol, Relevance, Members): the relevance of its constraints, and the length of its repetitions.
% Ready-made ink has no sloppiness to offset.
#defined specificity/3.
#defined has_ready_made/2.
#const specificity_weight = 13.
#const neutral_specificity = 900.
#const max_specificity = 2500.
#const member_gain = 75.
#const max_members = 9.
cost(symbol(Symbol),satisfies_more_constraints,(neutral_specificity - Min) * specificity_weight / 100 - member_gain * Count) :-
    chosen(Symbol), has_base_model, specificity(Symbol,Relevance,Members), not has_ready_made(Symbol,_),
    Min = #min { Relevance; max_specificity }, Count = #min { Members; max_members }.

% Mismatch beyond what is usual for a description of that length counts twice.
#const usual_mismatch = 30.
#const usual_mismatch_weight = 8.
excess_mismatch(Symbol,Cost - usual_mismatch - Relevance * usual_mismatch_weight / 100) :-
    has_base_model, matched(Symbol,Cost), specificity(Symbol,Relevance,_).
cost(symbol(Symbol),poorly_drawn,Excess) :- chosen(Symbol), excess_mismatch(Symbol,Excess), Excess > 0.

% Many components look like letters or like wire, but a good match with a wire at each port is neither.
#const wired_ports_gain = 200.
#const max_wired_excess = 20.
#const min_wired_size = 25.
#const max_wired_incompleteness = 250.
is_a_piece(Symbol) :- nll_as_complete(Symbol,Nll), Nll > max_wired_incompleteness, specificity(Symbol,_,Members), Members <= 0.
wire_at_port(Symbol,Port,Fragment) :-
    not is_a_piece(Symbol), excess_mismatch(Symbol,Excess), Excess < max_wired_excess, extent(Symbol,Size), Size > min_wired_size,
    near_port(Symbol,Port,Fragment), surprise_as_wire(Fragment,Nll), Nll < 70, fragment(Fragment,_,Length,_), Length > 15.
cost(symbol(Symbol),has_a_wire_for_each_port,-wired_ports_gain) :-
    chosen(Symbol), wire_at_port(Symbol,_,_), wire_at_port(Symbol,Port,_) : port_gap(Symbol,Port,_);
    #sum { 1,Fragment : wire_at_port(Symbol,_,Fragment); -1,Port,port : port_gap(Symbol,Port,_) } >= 0.

% A symbol that the domain does not describe has a bounded cost, however much ink it has.
% node_component(Component, Fragment, Percent): the ink of one predicted node, with its share of the length.
#defined node_component/3.
#const unknown_symbol_cost = 450.
% Clean matches of all its pieces show that it is several symbols.
is_in_clean_piece(Fragment) :- is_clean(Symbol), is_a_piece(Symbol), covers(Symbol,Fragment).
% So do fair matches of whole strokes, unless the domain has wires, whose components consist of simple pieces.
is_in_clean_piece(Fragment) :-
    not wiring(_), is_a_piece(Symbol), not is_link(Symbol), matched(Symbol,Cost), Cost <= 2 * clean_mismatch, stray(Symbol,Length),
    Length <= clean_stray, not cuts(Symbol,_), covers(Symbol,Fragment).
{ unknown_symbol(Component) } :- node_component(Component,Fragment,_), not is_in_clean_piece(Fragment).
claims(unknown_symbol(Component),Fragment) :- unknown_symbol(Component), node_component(Component,Fragment,_).
cost(fragment(Fragment),unrecognised_ink,unknown_symbol_cost * Percent / 100) :-
    unknown_symbol(Component), node_component(Component,Fragment,Percent).

% ---------------------------------------------------------------- role and grouping

% The model has never seen this shape, so a clean match bounds the cost of its grouping.
% It has whole strokes, unless a repetition shows where it ends.
#const clean_mismatch = 50.
#const clean_mismatch_weight = 3.
#const clean_stray = 10.
#const max_clean_nll = 70.
needs_cuts :- has_base_model.
has_arbitrary_cut(Symbol) :- cuts(Symbol,_), specificity(Symbol,_,Members), Members <= 0.
is_clean(Symbol) :-
    has_base_model, matched(Symbol,Cost), specificity(Symbol,Relevance,_), Cost <= clean_mismatch + Relevance * clean_mismatch_weight / 100,
    stray(Symbol,Length), Length <= clean_stray, not has_arbitrary_cut(Symbol), not unused_stroke(Symbol,_).

grouping(Symbol,looks_like_several_symbols,Nll * cohesion_weight / 100) :- nll_as_one(Symbol,Nll).
grouping(Symbol,looks_incomplete,Nll * completeness_weight / 100) :- nll_as_complete(Symbol,Nll).
cost(symbol(Symbol),Reason,Amount) :- chosen(Symbol), grouping(Symbol,Reason,Amount), not is_clean(Symbol).
cost(symbol(Symbol),Reason,Min) :-
    chosen(Symbol), grouping(Symbol,Reason,Amount), is_clean(Symbol), not has_letter_part(Symbol,_),
    Min = #min { Amount; max_clean_nll }.
cost(symbol(Symbol),unlike_its_role,Nll * role_weight / 100) :-
    chosen(Symbol), nll_in_role(Symbol,Nll), not has_letter_part(Symbol,_).

% A drawn node may have a part that looks like a letter, if that is no part of a longer word.
#const letter_part_gain = 40.
uses_stroke(Symbol,Stroke,Logit) :-
    is_clean(Symbol), not is_link(Symbol), covers(Symbol,Fragment), fragment(Fragment,Stroke,_,_), writing_odds(Stroke,Logit).
splits_word(Symbol) :-
    uses_stroke(Symbol,Stroke,Logit), Logit > 0, in_word(Word,Stroke), in_word(Word,Other), not uses_stroke(Symbol,Other,_).
has_drawn_part(Symbol) :- uses_stroke(Symbol,_,Logit), Logit < -200.
has_letter_part(Symbol,Stroke) :-
    uses_stroke(Symbol,Stroke,Logit), Logit > 0, has_drawn_part(Symbol), not splits_word(Symbol), not has_wire_ink(Symbol).
has_wire_ink(Symbol) :-
    is_clean(Symbol), covers(Symbol,Fragment), surprise_as_wire(Fragment,Nll), Nll < 30, fragment(Fragment,_,Length,_), Length > 30.
may_look_like_writing(Stroke) :- chosen(Symbol), has_letter_part(Symbol,Stroke).
cost(symbol(Symbol),seen_as_a_whole,-letter_part_gain) :- chosen(Symbol), has_letter_part(Symbol,_).

% Ink that one shape leaves unexplained is often the part that another shape has.
% unused_stroke(Symbol, Stroke): the stroke is in the symbol, but no part of its shape is in the stroke.
#defined unused_stroke/2.
#const unused_stroke_cost = 150.
#const detail_length_cost = 200.
#const max_detail_length = 60.
cost(symbol(Symbol),stray_detail,Min * detail_length_cost / 100) :-
    chosen(Symbol), nll_in_role(Symbol,_), stray(Symbol,Length), Min = #min { Length; max_detail_length }.
cost(symbol(Symbol),stroke_with_no_part(Stroke),unused_stroke_cost) :- chosen(Symbol), unused_stroke(Symbol,Stroke).
cost(symbol(Symbol),stroke_with_no_part(Stroke),unused_stroke_cost + Min * detail_length_cost / 100) :-
    touched_up(Symbol,Stroke), nll_in_role(Symbol,_), beside_stroke(Symbol,Stroke,Length),
    Min = #min { Length; max_detail_length }.

% A lone letter in an outline looks much like a part of it. If no rule has such a part, it is a letter.
#const inner_letter_weight = 160.
#const min_inner_letter_logit = -300.
cost(stroke(Stroke),is_inside_a_symbol,Logit * inner_letter_weight / 100) :-
    has_base_model, placed(Word,inside,_), in_word(Word,Stroke), written(Stroke),
    writing_odds(Stroke,Logit), min_inner_letter_logit < Logit, Logit < 0.

% Many components look like letters, but writing seldom touches a wire.
#const touched_wire_cost = 250.
#const wire_touch_gap = 8.
touches_wire(Word,Stroke) :-
    word_distance(Word,wire(Fragment),Distance), Distance <= wire_touch_gap, fragment(Fragment,Stroke,_,_).
cost(word(Word),writing_touches_a_wire,touched_wire_cost * Count) :-
    has_writing(Word), has_base_model, Count = #count { Stroke : touches_wire(Word,Stroke) }.
