% Constraints that the thesis leaves as future work.

% sweep(Arc, Degrees), bulge(Arc, Name): the direction in which it bows out.
#defined sweep/2.
#defined bulge/2.
% lobe(Curve, Rank, Degrees): its segments between inflections, from the one that turns most, rank 0.
#defined lobe/3.
% asymmetry(Group, Name, Thousandths): its distance from its mirror image, relative to its size.
#defined asymmetry/3.
% midway(A, B, C, Distance): from the center of B to halfway between those of A and C.
#defined midway/4.
% ends_in_line(A, B, C, Distance, Span): the end B lies that near the line between the ends A and C.
#defined ends_in_line/5.
% to_the_left(Part, Other, End, Distance): of its center, looking along the other from that end.
#defined to_the_left/4.
% corner(EndOfA, EndOfB, Degrees), for two ends that connect.
#defined corner/3.
#defined gap/3.

% ---------------------------------------------------------------- arcs and curves (7.1.1, 7.1.2)

#const half_arc_degrees = 25.
#const least_lobe_degrees = 35.
#const tiny_size = 50.
#const spiral_degrees = 400.

holds("half-arc",(Arc,)) :- sweep(Arc,Degrees), |Degrees - 180| <= half_arc_degrees.
holds("under-half",(Arc,)) :- sweep(Arc,Degrees), Degrees < 180 - half_arc_degrees.
holds("over-half",(Arc,)) :- sweep(Arc,Degrees), Degrees > 180 + half_arc_degrees.
holds(Name,(Arc,)) :- upright, bulge(Arc,Name).
holds("not straight",(Part,)) :- kind(Part,(arc; curve)).

holds("spiral",(Curve,)) :- lobe(Curve,0,Degrees), Degrees >= spiral_degrees.
holds("inflected",(Curve,)) :- lobe(Curve,1,Degrees), Degrees >= least_lobe_degrees.
holds("wavy",(Curve,)) :- lobe(Curve,2,Degrees), Degrees >= least_lobe_degrees.
holds("tiny",(Dot,)) :- kind(Dot,dot), size(Dot,Size,_), Size <= tiny_size.
holds("filled",(Dot,)) :- kind(Dot,dot), size(Dot,Size,_), Size > tiny_size.
holds("closed",(Ellipse,)) :- extended, kind(Ellipse,ellipse).

% ---------------------------------------------------------------- where a part lies in the whole

% zone(Part, Point, Name): in which ninth of the drawing's box.
#defined zone/3.

whole(Group) :- group(Group), member(Group,Part) : part(Part).
whole(Part) :- part(Part), not straight(Part), not closed(Part), not group(_).
has_ends(Part) :- zone(Part,"start",_).
landmark(Part,("start"; "end")) :- has_ends(Part).
landmark(Part,"middle") :- kind(Part,(arc; curve)).
landmark(Part,"center") :- part(Part), not has_ends(Part).
holds(Name,(at(Part,Point),Whole)) :- extended, upright, whole(Whole), landmark(Part,Point), zone(Part,Point,Name).

#const small_size = 220.
#const large_size = 350.
holds("small",(Part,)) :- extended, group(_), part(Part), size(Part,Size,_), Size <= small_size.
holds("large",(Part,)) :- extended, group(_), part(Part), not straight(Part), size(Part,Size,_), Size >= large_size.

% ---------------------------------------------------------------- symmetry, spacing, alignment (7.1.4)

symmetric(Group,Name) :- asymmetry(Group,Name,Error), offset(Offset), Error < Offset.
holds(Name,(Group,)) :- extended, upright, symmetric(Group,Name), Name != "symmetry".
holds("symmetry",(Group,)) :- extended, free_to_turn, symmetric(Group,_).

same_series(A,B) :- near_parallel(A,B).
same_series(A,B) :- kind(A,Kind), kind(B,Kind), Kind != line.
spaced(A,B,C,|XA - XC| + |YA - YC|) :-
    extended, midway(A,B,C,Distance), same_series(A,B), same_series(C,B), not concentric(A,B), not concentric(C,B),
    tolerance(B,Tolerance), 2 * Distance < Tolerance, center(A,XA,YA), center(C,XC,YC).
holds("evenly-spaced",(A,B,C)) :- spaced(A,B,C,Span), Span <= Other : spaced(_,B,_,Other).

ends_aligned(A,B,C,Span) :- extended, ends_in_line(A,B,C,Distance,Span), offset(Offset), 2 * Distance < Offset.
holds("aligned",(A,B,C)) :- ends_aligned(A,B,C,Span), (Span,A,C) <= (Other,D,E) : ends_aligned(D,B,E,Other).

% ---------------------------------------------------------------- what must not touch (6.3.1)

holds("apart",(A,B)) :- extended, gap(A,B,Distance), Distance <= widest_apart, not close(A,B), A < B.

% ---------------------------------------------------------------- rotation-invariant constraints

holds("collinear",(A,B)) :- free_to_turn, continues(A,B), A < B.
holds("leftward",(A,at(B,End))) :-
    free_to_turn, to_the_left(A,B,End,Distance), tolerance(A,B,Tolerance), Distance >= Tolerance.
holds("acute",(A,B)) :- free_to_turn, corner(A,B,Degrees), Degrees < 90 - max_angular_offset.
holds("not acute",(A,B)) :- free_to_turn, corner(A,B,Degrees), Degrees > 90 + max_angular_offset.
