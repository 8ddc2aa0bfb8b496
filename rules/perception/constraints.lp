% Every other constraint that holds in the drawing (5.2.1, 5.5.4). Singular ones are tried first.

% From contacts.lp and groups.lp: contact/2, close/2, within/2, continues/2, and member(Group, Part).
#defined contact/2.
#defined close/2.
#defined within/2.
#defined continues/2.
#defined member/2.
% outlined(Group, Percent): how much of its convex outline is inked.
#defined outlined/2.
% protrusion(Figure, Group, Distance), for a center within it.
#defined protrusion/3.

holds(Name,Arguments) :- contact(Name,Arguments).

group(Group) :- kind(Group,group).
closed(Figure) :- kind(Figure,ellipse).
closed(Group) :- outlined(Group,Percent), Percent >= closed_percent.

related(G,H) :- member(G,Part), member(H,Part).
related(Part,Group) :- member(Group,Part).
comparable(A,B) :- part(A), part(B), A != B.
comparable(G,H) :- group(G), group(H), not related(G,H).

% ---------------------------------------------------------------- aspect and orientation

elongated(Figure) :- closed(Figure), size(Figure,Size,Thickness), 1000 * Size >= elongation * Thickness.
holds("elongated",(Figure,)) :- elongated(Figure).
holds("non-elongated",(Figure,)) :- closed(Figure), not elongated(Figure).

oriented(Figure) :- straight(Figure).
oriented(Figure) :- elongated(Figure).
oriented(Figure) :- kind(Figure,(curve; repeat)), size(Figure,Size,Thickness), 1000 * Size >= elongation * Thickness.

horizontal(Figure) :-
    oriented(Figure), tilt(Figure,Tilt,_,Rise), |Tilt| < 10 * max_angular_offset, offset(Offset), Rise < Offset.
vertical(Figure) :-
    oriented(Figure), tilt(Figure,Tilt,Run,_), 900 - |Tilt| < 10 * max_angular_offset, offset(Offset), Run < Offset.
slanted(Line) :- straight(Line), not horizontal(Line), not vertical(Line).

holds("horizontal",(Figure,)) :- upright, horizontal(Figure).
holds("vertical",(Figure,)) :- upright, vertical(Figure).
holds("pos-slope",(Line,)) :- upright, slanted(Line), tilt(Line,Tilt,_,_), Tilt > 0.
holds("neg-slope",(Line,)) :- upright, slanted(Line), tilt(Line,Tilt,_,_), Tilt < 0.

% Angles between horizontal or vertical lines are implied, and people misjudge the angle at a slanted corner.
% A shape that may rotate has only these constraints on its angles.
is_angle_relevant(A,B) :- slanted(A), slanted(B), A < B.
is_angle_relevant(A,B) :- free_to_turn, straight(A), straight(B), A < B.
slanted_corner(A,B) :- upright, contact("connects",(at(A,_),at(B,_))).
holds("parallel",(A,B)) :- is_angle_relevant(A,B), near_parallel(A,B).
holds("perpendicular",(A,B)) :-
    is_angle_relevant(A,B), angle(A,B,Angle), 900 - Angle < 10 * max_angular_offset, not slanted_corner(A,B).

% ---------------------------------------------------------------- position

crossed(Group,Outer) :- member(Group,A), member(Outer,B), contact("intersects",((A,B); (B,A))).
enclosable(G,H) :- comparable(G,H), not crossed(G,H).
enclosable(Part,Group) :- extended, part(Part), group(Group), not related(Part,Group).
enclosed(A,B) :- within(A,B).
enclosed(A,Group) :-
    enclosable(A,Group), closed(Group), protrusion(A,Group,Distance), tolerance(A,Group,Tolerance),
    Distance < Tolerance.
enclosure(A,B) :- enclosed(A,B).
enclosure(A,B) :- enclosed(B,A).

in_line(x,A,B) :- center(A,XA,_), center(B,XB,_), tolerance(A,B,Tolerance), |XA - XB| < Tolerance.
in_line(y,A,B) :- center(A,_,YA), center(B,_,YB), tolerance(A,B,Tolerance), |YA - YB| < Tolerance.
concentric(A,B) :- in_line(x,A,B), in_line(y,A,B).
holds("inside-centered",(A,B)) :- enclosed(A,B), concentric(A,B).
holds("inside",(A,B)) :- enclosed(A,B), not concentric(A,B).

placed(A,B) :- upright, comparable(A,B), not enclosure(A,B), not concentric(A,B).
holds("above-centered",(A,B)) :- placed(A,B), in_line(x,A,B), center(A,_,YA), center(B,_,YB), YA < YB.
holds("right-centered",(A,B)) :- placed(A,B), in_line(y,A,B), center(A,XA,_), center(B,XB,_), XA > XB.

% Otherwise by where the first one's center lies around the second one's box; on its edge counts as beyond.
region(0,-1,"above"; 0,1,"below"; -1,0,"left"; 1,0,"right").
region(-1,-1,"upper-left"; 1,-1,"upper-right"; -1,1,"lower-left"; 1,1,"lower-right").
off_center(A,B) :- placed(A,B), not in_line(_,A,B).
across(A,B,-1) :- off_center(A,B), center(A,X,_), box(B,Left,_,_,_), X <= Left.
across(A,B,1) :- off_center(A,B), center(A,X,_), box(B,_,_,Right,_), X >= Right.
across(A,B,0) :- off_center(A,B), center(A,X,_), box(B,Left,_,Right,_), Left < X, X < Right.
down(A,B,-1) :- off_center(A,B), center(A,_,Y), box(B,_,Top,_,_), Y <= Top.
down(A,B,1) :- off_center(A,B), center(A,_,Y), box(B,_,_,_,Bottom), Y >= Bottom.
down(A,B,0) :- off_center(A,B), center(A,_,Y), box(B,_,Top,_,Bottom), Top < Y, Y < Bottom.
holds(Name,(A,B)) :- across(A,B,Across), down(A,B,Down), region(Across,Down,Name).

% ---------------------------------------------------------------- length and size

measured(A,B,length) :- straight(A), straight(B), A != B.
measured(A,B,size) :- comparable(A,B), kind(A,ellipse), kind(B,ellipse).
measured(G,H,size) :- comparable(G,H), group(G).
sized(Part) :- extended, kind(Part,(line; arc; ellipse; curve)).
measured(A,B,size) :- sized(A), sized(B), A != B, not measured(A,B,length).

equality(length,"same-length","longer",same_length_difference; size,"same-size","larger",same_size_difference).
nearly_equal(A,B,What) :-
    measured(A,B,What), equality(What,_,_,Limit), difference(A,B,Difference), |Difference| < Limit.

% Equality is transitive (5.2.2).
equal(A,B,What) :- nearly_equal(A,B,What).
equal(A,C,What) :- equal(A,B,What), nearly_equal(B,C,What).
holds(Same,(A,B)) :- equal(A,B,What), measured(A,B,What), equality(What,Same,_,_), A < B.
holds(More,(A,B)) :-
    measured(A,B,What), not equal(A,B,What), equality(What,_,More,_), difference(A,B,Difference), Difference > 0.

#show.
#show holds/2.
