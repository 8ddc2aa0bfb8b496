% The objective: minimize the sum of cost(Subject, Reason, Amount), whichever file derives it.

% The multiplication drops amounts that are zero or not numbers.
% A why-not question removes terms with lifted/2, to test whether they decided the result.
#defined lifted/2.
paid(Subject,Reason,Amount) :- cost(Subject,Reason,Amount), Amount * 2 != 0, not lifted(Subject,Reason).
#minimize { Amount,Subject,Reason : paid(Subject,Reason,Amount) }.

#show chosen/1.
#show written/1.
#show joins/3.
#show placed/3.
#show nested/2.
#show paid/3.
#show touched_up/2.
#show wired/1.
#show arrival(Link,End,Symbol,Distance,Miss) : attached(Link,End,Symbol), end_distance(Link,End,Symbol,Distance,Miss).
#show weighed/4.
#show source_weight(Symbol,Source,Percent) : chosen(Symbol), weight(Symbol,Source,Percent), Percent > 0.

% The fallback when the conflict limit is reached: a greedy solution, with large, cheap symbols first.
#program greedy.
greedy_priority(Symbol,20 * Length / (MatchCost + 100 + 100 * Links)) :-
    candidate(Symbol,_),
    Length = #sum { Value,Fragment : covers(Symbol,Fragment), fragment(Fragment,_,Value,_) },
    MatchCost = #sum { Value * Percent / 100,Reason : evidence(Symbol,Source,Reason,Value), weight(Symbol,Source,Percent), Value > 0 },
    Links = #count { 1 : is_link(Symbol) }.
#heuristic chosen(Symbol) : greedy_priority(Symbol,Priority), Priority > 2. [200 + Priority, true]
#heuristic written(Stroke) : in_word(_,Stroke). [200, true]
#heuristic wired(Fragment) : wire_cost(Fragment,_). [199, true]
#heuristic attached(Link,End,Symbol) : may_attach(Link,End,Symbol), end_distance(Link,End,Symbol,Distance,_). [101 - Distance, true]
#heuristic placed(Word,inside,Symbol) : may_place(Word,inside,Symbol). [2, true]
#heuristic placed(Word,beside,Symbol) : may_place(Word,beside,Symbol). [1, true]
