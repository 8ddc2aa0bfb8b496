% Electrical sense. These costs can overrule weak evidence for or against a joint.

drives(Gate,Net) :- net_terminal(Net,Gate,"out").
feeds(Net,Gate) :- net_terminal(Net,Gate,"in").
has_bubble(Net) :- net_terminal(Net,_,"through").
takes_one_input(Gate) :- symbol(Gate,("not"; "buffer")).

net_violation(net(Net),second_driver(Gate),500) :- drives(Gate,Net), drives(Other,Net), Other < Gate.
net_violation(label(Gate),feeds_itself,400) :- drives(Gate,Net), feeds(Net,Gate).
net_violation(symbol(Gate),bare(Port),400) :- port(Gate,Port), not net_terminal(_,Gate,Port).
net_violation(label(Gate),too_few_inputs,300) :-
    port(Gate,"in"), not takes_one_input(Gate), #count { Net : feeds(Net,Gate) } < 2.
net_violation(label(Gate),too_many_inputs,400) :- takes_one_input(Gate), crowded_port(Gate,"in").
net_violation(symbol(Gate),third_input,100) :- port(Gate,"in"), #count { Net : feeds(Net,Gate) } > 2.

% Where signals are labeled, a net with no label must run from an output to an input.
uses_labels :- #count { Choice : loose_tip(Choice,_,_,labeled) } > 2.
net_violation(net(Net),floating_input,200) :-
    uses_labels, feeds(Net,_), not drives(_,Net), not labeled_net(Net), not has_bubble(Net).
net_violation(net(Net),unused_output,200) :-
    uses_labels, drives(_,Net), not feeds(Net,_), not labeled_net(Net), not has_bubble(Net).
