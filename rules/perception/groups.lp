% Which parts are seen together (5.5, 7.1.4). A group is (Principle, Number), and a lone part is no group.

% instance(Instance, Constraints), in_instance(Instance, Part): a known shape that these parts match.
#defined instance/2.
#defined in_instance/2.

% ---------------------------------------------------------------- proposals

edge(connectedness,A,B) :- close(A,B).
edge(proximity,A,B) :- extended, gap(A,B,Distance), Distance <= proximity_gap.
edge(continuity,A,B) :- extended, continues(A,B), gap(A,B,Distance), Distance <= proximity_gap.

similar(A,B) :- near_parallel(A,B).
similar(A,B) :- kind(A,Kind), kind(B,Kind), Kind != line, Kind != repeat, A != B.
edge(similarity,A,B) :-
    extended, similar(A,B), not close(A,_), not close(B,_), difference(A,B,Difference),
    |Difference| < same_size_difference.

% The parts that remain after repeatedly removing those with a free end form cycles.
dangling(Part) :- part(Part), End = ("start"; "end"), dangling(Other) : connects(Part,End,Other,_).
edge(closure,A,B) :- extended, connects(A,_,B,_), not dangling(A), not dangling(B).

reachable(Principle,A,A) :- edge(Principle,A,_).
reachable(Principle,A,C) :- reachable(Principle,A,B), edge(Principle,B,C).
has_smaller_member(Principle,A) :- reachable(Principle,A,B), B < A.
proposed((Principle,First),Part) :- reachable(Principle,First,Part), not has_smaller_member(Principle,First).
proposed((familiarity,Instance),Part) :- in_instance(Instance,Part).
proposed((whole,0),Part) :- part(Part).

% ---------------------------------------------------------------- the thesis merges groups that compete

proposals_share(G,H) :- not extended, proposed(G,Part), proposed(H,Part), G != H.
exceeds(G,H) :- proposals_share(G,H), proposed(G,Part), not proposed(H,Part).
mutually_overlapping(G,H) :- exceeds(G,H), exceeds(H,G).
mutually_overlapping(G,I) :- mutually_overlapping(G,H), mutually_overlapping(H,I).
group_candidate((merged,G),Part) :- mutually_overlapping(G,H), proposed(H,Part), G <= I : mutually_overlapping(G,I).
group_candidate(G,Part) :- proposed(G,Part), not mutually_overlapping(G,_).

% ---------------------------------------------------------------- otherwise the larger one wins (5.5.3)

count(G,Count) :- group_candidate(G,_), Count = #count { Part : group_candidate(G,Part) }.
precedence(familiarity,5; connectedness,4; merged,3; whole,2; closure,1; continuity,0; similarity,-1; proximity,-2).
strong_principle(familiarity; connectedness; merged; whole).

% Of known shapes on the same parts, the most specific has the most constraints (5.5.2).
detail((familiarity,Instance),Constraints) :- instance(Instance,Constraints).
detail((Principle,Number),0) :- count((Principle,Number),_), Principle != familiarity.
rank((Principle,Number),(Strong,Count,Precedence,Detail,Number)) :-
    count((Principle,Number),Count), Count > 1, precedence(Principle,Precedence), detail((Principle,Number),Detail),
    Strong = #count { 1 : strong_principle(Principle) }.

share(G,H) :- group_candidate(G,Part), group_candidate(H,Part), G != H.
has_extra_part(G,H) :- share(G,H), group_candidate(G,Part), not group_candidate(H,Part).
compete(G,H) :- has_extra_part(G,H), has_extra_part(H,G).
compete(G,H) :- share(G,H), not has_extra_part(G,H), not has_extra_part(H,G).
% A known shape defines its own subgroups.
compete(G,(familiarity,Instance)) :- share(G,(familiarity,Instance)), not has_extra_part(G,(familiarity,Instance)).

is_lower_ranked(G) :- compete(G,H), wins(H), rank(G,Lower), rank(H,Higher), Lower < Higher.
wins(G) :- rank(G,_), not is_lower_ranked(G).

% ---------------------------------------------------------------- the rest of a component that has a known shape

subgroup(H,G) :- wins(G), wins(H), has_extra_part(G,H), not has_extra_part(H,G).
taken(G,Part) :- subgroup(H,G), group_candidate(H,Part).
rest((connectedness,First),Part) :-
    subgroup((familiarity,_),(connectedness,First)), group_candidate((connectedness,First),Part),
    not taken((connectedness,First),Part).

grouped(G,Part) :- wins(G), group_candidate(G,Part).
grouped((other,First),Part) :- rest((connectedness,First),Part), rest((connectedness,First),Another), Another != Part.

#show grouped/2.
