% Roughly how many parts lie between two others, in thousandths (5.4).

% in_between(A, B, Part, CentreToCentre, CentreToOther, OtherToCentre), for A < B and a part within their
% boundaries: its distances from the three connecting lines, in twentieths of the smaller size.
#defined in_between/6.

decay(0,10000).
decay(Steps + 1,Left * obstruction_decay / 10000) :- decay(Steps,Left), Steps < 100.

joined(A,B) :- holds("connects",(at(A,_),at(B,_))).
joined(A,B) :- holds("meets",(at(A,_),(B; at(B,_)))).
joined(A,B) :- holds(("touches"; "tangent"; "overlaps"; "inside"; "inside-centered"),(A,B)).
joined(B,A) :- joined(A,B).

obstructs(A,B,Part,(One + Two + Three) / 30) :-
    in_between(A,B,Part,First,Second,Third), not joined(A,B), decay(First,One), decay(Second,Two), decay(Third,Three).
obstructed(A,B) :- obstructs(A,B,_,_).
obstruction(A,B,Total) :- obstructed(A,B), Total = #sum { Amount,Part : obstructs(A,B,Part,Amount) }.

#show obstruction/3.
#show obstructer(A,B,Part) : obstructs(A,B,Part,Amount), Amount >= 300.
