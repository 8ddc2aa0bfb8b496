% Soft preferences between interpretations of a flow chart. None is a hard constraint, since people break all of them.

% A terminator starts the flow or ends it, not both.
cost(symbol(Node),terminator_in_mid_flow,150) :-
    candidate(Node,"terminator"), joins(_,source,Node), joins(_,target,Node).

% Only a decision usually has two arrows out, so a doubtful head is at the end that avoids a second one.
cost(symbol(Node),forks_without_a_decision,150) :-
    chosen(Node), not is_link(Node), not candidate(Node,"decision"), #count { Arrow : attached(Arrow,source,Node) } > 1.

% Text beside an arrow usually names a branch of a decision.
is_branch(Arrow) :- joins(Arrow,source,Node), candidate(Node,"decision").
cost(word(Word),labels_no_branch,40) :- placed(Word,beside,Arrow), not is_branch(Arrow).

% Almost any stroke matches an arrow poorly, so an unattached arrow must match well.
cost(symbol(Arrow),poorly_drawn_and_joins_nothing,3000) :-
    chosen(Arrow), is_link(Arrow), mismatch(Arrow,Cost), Cost > 100, not attached(Arrow,_,_).

% Ink that neither a rule nor the scorer (under 1%) takes for an arrow is no arrow, however well it joins two nodes.
cost(symbol(Arrow),is_unlike_an_arrow,3000) :-
    chosen(Arrow), is_link(Arrow), not matched(Arrow,_), not traced_branch(Arrow), surprise_as_label(Arrow,Nll), Nll > 460.
