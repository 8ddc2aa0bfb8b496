% Each end of a link is attached to one symbol that the domain allows there, or is loose.

#const end_distance_weight = 120.
#const aim_weight = 200.
#const farthest_merge = 55.
#const loose_end_cost = 200.
#const merge_cost = 20.

end(source; target).

in_attachment_range(Link,End,Node) :- end_distance(Link,End,Node,_,_), not is_link(Node).
in_attachment_range(Link,End,OtherLink) :- end_distance(Link,End,OtherLink,Distance,_), Distance <= farthest_merge.
may_attach(Link,End,Symbol) :-
    in_attachment_range(Link,End,Symbol), candidate(Link,Label), may_join(Label,End,Kind), kind(Symbol,Kind).

{ attached(Link,End,Symbol) : may_attach(Link,End,Symbol) } 1 :- chosen(Link), is_link(Link), end(End).
:- attached(_,_,Symbol), not chosen(Symbol).

attachment_cost(Link,End,Symbol,(Distance * end_distance_weight + Miss * aim_weight) / 100) :-
    may_attach(Link,End,Symbol), end_distance(Link,End,Symbol,Distance,Miss).
cost(symbol(Link),end_distance(End),Cost) :- attached(Link,End,Symbol), attachment_cost(Link,End,Symbol,Cost).
has_loose_end(Link,End) :- chosen(Link), is_link(Link), end(End), not attached(Link,End,_), not may_be_free(Link,End).
cost(symbol(Link),loose_end(End),loose_end_cost) :- has_loose_end(Link,End).

% An end that may be free pays for touching a node without attaching to it.
#const crowded_end_cost = 200.
may_be_free(Link,End) :- candidate(Link,Label), may_join(Label,End,nothing).
cost(symbol(Link),free_end_is_at_a_node(End),crowded_end_cost) :-
    chosen(Link), may_be_free(Link,End), not attached(Link,End,_),
    end_distance(Link,End,Node,Distance,_), Distance <= farthest_merge / 2, chosen(Node), not is_link(Node).

% An end on another link shares that link's node.
on_node(Link,End,Node) :- attached(Link,End,Node), not is_link(Node).
merges(Link,End,OtherLink) :- attached(Link,End,OtherLink), is_link(OtherLink).
:- merges(_,End,OtherLink), not on_node(OtherLink,End,_).
cost(symbol(Link),merges_with_a_link(End),merge_cost) :- merges(Link,End,_).

joins(Link,End,Node) :- on_node(Link,End,Node).
joins(Link,End,Node) :- merges(Link,End,OtherLink), on_node(OtherLink,End,Node).

% Unless another rule decides, a link without a head runs down or to the right.
cost(symbol(Link),runs_backwards,1) :- chosen(Link), reversed_link(Link).

% traced_branch(Link): it is one branch of a fork or a merge, which outweighs the evidence for one link on all that ink.
#defined traced_branch/1.
#const branch_gain = 3000.
cost(symbol(Link),is_a_branch,-branch_gain) :- chosen(Link), traced_branch(Link).

% A self-loop has a cost, unless the link statement allows `itself`.
#const loop_cost = 200.
may_loop(Link) :- candidate(Link,Label), may_join(Label,target,itself).
may_attach(Link,target,Node) :- may_loop(Link), may_attach(Link,source,Node), in_attachment_range(Link,target,Node).
loops(Link) :- joins(Link,source,Node), joins(Link,target,Node).
cost(symbol(Link),returns_to_its_source,loop_cost) :- loops(Link), not may_loop(Link).
cost(symbol(Link),does_not_return,2 * loop_cost) :-
    may_loop(Link), candidate(Link,Label), joins(Link,target,Node), not loops(Link),
    #count { Kind : may_join(Label,target,Kind), kind(Node,Kind) } = 0.
