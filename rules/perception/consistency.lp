% Tolerances can admit constraints that cannot all be true (5.2.2). The least relevant are dropped.

% A coordinate is (Axis, Point). Some constraints equate two, and some separate two.
center_of(Part,at(Part,"center")) :- part(Part).

equates(c("connects",(P,Q)),(Axis,P),(Axis,Q)) :- holds("connects",(P,Q)), centered_on(Axis,_).
constant_axis(y,"horizontal"; x,"vertical").
equates(c(Name,(Line,)),(Axis,at(Line,"center")),(Axis,at(Line,("start"; "end")))) :-
    holds(Name,(Line,)), straight(Line), constant_axis(Axis,Name).
equates(c("meets",(P,at(Line,Point))),(Axis,P),(Axis,at(Line,"center"))) :-
    holds("meets",(P,at(Line,Point))), holds(Name,(Line,)), straight(Line), constant_axis(Axis,Name).
equates(c(Name,(A,B)),(Axis,P),(Axis,Q)) :- holds(Name,(A,B)), centered_on(Axis,Name), center_of(A,P), center_of(B,Q).

separates_on(y,("above"; "below"; "above-centered"; "vertical"); x,("left"; "right"; "right-centered"; "horizontal")).
separates_on((x; y),("upper-left"; "upper-right"; "lower-left"; "lower-right"; "pos-slope"; "neg-slope")).
separates(c(Name,(A,B)),(Axis,P),(Axis,Q)) :-
    holds(Name,(A,B)), separates_on(Axis,Name), center_of(A,P), center_of(B,Q).
separates(c(Name,(Line,)),(Axis,at(Line,"start")),(Axis,at(Line,"end"))) :-
    holds(Name,(Line,)), straight(Line), separates_on(Axis,Name).

% Only retained constraints can conflict, and only those in a conflict may be relaxed.
retained(Constraint) :- extended, relevant(Constraint), not dropped(Constraint,has_low_grade).
link(Constraint,P,Q; Constraint,Q,P) :- equates(Constraint,P,Q), retained(Constraint).
linked(P,Q) :- link(_,P,Q).
linked(P,R) :- linked(P,Q), link(_,Q,R).
conflict(Constraint,P,Q) :- separates(Constraint,P,Q), retained(Constraint), linked(P,Q).

{ relaxed(Constraint) } :- conflict(Constraint,_,_).
{ relaxed(Constraint) } :- conflict(_,P,_), linked(P,Q), link(Constraint,Q,_).
still_linked(P,P) :- conflict(_,P,_).
still_linked(P,R) :- still_linked(P,Q), link(Constraint,Q,R), not relaxed(Constraint).
:- conflict(Constraint,P,Q), still_linked(P,Q), not relaxed(Constraint).
#minimize { Score,Constraint : relaxed(Constraint), score(4,Constraint,Score) }.

dropped(Constraint,contradicts_others) :- relaxed(Constraint).

% Lines that slope opposite ways are not parallel.
dropped(c("parallel",(A,B)),contradicts_others) :-
    extended, holds("parallel",(A,B)), holds("pos-slope",((A; B),)), holds("neg-slope",((A; B),)).
