% Ink that is in no symbol may be wire. rules/wiring then says what it connects.

#const wire_weight = 100.
#const least_wire_share = 15.
#const full_wire_length = 60.

{ wired(Fragment) } :- wire_cost(Fragment,_).
claims(wire,Fragment) :- wired(Fragment).
cost(fragment(Fragment),unlike_a_wire,Cost) :- wired(Fragment), wire_cost(Fragment,Cost).

% The predictions for a symbol's short fragments are correlated, so each has less weight.
wire_cost(Fragment,Nll * wire_weight * Share / 10000) :-
    surprise_as_wire(Fragment,Nll), fragment(Fragment,_,Length,_),
    Share = least_wire_share + 100 * Length / full_wire_length, Share < 100.
wire_cost(Fragment,Nll * wire_weight / 100) :-
    surprise_as_wire(Fragment,Nll), fragment(Fragment,_,Length,_), least_wire_share + 100 * Length / full_wire_length >= 100.

% A port pays for the gap to the nearest other ink.
#const port_reach = 25.
#const open_port_weight = 150.
cost(symbol(Symbol),nothing_at_port(Port),(Gap - port_reach) * open_port_weight / 100) :-
    chosen(Symbol), port_gap(Symbol,Port,Gap), Gap > port_reach.
