% Each constraint's score, adjustment by adjustment, and whether it stays (5.6, 5.7).

% holds(Name, Arguments), member(Group, Part), familiar(Group)
#defined holds/2.
#defined member/2.
#defined familiar/1.
% own_grade(Constraint, Percent): how well it holds as recognition grades it, if not fully.
#defined own_grade/2.

% ---------------------------------------------------------------- the vocabulary

class(touch,("connects"; "meets"; "intersects"; "tangent"; "touches"; "overlaps"; "coincident")).
class(enclosure,("inside"; "inside-centered")).
class(axis,("horizontal"; "vertical")).
class(slope,("pos-slope"; "neg-slope")).
class(aspect,("elongated"; "non-elongated")).
class(centered,("above-centered"; "right-centered")).
class(region,("above"; "below"; "left"; "right"; "upper-left"; "upper-right"; "lower-left"; "lower-right"; "leftward")).
class(angle,("parallel"; "perpendicular"; "collinear")).
class(equality,("same-length"; "same-size")).
class(inequality,("longer"; "larger")).
class(apart,"apart").
class(symmetry,("upright-symmetry"; "level-symmetry"; "symmetry")).
class(pattern,("evenly-spaced"; "aligned"; "acute"; "not acute")).
class(size,("small"; "large")).
class(zone,("at-top-left"; "at-top"; "at-top-right"; "at-left"; "at-center"; "at-right")).
class(zone,("at-bottom-left"; "at-bottom"; "at-bottom-right")).

score_of(touch,meets_score; enclosure,meets_score; slope,position_score; aspect,equality_score).
score_of(centered,position_score; region,position_score; angle,position_score; equality,equality_score).
score_of(inequality,inequality_score; apart,apart_score; symmetry,symmetry_score; pattern,pattern_score).
score_of(size,equality_score; zone,zone_score).

constraint(c(Name,Arguments),Class) :- holds(Name,Arguments), class(Class,Name).
constraint(c(Name,Arguments),curve) :- holds(Name,Arguments), not class(_,Name).

special(c("connects",Arguments),connects_score) :- holds("connects",Arguments).
special(c(Name,Arguments),touches_score) :- holds(Name,Arguments), Name = ("touches"; "overlaps").
special(c("coincident",Arguments),position_score) :- holds("coincident",Arguments).
special(c(Name,(Line,)),upright_score) :- constraint(c(Name,(Line,)),axis), straight(Line).
special(c(Name,(Figure,)),equality_score) :- constraint(c(Name,(Figure,)),axis), not straight(Figure).
special(Constraint,curve_score) :- constraint(Constraint,curve).

default(Constraint,Score) :- special(Constraint,Score).
default(Constraint,Score) :- constraint(Constraint,Class), score_of(Class,Score), not special(Constraint,_).

argument(c(Name,(A,)),A) :- holds(Name,(A,)).
argument(c(Name,(A,B)),(A; B)) :- holds(Name,(A,B)).
argument(c(Name,(A,B,C)),(A; B; C)) :- holds(Name,(A,B,C)).
about(Constraint,Figure) :- argument(Constraint,Figure), kind(Figure,_).
about(Constraint,Part) :- argument(Constraint,at(Part,_)).

% Only relative position, orientation, length and size between two parts are adjusted.
adjustable(centered; region; angle; equality; inequality; apart).
between(Constraint,A,B) :-
    constraint(Constraint,Class), adjustable(Class), about(Constraint,A), about(Constraint,B), A < B, part(A), part(B).

% ---------------------------------------------------------------- the influences, in their order

influence(1,Constraint,-obstruction_influence * Total / 1000) :- between(Constraint,A,B), obstruction(A,B,Total).
influence(2,Constraint,tension_influence) :- supports_tension(Constraint), between(Constraint,_,_).

