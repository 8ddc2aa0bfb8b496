% A finished diagram, as input to a domain's fault rules. Symbols and nets are identified by their ids, such as s3 and n1.

% node(Symbol, Label), link(Symbol, Label)
#defined node/2.
#defined link/2.
% source(Link, Node), target(Link, Node), owner(Symbol, Owner)
#defined source/2.
#defined target/2.
#defined owner/2.
% named(Symbol): it has typed text.
#defined named/1.
% wire(Net, Symbol), terminal(Net, Symbol, Port), label_port(Label, Port)
#defined wire/2.
#defined terminal/3.
#defined label_port/2.
% net_name(Net, Name). drawn_terminal(Net, Symbol, Port): before nets with equal names are merged.
#defined net_name/2.
#defined drawn_terminal/3.
% value_fault(Symbol, Kind): the symbol maps to a SPICE element, and its text gives no usable value.
#defined value_fault/2.
% joint(Symbol, Description, Percent): a close call, with its confidence.
% bridge(Symbol): unrecognized ink at which wires of several nets end.
#defined joint/3.
#defined bridge/1.
% confidence(Symbol, Percent)
#defined confidence/2.

joins(Link,Source,Target) :- source(Link,Source), target(Link,Target).
loose_end(Link,source) :- link(Link,_), not source(Link,_).
loose_end(Link,target) :- link(Link,_), not target(Link,_).

port(Symbol,Port) :- node(Symbol,Label), label_port(Label,Port).
% A bare port has no wire. A port is open if it is bare, or if its wire has no name and leads to no other.
bare(Symbol,Port) :- port(Symbol,Port), not terminal(_,Symbol,Port).
is_connected(Net) :- terminal(Net,_,_), 2 #count { Symbol,Port : terminal(Net,Symbol,Port) }.
is_connected(Net) :- wire(Net,Wire), named(Wire).
open(Symbol,Port) :- bare(Symbol,Port).
open(Symbol,Port) :- terminal(Net,Symbol,Port), not is_connected(Net).

% A domain derives these. A message may contain {it} for the subject and {others} for what is involved.
% fault(Kind, Subject), involves(Kind, Subject, Other), says(Kind, Words)
#defined fault/2.
#defined involves/3.
#defined says/2.
fault(Kind,Subject) :- involves(Kind,Subject,_).

% ---------------------------------------------------------------- faults of every domain

says(bad_value,"the text of {it} cannot be read as one value").
says(unfit_value,"the unit, prefix or sign in the text of {it} does not fit that part").
says(missing_value,"{it} has no value").
fault(Kind,Symbol) :- value_fault(Symbol,Kind).

#const min_joint_confidence = 65.
says(doubtful_joint,"a close call at {it}: {others}; use join or split to settle it").
involves(doubtful_joint,Symbol,Description) :- joint(Symbol,Description,Percent), Percent < min_joint_confidence.

#const min_part_confidence = 20.
says(doubtful_part,"the label of {it} is doubtful, and the netlist depends on it").
fault(doubtful_part,Symbol) :- terminal(_,Symbol,_), confidence(Symbol,Percent), Percent < min_part_confidence.

says(unrecognized_part,"{it} lies between wires, but is not recognised").
fault(unrecognized_part,Symbol) :- bridge(Symbol).

says(conflicting_names,"{it} has several names: {others}").
involves(conflicting_names,Net,Name) :- net_name(Net,Name), net_name(Net,Other), Name != Other.

says(shorted_by_name,"wires at two ports of {it} are named {others}, which would short it; netlists keep them apart").
involves(shorted_by_name,Symbol,Name) :-
    terminal(Net,Symbol,Port), terminal(Net,Symbol,OtherPort), Port < OtherPort, net_name(Net,Name),
    not drawn_terminal(Drawn,Symbol,OtherPort) : drawn_terminal(Drawn,Symbol,Port).

#show fault/2.
#show involves/3.
#show says/2.
