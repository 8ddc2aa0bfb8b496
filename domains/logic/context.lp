% A bubble sits on a gate's input. A small ring anywhere else is a junction, a letter, or the gate's own.
on_an_input(Bubble) :-
    candidate(Bubble,"bubble"), covers(Bubble,Fragment), near_port(Gate,"in",Fragment), chosen(Gate).
cost(symbol(Bubble),on_no_input,400) :-
    chosen(Bubble), candidate(Bubble,"bubble"), port_gap(Bubble,_,_), not on_an_input(Bubble).
cost(symbol(Bubble),on_no_input,200) :-
    chosen(Bubble), candidate(Bubble,"bubble"), not port_gap(Bubble,_,_), not on_an_input(Bubble), not interrupts_a_wire(Bubble).
% A clear ring that two wires end at inverts the signal between them.
interrupts_a_wire(Bubble) :-
    candidate(Bubble,"bubble"), matched(Bubble,Cost), Cost < 30, wires_to(Bubble,2),
    #count { Fragment : lead(Bubble,Fragment), fragment(Fragment,Stroke,_,_), is_likely_wire(Stroke) } = 2.
cost(symbol(Bubble),on_an_output,400) :-
    chosen(Bubble), candidate(Bubble,"bubble"), covers(Bubble,Fragment), near_port(Gate,"out",Fragment), chosen(Gate),
    not on_an_input(Bubble).
% It may be drawn as the end of its wire, where no ring is found.
cost(symbol(Bubble),ends_a_wire_at_an_input,-150) :-
    chosen(Bubble), on_an_input(Bubble), not matched(Bubble,_), surprise_as_label(Bubble,Nll), Nll < 50.

% The fitted evidence can mistake a filled junction dot for a small gate.
is_scribbled(Gate) :-
    candidate(Gate,("not"; "buffer"; "bubble")), surprise_by_parts(Gate,_), mismatch(Gate,Cost), Cost > 140,
    #count { Fragment : covers(Gate,Fragment) } > 10.
cost(symbol(Gate),is_a_scribble,900) :- chosen(Gate), is_scribbled(Gate).

% The frame around a signal's name looks like a gate, but a gate is empty.
encloses_stroke(Gate,Stroke) :- word_inside(Word,Gate,Percent), Percent > 80, word(Word,Size), Size > 20, in_word(Word,Stroke).
cost(symbol(Gate),holds_writing,3000) :-
    chosen(Gate), encloses_stroke(Gate,Stroke), is_likely_writing(Stroke), fragment(Fragment,Stroke,_,_), not claims(symbol(Gate),Fragment).

% A letter can also look like a gate, but a gate has wires on both sides.
wire_at(Gate,Port) :- near_port(Gate,Port,Fragment), fragment(Fragment,_,Length,_), Length > 25, wired(Fragment).
cost(symbol(Gate),no_wire_at_its_input,150) :-
    chosen(Gate), port_gap(Gate,"in",_), not wire_at(Gate,"in").

% The scorer cannot reject a false buffer if it was fitted on none. A buffer then needs wires at its ports,
% and must clearly beat an `and`.
is_unlike_any_gate(Gate) :- unfamiliar(Gate,Nll), Nll > 300.
is_clear_match(Gate) :-
    candidate(Gate,("buffer"; "xnor")), matched(Gate,Cost), Cost < 60, stray(Gate,Length), Length < 15,
    unfamiliar(Gate,_), not is_unlike_any_gate(Gate).
cost(symbol(Gate),unlike_any_gate,250) :- chosen(Gate), candidate(Gate,"buffer"), is_unlike_any_gate(Gate).
cost(symbol(Gate),seldom_a_buffer,120) :- chosen(Gate), candidate(Gate,"buffer"), unfamiliar(Gate,_), not is_clear_match(Gate).
cost(symbol(Gate),clearly_drawn,-110) :- chosen(Gate), is_clear_match(Gate).
cost(symbol(Gate),not_between_two_wires,1500) :-
    chosen(Gate), candidate(Gate,"buffer"), port_gap(Gate,Port,_), not wire_at(Gate,Port).

% A triangle matches in three rotations, and its wires tell which.
cost(symbol(Gate),far_from_its_wire(Port),Gap) :- chosen(Gate), candidate(Gate,"buffer"), fitted_port_gap(Gate,Port,Gap).

