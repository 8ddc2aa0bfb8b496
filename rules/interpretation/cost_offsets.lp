% Objective terms that sum to zero in every solution, for large regions. Proving optimality takes a pass over
% the region for each unavoidable cost, so these terms subtract lower bounds on those costs.

% The minimum cost of each link end moves to its link.
end_offset(Link,End,Min) :-
    is_link(Link), end(End), not may_be_free(Link,End),
    Min = #min { loose_end_cost; Cost : attachment_cost(Link,End,_,Cost) }, Min > 0.
#minimize {
    Min,offset,Link,End,chosen : end_offset(Link,End,Min), chosen(Link);
    -Min,offset,Link,End,Symbol : end_offset(Link,End,Min), attached(Link,End,Symbol);
    -Min,offset,Link,End,loose : end_offset(Link,End,Min), has_loose_end(Link,End)
}.

% The minimum cost of each fragment, as wire or as its share of a symbol, becomes a constant.
symbol_lower_bound(Symbol,Cost + symbol_cost,Length) :-
    candidate(Symbol,_),
    Cost = #sum { Value * Percent / 100,Reason : evidence(Symbol,Source,Reason,Value), weight(Symbol,Source,Percent);
                  Min,End : end_offset(Symbol,End,Min) },
    Length = #sum { Value + 1,Fragment : covers(Symbol,Fragment), fragment(Fragment,_,Value,_) }.
fragment_lower_bound(Fragment,Cost * (Value + 1) / Length + 1) :- symbol_lower_bound(Symbol,Cost,Length), covers(Symbol,Fragment), fragment(Fragment,_,Value,_).
fragment_offset(Fragment,Min) :-
    unrecognised_cost(Fragment,Max), Min < Max,
    Min = #min { Max; Share : fragment_lower_bound(Fragment,Share); Cost : wire_cost(Fragment,Cost) }.
#minimize {
    Min,offset,Fragment,paid : fragment_offset(Fragment,Min);
    -Min,offset,Fragment,Owner : fragment_offset(Fragment,Min), claims(Owner,Fragment);
    -Min,offset,Fragment,unclaimed : fragment_offset(Fragment,Min), not claims(_,Fragment)
}.
