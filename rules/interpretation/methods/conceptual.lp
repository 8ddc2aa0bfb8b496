% The shape rules alone.

weight(Symbol,conceptual,100) :- candidate(Symbol,_).
