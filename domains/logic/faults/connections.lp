% A wire with a free end is an input or an output of the whole, so only a port with no wire at all is open.
says(open_terminal,"{it} is connected to nothing at: {others}").
involves(open_terminal,Gate,Port) :- bare(Gate,Port).

inputs(Gate,Count) :- port(Gate,"in"), Count = #count { Net : terminal(Net,Gate,"in") }.
says(too_few_inputs,"{it} has only one input").
fault(too_few_inputs,Gate) :- inputs(Gate,1), node(Gate,("and"; "or"; "xor"; "xnor")).
says(too_many_inputs,"{it} takes one input, and has several").
fault(too_many_inputs,Gate) :- inputs(Gate,Count), Count > 1, node(Gate,("not"; "buffer")).

says(two_outputs,"{it} joins the outputs of {others}").
involves(two_outputs,Net,Gate) :- terminal(Net,Gate,"out"), 2 #count { Other : terminal(Net,Other,"out") }.

% Where inputs have labels, one with none is more likely a broken wire.
is_input(Net) :- terminal(Net,_,"in"), not terminal(Net,_,"out"), not terminal(Net,_,"through").
is_input(Net) :- terminal(Net,_,"through"), wire(Net,_), #count { Gate : terminal(Net,Gate,_) } = 1.
has_label(Net) :- wire(Net,Wire), named(Wire).
has_label(Net) :- wire(Net,Wire), owner(_,Wire).
says(floating_input,"nothing drives {it}, and unlike other inputs it has no name").
fault(floating_input,Net) :- is_input(Net), not has_label(Net), #count { Other : is_input(Other), has_label(Other) } > 1.
