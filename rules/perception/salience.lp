% Which kept constraints a description shows: salient(Constraint, Priority), the highest priority first.
% The others follow from these and the parts' names, or are incidental. They still count in matching.

% kept(Name, Arguments), member(Group, Part)
#defined kept/2.
#defined member/2.

part_of(Part,Part) :- part(Part).
part_of(at(Part,Point),Part) :- kept(_,(at(Part,Point),_); _,(_,at(Part,Point))).
is_whole(Group) :- kind(Group,group), member(Group,Part) : part(Part).

% ---------------------------------------------------------------- contacts

contact_name("connects"; "meets"; "intersects"; "tangent"; "touches"; "overlaps").
enclosure_name("inside"; "inside-centered").

% Where several ends join, the contacts of the first imply those of the others.
implied("connects",(P,Q)) :- kept("connects",(First,P)), kept("connects",(First,Q)).
implied("meets",(Q,Target)) :-
    kept("connects",(P,Q)), kept("meets",(Q,Target)), kept("meets",(P,Other)), part_of(Target,Part), part_of(Other,Part).

priority(Name,Arguments,7) :- kept(Name,Arguments), contact_name(Name).
priority(Name,Arguments,8) :- kept(Name,Arguments), enclosure_name(Name).
priority("coincident",(at(A,"center"),at(B,"center")),3) :- kept("coincident",(at(A,"center"),at(B,"center"))).

touching(A,B; B,A) :- kept(Name,(P,Q)), contact_name(Name), part_of(P,A), part_of(Q,B).
reachable(Part,Part) :- part(Part).
reachable(A,C) :- reachable(A,B), touching(B,C).
component(Part,First) :- reachable(Part,First), First <= Other : reachable(Part,Other).

% ---------------------------------------------------------------- the form of each part

form_name("horizontal"; "vertical"; "pos-slope"; "neg-slope"; "elongated"; "non-elongated").
form_name("half-arc"; "over-half"; "inflected"; "wavy"; "spiral"; "filled").
form_name("bulges-top"; "bulges-bottom"; "bulges-left"; "bulges-right").
form_name("bulges-top-left"; "bulges-top-right"; "bulges-bottom-left"; "bulges-bottom-right").
priority(Name,(Part,),6) :- kept(Name,(Part,)), form_name(Name), part(Part).
implied("inflected",(Part,)) :- kept("wavy",(Part,)).

priority(Name,(Group,),4) :-
    kept(Name,(Group,)), is_whole(Group),
    Name = ("upright-symmetry"; "level-symmetry"; "symmetry"; "elongated"; "non-elongated").

% ---------------------------------------------------------------- angles, where orientation does not give them

priority("parallel",(A,B),5) :- kept("parallel",(A,B)), free_to_turn.
priority("parallel",(A,B),3) :- kept("parallel",(A,B)), upright, not reachable(A,B).
priority("perpendicular",(A,B),5) :- kept("perpendicular",(A,B)), touching(A,B).
priority("acute",Arguments,4) :- kept("acute",Arguments).
implied("parallel",(B,C)) :- kept("parallel",(A,B)), kept("parallel",(A,C)).
implied("perpendicular",(B,C)) :- kept("parallel",(A,B)), kept("perpendicular",(A,C)), touching(A,C).
implied("perpendicular",(A,C)) :- kept("parallel",(B,C)), kept("perpendicular",(A,B)), touching(A,B).

% ---------------------------------------------------------------- position, between neighboring components only

position_rank(("above-centered"; "right-centered"),0).
position_rank(("above"; "below"; "left"; "right"; "upper-left"; "upper-right"; "lower-left"; "lower-right"),1).
position_rank("apart",2).

distance(A,B,|XA - XB| + |YA - YB|) :- center(A,XA,YA), center(B,XB,YB), part(A), part(B), not reachable(A,B).
placement(X,Y,(Rank,Distance,A,B,Name); Y,X,(Rank,Distance,A,B,Name)) :-
    kept(Name,(A,B)), position_rank(Name,Rank), distance(A,B,Distance), component(A,X), component(B,Y).
best_placement(X,Y,Best) :- placement(X,Y,_), Best = #min { Key : placement(X,Y,Key) }.
has_closer_path(X,Z) :-
    best_placement(X,Z,(_,Direct,_,_,_)), best_placement(X,Y,(_,First,_,_,_)), best_placement(Y,Z,(_,Second,_,_,_)),
    First < Direct, Second < Direct.

contains_part(Part,Part) :- part(Part).
contains_part(Group,Part) :- member(Group,Part).
is_nested(X,Y; Y,X) :-
    kept(Name,(Inner,Outer)), enclosure_name(Name), contains_part(Inner,A), contains_part(Outer,B),
    component(A,X), component(B,Y).
priority(Name,(A,B),5) :- best_placement(X,Y,(_,_,A,B,Name)), not has_closer_path(X,Y), not is_nested(X,Y).
priority("evenly-spaced",Arguments,2) :- kept("evenly-spaced",Arguments).

% ---------------------------------------------------------------- lengths, between parallel lines only

% Opposite sides of a quadrilateral get their lengths from its angles.
opposite_sides(A,B) :- near_parallel(A,B), 2 { touching(A,C) : touching(B,C) }.
compared(A,B) :- near_parallel(A,B), not opposite_sides(A,B).
compared(A,B) :- kind(A,ellipse), kind(B,ellipse).

priority(Name,(A,B),4) :- kept(Name,(A,B)), compared(A,B), Name = ("same-length"; "same-size").
priority(Name,(A,B),4) :-
    kept(Name,(A,B)), compared(A,B), Name = ("longer"; "larger"), difference(A,B,Difference), Difference >= noticed_difference.
implied(Name,(B,C)) :- priority(Name,(A,B),_), priority(Name,(A,C),_), Name = ("same-length"; "same-size").
implied(Name,(A,C)) :- priority(Name,(A,B),_), priority(Name,(B,C),_), Name = ("longer"; "larger").

#show.
#show salient(c(Name,Arguments),Priority) : priority(Name,Arguments,Priority), not implied(Name,Arguments).
