% Tension lines: horizontal and vertical alignments of ends, centers and the sides of ellipses (5.3).

% tension_point(Axis, Rank, Coordinate, Part, Role), ranked along the axis; the role is center or extreme.
#defined tension_point/5.

% A sweep starts a new line at each point that is too far from the first of the last.
on_line(Axis,0,At) :- tension_point(Axis,0,At,_,_).
on_line(Axis,Rank + 1,First) :-
    on_line(Axis,Rank,First), tension_point(Axis,Rank + 1,At,_,_), offset(Offset), At - First < Offset.
on_line(Axis,Rank + 1,At) :-
    on_line(Axis,Rank,First), tension_point(Axis,Rank + 1,At,_,_), offset(Offset), At - First >= Offset.

tension_line(Axis,At) :- upright, on_line(Axis,Rank,At), on_line(Axis,Rank + 1,At).
supports(Part,Role,Axis,At) :- tension_line(Axis,At), on_line(Axis,Rank,At), tension_point(Axis,Rank,_,Part,Role).

% The two ways in which a constraint keeps a line from breaking (5.6.3).
spans(Part,Axis,One,Other) :- supports(Part,extreme,Axis,One), supports(Part,extreme,Axis,Other), One < Other.
same_span(A,B) :- spans(A,Axis,One,Other), spans(B,Axis,One,Other), A != B.
supports_tension(c(Name,(A,B))) :-
    same_span(A,B), holds(Name,(A,B)), Name = ("above-centered"; "right-centered"; "same-length"; "same-size").

centered_on(x,"above-centered"; y,"right-centered").
strong_line(Axis,At) :- tension_line(Axis,At), 3 { supports(Part,center,Axis,At) }.
supports_tension(c(Name,(A,B))) :-
    holds(Name,(A,B)), centered_on(Axis,Name), strong_line(Axis,At),
    supports(A,center,Axis,At), supports(B,center,Axis,At).

#show tension_line/2.
