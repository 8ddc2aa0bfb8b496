% Each recognizer has solved the page alone. A label's likelihood is the product of its probabilities given
% each recognizer's result for that ink (Cates 2009, 4.3.1), relative to the likelihood of no symbol.
% Each factor holds a third of the label's prior, so that the product counts the prior once.

% says(Recognizer, Symbol, Label)
#defined says/3.
% nll_given(Recognizer, Predicted, Actual, Nll), where either label may be `nothing`.
#defined nll_given/4.

recognizer(spatial; temporal; conceptual).
prediction(Recognizer,Symbol,Label) :- says(Recognizer,Symbol,Label).
prediction(Recognizer,Symbol,nothing) :- recognizer(Recognizer), candidate(Symbol,_), not says(Recognizer,Symbol,_).

evidence(Symbol,Recognizer,verdict(Recognizer),Nll - NothingNll) :-
    candidate(Symbol,Label), prediction(Recognizer,Symbol,Predicted),
    nll_given(Recognizer,Predicted,Label,Nll), nll_given(Recognizer,Predicted,nothing,NothingNll).
weight(Symbol,Recognizer,100) :- candidate(Symbol,_), recognizer(Recognizer).