% A rounded triangle and a pointed D look alike, but only one of them takes a single input.
single_input("buffer"; "not").
arrives(Gate,Stroke) :- lead(Gate,Fragment), fragment(Fragment,Stroke,_,_), not is_likely_writing(Stroke).
is_likely_writing(Stroke) :- writing_odds(Stroke,Logit), Logit > 0.
% On a small gate every wire is near the output, so the count of inputs has two bounds.
max_inputs(Gate,Count - 1) :- candidate(Gate,_), Count = #count { Stroke : arrives(Gate,Stroke) }.
min_inputs(Gate,Count) :- is_at_output(Gate,_), Count = #count { Stroke : arrives(Gate,Stroke), not is_at_output(Gate,Stroke) }.
min_inputs(Gate,Count) :- max_inputs(Gate,Count), not is_at_output(Gate,_).
cost(symbol(Gate),has_only_one_input,200) :-
    chosen(Gate), max_inputs(Gate,1), candidate(Gate,Label), not single_input(Label), Label != "bubble".
cost(symbol(Gate),has_several_inputs,60) :- chosen(Gate), min_inputs(Gate,Count), Count > 1, candidate(Gate,"not").
cost(symbol(Gate),has_several_inputs,1500) :- chosen(Gate), min_inputs(Gate,Count), Count > 1, candidate(Gate,"buffer").

% A small stroke at an output is more likely its bubble than a touch-up.
cost(symbol(Gate),may_have_a_bubble,400) :- candidate(Gate,("buffer"; "xor")), touched_up(Gate,Stroke), is_at_output(Gate,Stroke).
% One that sticks out at an input may be its lead.
cost(symbol(Gate),may_have_a_lead(Stroke),100) :-
    touched_up(Gate,Stroke), beside_stroke(Gate,Stroke,Length), Length > 15, near_port(Gate,"in",Fragment),
    fragment(Fragment,Stroke,_,_), surprise_as_wire(Fragment,Nll), Nll < 230.
is_at_output(Gate,Stroke) :- near_port(Gate,"out",Fragment), fragment(Fragment,Stroke,_,_).

% A frame has a wire on one side only. This uses the predictions, not wired/1, which the solver could set false.
is_likely_wire(Stroke) :- fragment(Fragment,Stroke,Length,_), Length > 20, surprise_as_wire(Fragment,Nll), Nll < 100.
wire_to(Gate,Stroke) :- lead(Gate,Fragment), fragment(Fragment,Stroke,_,_), is_likely_wire(Stroke).
wire_to(Gate,Stroke) :- near_port(Gate,_,Fragment), fragment(Fragment,Stroke,_,_), is_likely_wire(Stroke).
wires_to(Gate,Count) :- candidate(Gate,_), Count = #count { Stroke : wire_to(Gate,Stroke) }.
is_dead_end(Gate) :- chosen(Gate), wires_to(Gate,1), not on_an_input(Gate).
has_weak_evidence(Gate) :- unfamiliar(Gate,_).
has_weak_evidence(Gate) :- nll_in_role(Gate,_).
has_weak_evidence(Gate) :- candidate(Gate,"bubble").
cost(symbol(Gate),only_ends_a_wire,1000) :- is_dead_end(Gate), has_weak_evidence(Gate).
cost(symbol(Gate),only_ends_a_wire,200) :- is_dead_end(Gate), not has_weak_evidence(Gate).

% A curl at the free end of one wire, and away from any gate, is that signal's name.
is_curl(Word) :-
    word(Word,Size), Size > 18, Size < 80,
    2 * Size <= #sum { Length,Fragment : in_word(Word,Stroke), fragment(Fragment,Stroke,Length,_) }.
close_wire(Word,Stroke) :- word_distance(Word,wire(Fragment),Distance), Distance < 25, fragment(Fragment,Stroke,_,_).
is_at_gate(Word) :- word_distance(Word,Gate,Distance), Distance < 15, chosen(Gate).
cost(word(Word),names_a_wire,-400) :-
    placed(Word,beside,wire(Fragment)), word_at_tip(Word,Fragment), is_curl(Word), not is_at_gate(Word),
    #count { Stroke : close_wire(Word,Stroke) } < 2.