separate(G,H) :- kind(G,group), kind(H,group), not member(H,Part) : member(G,Part).
in_other_groups(A,B) :- separate(G,H), member(G,A), member(H,B).
in_other_shapes(A,B) :- separate(G,H), familiar((G; H)), member(G,A), member(H,B).
influence(3,Constraint,-other_shape_influence) :- between(Constraint,A,B), in_other_shapes(A,B).
influence(3,Constraint,-other_group_influence) :-
    between(Constraint,A,B), in_other_groups(A,B), not in_other_shapes(A,B).

% In a symbol of many parts, proportions and rough positions go unnoticed (6.3.2).
detail_penalty(Amount) :-
    extended, Parts = #count { Part : part(Part) }, Parts > plain_symbol_parts,
    Amount = #min { most_detail_influence; detail_influence * (Parts - plain_symbol_parts) }.
influence(4,Constraint,-Amount) :- detail_penalty(Amount), constraint(Constraint,(inequality; region; aspect; apart)).

% A score stays within 0 and 1.
moved(Stage,Constraint,Influence) :- influence(Stage,Constraint,Influence), |Influence| <= 1000.
moved(Stage,Constraint,1000 * Influence / |Influence|) :- influence(Stage,Constraint,Influence), |Influence| > 1000.
score(0,Constraint,Score) :- default(Constraint,Score).
score(Stage + 1,Constraint,Score) :- score(Stage,Constraint,Score), Stage < 4, not moved(Stage + 1,Constraint,_).
score(Stage + 1,Constraint,Score + Influence * (1000 - Score) / 1000) :-
    score(Stage,Constraint,Score), moved(Stage + 1,Constraint,Influence), Influence >= 0.
score(Stage + 1,Constraint,Score + Influence * Score / 1000) :-
    score(Stage,Constraint,Score), moved(Stage + 1,Constraint,Influence), Influence < 0.

% ---------------------------------------------------------------- the threshold, and redundant constraints

relevant(Constraint) :- score(4,Constraint,Score), Score >= least_relevance.
dropped(Constraint,below_the_cut) :- default(Constraint,_), not relevant(Constraint).
dropped(Constraint,has_low_grade) :- extended, own_grade(Constraint,Grade), Grade < least_own_grade.
dropped(Constraint,is_orientation_dependent) :-
    free_to_turn, argument(Constraint,at(Ellipse,_)), kind(Ellipse,ellipse).

inherent(Group,Group) :- familiar(Group).
inherent(Group,Part) :- familiar(Group), member(Group,Part).
outside(Constraint,Group) :- about(Constraint,Figure), familiar(Group), not inherent(Group,Figure).
dropped(Constraint,part_of_a_known_shape) :-
    about(Constraint,Part), member(Group,Part), familiar(Group), not outside(Constraint,Group).
dropped(c(Name,(Group,)),part_of_a_known_shape) :- constraint(c(Name,(Group,)),symmetry), familiar(Group).

% The relative position of two unnamed groups is redundant if that of their parts is stated.
parts_placed(G,H) :-
    relevant(Constraint), constraint(Constraint,(centered; region)), between(Constraint,A,B),
    member(G,A), member(H,B), separate(G,H), not familiar(G), not familiar(H).
dropped(c(Name,(G,H)),stated_for_parts) :-
    parts_placed(G,H; H,G), constraint(c(Name,(G,H)),Class), Class != enclosure.

% So is that of a group inside another, or inside one of its subgroups.
lies_in(G,Outer) :-
    constraint(c(_,(G,H)),enclosure), kind(H,group), separate(G,Outer), member(Outer,Part) : member(H,Part).
dropped(c(Name,(G,H)),follows_from_inside) :- lies_in(G,H; H,G), constraint(c(Name,(G,H)),Class), Class != enclosure.

% A part is implicitly inside whatever its group is inside.
dropped(c(Name,(Part,Outer)),stated_for_group) :-
    constraint(c(Name,(Part,Outer)),enclosure), kind(Outer,group), member(Group,Part),
    constraint(c(_,(Group,Outer)),enclosure).

#show scored(Constraint,(S0,S1,S2,S3,S4)) :
    score(0,Constraint,S0), score(1,Constraint,S1), score(2,Constraint,S2), score(3,Constraint,S3),
    score(4,Constraint,S4).
#show dropped/2.
