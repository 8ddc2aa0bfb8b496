% The order of drawing alone: the candidates are the likely segments of the sketch's sequence.

evidence(Symbol,temporal,order_of_drawing,Nll) :- nll_in_order(Symbol,Nll).
weight(Symbol,temporal,100) :- candidate(Symbol,_).
