% The fitted evidence has seen none of these shapes, and takes their strokes for wires or letters.
is_well_drawn(Part,Label) :- candidate(Part,Label), matched(Part,Cost), Cost < 60, stray(Part,Length), Length < 15.
cost(symbol(Part),clearly_drawn,-250) :- chosen(Part), is_well_drawn(Part,"switch").
may_look_like_writing(Stroke) :-
    chosen(Part), is_well_drawn(Part,("opamp"; "rail")), covers(Part,Fragment), fragment(Fragment,Stroke,_,_).

% A tooth of a resistor, or the head of an arrow, is no supply rail.
cost(symbol(Rail),part_of_a_stroke,1000) :-
    chosen(Rail), candidate(Rail,"rail"), covers(Rail,Own), fragment(Own,Stroke,_,_),
    fragment(Other,Stroke,_,_), not covers(Rail,Other).

% An op-amp's signs make its input wires look like writing too.
cost(symbol(Amplifier),takes_a_wire_for_writing,400) :-
    chosen(Amplifier), candidate(Amplifier,"opamp"), lead(Amplifier,Fragment), fragment(Fragment,_,Length,Percent),
    Length > 50, Percent > 80, not wired(Fragment).

% The fitted evidence can take a junction dot or a terminal's ring for a small part.
is_small(Part,Limit) :- extent(Part,Size), not matched(Part,_), Limit = (40; 55), Size < Limit.
cost(symbol(Part),is_a_junction_dot,800) :- chosen(Part), candidate(Part,"diode"), is_small(Part,40).
cost(symbol(Part),is_an_empty_ring,800) :-
    chosen(Part), candidate(Part,("ac_source"; "current_source"; "voltage_source")), is_small(Part,55),
    #count { Stroke : covers(Part,Fragment), fragment(Fragment,Stroke,_,_) } = 1.
