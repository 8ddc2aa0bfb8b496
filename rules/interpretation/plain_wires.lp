% The cost of wire where the model has no wire class, as when a domain adds `wiring` to imported parameters.

% A wire is long, straight and axis-aligned, has no sharp turn, and ends on other ink.
#const wire_fragment_cost = 6.
#const short_wire_cost = 25.
#const bent_wire_weight = 380.
#const slanting_wire_cost = 25.
#const sharp_turn_cost = 45.
#const loose_wire_end_cost = 60.
#const loose_gap = 16.

% A junction dot is wire too.
#const largest_junction = 45.
#const largest_speck = 16.
#const curled_wire_cost = 150.
tortuosity(Fragment,10000 * Length / ((Percent + 1) * (Size + 1))) :- fragment_form(Fragment,_,_,_,Size), fragment(Fragment,_,Length,Percent).
in_junction_dot(Fragment) :- fragment_form(Fragment,_,_,_,Size), Size <= largest_junction, tortuosity(Fragment,Percent), Percent > 320.
in_junction_dot(Fragment) :- fragment_form(Fragment,_,_,_,Size), Size <= largest_speck.
wire_cost(Fragment,wire_fragment_cost) :- in_junction_dot(Fragment).

wire_geometry(Fragment,Length,Bent,Turn,Slant) :- fragment_form(Fragment,Bent,Turn,Slant,_), fragment(Fragment,_,Length,_), not in_junction_dot(Fragment).
wire_penalty(Fragment,short,short_wire_cost) :- fragment(Fragment,_,Length,Percent), Percent > 70, Length < 110.
wire_penalty(Fragment,bent,Min * bent_wire_weight / 100) :- wire_geometry(Fragment,Length,Bent,_,_), Length > 25, Bent > 8, Min = #min { Bent - 8; 60 }.
wire_penalty(Fragment,curled,curled_wire_cost * Percent / 100) :-
    tortuosity(Fragment,Winding), Winding > 170, fragment(Fragment,_,_,Percent).
wire_penalty(Fragment,slanting,slanting_wire_cost) :- wire_geometry(Fragment,Length,_,_,Slant), Length > 15, Slant > 15.
wire_penalty(Fragment,sharp_turn,sharp_turn_cost) :- wire_geometry(Fragment,Length,_,Turn,_), Length > 12, Turn > 108.
wire_penalty(Fragment,loose(End),loose_wire_end_cost) :- pen_end(Fragment,End,Gap), Gap > loose_gap.
wire_cost(Fragment,wire_fragment_cost + Cost) :- wire_geometry(Fragment,_,_,_,_), Cost = #sum { Value,Reason : wire_penalty(Fragment,Reason,Value) }.
