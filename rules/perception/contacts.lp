% Which parts touch, how and where (5.2.1.3). Only the first relation that holds, in the thesis's order, counts.

% gap(A, B, Distance), end_gap(A, End, B, Distance), ends_gap(A, EndOfA, B, EndOfB, Distance)
#defined gap/3.
#defined end_gap/4.
#defined ends_gap/5.
% crossing(A, B, Distance): they cross, that far from every end.
#defined crossing/3.
% tangent_gap(Line, Ellipse, Distance): how far the line is from being tangent.
#defined tangent_gap/3.
% protrusion(A, Ellipse, Distance), for a center within it; shared_width(Ellipse, Ellipse, Width)
#defined protrusion/3.
#defined shared_width/3.
% A contact is where two parts come closest: end(Part, End) or between(A, B).
% from_point(Contact, Part, SingularPoint, Distance), in_region(Contact, Part, Region)
#defined from_point/4.
#defined in_region/3.
% off_axis(Line, Line, Distance): how far either's ends lie from the other's extension.
#defined off_axis/3.

close(A,B) :- gap(A,B,Distance), tolerance(A,B,Tolerance), Distance < Tolerance.

% A singular point is tried first.
near_point(Contact,Part,Point,Distance) :-
    from_point(Contact,Part,Point,Distance), tolerance(Part,Tolerance), Distance < Tolerance.
contact_point(Contact,Part,Point) :-
    near_point(Contact,Part,Point,Distance),
    (Distance,Point) <= (Other,OtherPoint) : near_point(Contact,Part,OtherPoint,Other).
contact_point(Contact,Part,Region) :- in_region(Contact,Part,Region), not near_point(Contact,Part,_,_).

% An end connects to only the nearer end of another part.
ends_close(A,EndA,B,EndB,Distance) :- ends_gap(A,EndA,B,EndB,Distance), tolerance(A,B,Tolerance), Distance < Tolerance.
connects(A,EndA,B,EndB) :-
    ends_close(A,EndA,B,EndB,Distance),
    Distance <= Other : ends_close(A,EndA,B,_,Other);
    Distance <= Other : ends_close(A,_,B,EndB,Other).

% Two lines touch in one way at most, but a curve can do so at each end.
two_lines(A,B) :- close(A,B), straight(A), straight(B).
end_is_used(A,End,B) :- connects(A,End,B,_).
end_is_used(A,End,B) :- connects(A,_,B,_), two_lines(A,B), end_gap(A,End,B,_).
meets(A,End,B) :-
    end_gap(A,End,B,Distance), tolerance(A,B,Tolerance), Distance < Tolerance, not end_is_used(A,End,B),
    not kind(B,dot).
ends_on(A,B) :- connects(A,_,B,_).
ends_on(A,B) :- meets(A,_,B).
ends_on(B,A) :- ends_on(A,B).

tangent(A,B) :- tangent_gap(A,B,Distance), tolerance(A,B,Tolerance), Distance < Tolerance, not ends_on(A,B).

% A part may protrude from an enclosing ellipse by the noise tolerance.
within(A,B) :-
    protrusion(A,B,Distance), tolerance(A,B,Tolerance), Distance < Tolerance, difference(B,A,Larger), Larger > 0.
nested(A,B) :- within(A,B).
nested(A,B) :- within(B,A).

two_ellipses(A,B) :- close(A,B), kind(A,ellipse), kind(B,ellipse).
overlaps(A,B) :- shared_width(A,B,Width), tolerance(A,B,Tolerance), Width >= Tolerance, not nested(A,B).

intersects(A,B) :-
    crossing(A,B,Distance), tolerance(A,B,Tolerance), Distance >= Tolerance,
    not kind(A,ellipse), not kind(B,ellipse), not two_lines(A,B).
intersects(A,B) :-
    crossing(A,B,_), not ends_on(A,B), not tangent(A,B), not tangent(B,A), not two_ellipses(A,B),
    not kind(A,dot), not kind(B,dot).

touches(A,B) :-
    close(A,B), not ends_on(A,B), not tangent(A,B), not tangent(B,A), not intersects(A,B), not overlaps(A,B).

% Two lines are collinear.
continues(A,B) :- near_parallel(A,B), off_axis(A,B,Distance), tolerance(A,B,Tolerance), Distance < Tolerance.

% ---------------------------------------------------------------- as constraints

contact("connects",(at(A,EndA),at(B,EndB))) :- connects(A,EndA,B,EndB), A < B.
contact("meets",(at(A,End),at(B,Point))) :- meets(A,End,B), contact_point(end(A,End),B,Point).
contact("meets",(at(A,End),B)) :- meets(A,End,B), not contact_point(end(A,End),B,_).

body_contact("tangent",A,B) :- tangent(A,B).
body_contact("intersects",A,B) :- intersects(A,B), A < B.
body_contact("touches",A,B) :- touches(A,B), A < B.
contact(Name,(A,B)) :- body_contact(Name,A,B).
contact("coincident",(at(A,PointA),at(B,PointB))) :-
    body_contact(_,A,B), contact_point(between(A,B),A,PointA), contact_point(between(A,B),B,PointB).
contact("overlaps",(A,B)) :- overlaps(A,B), A < B.

#show contact/2.
#show close/2.
#show within/2.
#show continues/2.
