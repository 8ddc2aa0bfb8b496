% Chooses joints by their evidence and by the domain's electrical rules.
% A cluster is a set of nodes that certain joints connect. A net is named by its lowest cluster.

% cluster(Cluster), symbol(Symbol, Label), port(Symbol, Name)
#defined cluster/1.
#defined symbol/2.
#defined port/2.
% crowded_port(Symbol, Name): separate wires arrive at a port that is a point.
#defined crowded_port/2.
% open_option(Option, Choice, Cluster, Cluster, Cost). omission_cost(Choice, Cost): of taking none of its options.
% Both are relative to the choice's best outcome, since negative costs slow the proof of optimality.
#defined open_option/5.
#defined omission_cost/2.
% at_port(Cluster, Symbol, Port): through a certain joint. reaches_port(Option, Cluster, Symbol, Port): if taken.
#defined at_port/3.
#defined reaches_port/4.
% loose_tip(Choice, Cluster, Segment, labeled or unlabeled): a wire's end that no certain joint takes.
#defined loose_tip/4.
% must_take(Choice), must_join(Cluster, Cluster), must_split(Cluster, Cluster)
#defined must_take/1.
#defined must_join/2.
#defined must_split/2.
% To price the opposite of a choice: was_taken(Option) is the best answer, and cost_limit(Limit) bounds the competitor's cost.
#defined was_taken/1.
#defined cost_limit/1.

{ take(Option) : open_option(Option,Choice,_,_,_) } 1 :- open_option(_,Choice,_,_,_).

adjacent(A,B; B,A) :- take(Option), open_option(Option,_,A,B,_).
in_net(Net,Net) :- cluster(Net), not has_lower(Net).
in_net(B,Net) :- in_net(A,Net), adjacent(A,B), Net < B.
has_lower(Cluster) :- in_net(Cluster,Net), Net < Cluster.

:- must_take(Choice), not is_made(Choice).
:- must_join(A,B), in_net(A,Net), not in_net(B,Net).
:- must_split(A,B), in_net(A,Net), in_net(B,Net).

% A competitor differs only at the clusters in question, which keeps its search short on a crowded page.
is_in_question(A; B) :- must_join(A,B).
is_in_question(A; B) :- must_split(A,B).
may_change(Choice) :- is_in_question(A), open_option(_,Choice,A,_,_).
may_change(Choice) :- is_in_question(B), open_option(_,Choice,_,B,_).
:- cost_limit(_), open_option(Option,Choice,_,_,_), not may_change(Choice), take(Option), not was_taken(Option).
:- cost_limit(_), open_option(Option,Choice,_,_,_), not may_change(Choice), not take(Option), was_taken(Option).

% ---------------------------------------------------------------- input to a domain's nets.lp

net_terminal(Net,Symbol,Port) :- at_port(Cluster,Symbol,Port), in_net(Cluster,Net).
net_terminal(Net,Symbol,Port) :- reaches_port(Option,Cluster,Symbol,Port), take(Option), in_net(Cluster,Net).
is_made(Choice) :- take(Option), open_option(Option,Choice,_,_,_).
free_end(Net,Choice,Kind) :- loose_tip(Choice,Cluster,_,Kind), not is_made(Choice), in_net(Cluster,Net).
labeled_net(Net) :- free_end(Net,_,labeled).

% A domain derives net_violation(Subject, Reason, Cost). Subject is net(Net), symbol(Symbol), or label(Symbol) if
% another label would mend it; then the page is solved again with that cost on the label.

% Wires with labels of their own are seldom one net.
labeled_segment(Net,Segment) :- free_end(Net,Choice,labeled), loose_tip(Choice,_,Segment,_).
net_violation(net(Net),second_label(Segment),400) :- labeled_segment(Net,Segment), labeled_segment(Net,Other), Other < Segment.

joint_cost(option,Option,Cost) :- take(Option), open_option(Option,_,_,_,Cost), Cost != 0.
joint_cost(omission,Choice,Cost) :- omission_cost(Choice,Cost), not is_made(Choice).
joint_cost(Subject,Reason,Cost) :- net_violation(Subject,Reason,Cost).
#minimize { Cost,Subject,Reason : joint_cost(Subject,Reason,Cost) }.
:- cost_limit(Limit), #sum { Cost,Subject,Reason : joint_cost(Subject,Reason,Cost) } >= Limit.

#show take/1.
#show net_violation/3.
