% Ready-made shapes are exact, so none of their ink is stray or a touch-up.

% ready_made(Stroke, open or closed)
#defined ready_made/2.

#const most_ready_made_stray = 10.
#const ready_made_misuse_cost = 2000.

has_ready_made(Symbol,Stroke) :- ready_made(Stroke,_), fragment(Fragment,Stroke,_,_), covers(Symbol,Fragment).

:- touched_up(_,Stroke), ready_made(Stroke,_).
cost(symbol(Symbol),takes_ready_made_ink_for_a_slip,ready_made_misuse_cost) :-
    chosen(Symbol), has_ready_made(Symbol,_), not wiring(_), stray(Symbol,Length), Length > most_ready_made_stray.
cost(symbol(Symbol),takes_part_of_a_ready_made_shape,ready_made_misuse_cost) :-
    chosen(Symbol), cuts(Symbol,Stroke), ready_made(Stroke,_).
