% The spatial scorer and the part predictions alone.

evidence(Symbol,spatial,appearance,Nll) :- surprise_as_label(Symbol,Nll).
weight(Symbol,spatial,100) :- candidate(Symbol,_).
weight(Symbol,parts,40) :- candidate(Symbol,_).
