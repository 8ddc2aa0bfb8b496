% Each label is assigned to the recognizer that confuses it least. The recognizers run in order of
% distinctness, each on the remaining ink (Cates 2009, 4.3.2).

% label(Label), distinctness(Recognizer, Label, Thousandths)
#defined label/1.
#defined distinctness/3.

#const verdict_gain = 1000.

has_better_recognizer(Recognizer,Label) :-
    distinctness(Recognizer,Label,Share), distinctness(Other,Label,OtherShare), (OtherShare,Other) > (Share,Recognizer).
expert(Recognizer,Label) :- label(Label), distinctness(Recognizer,Label,_), not has_better_recognizer(Recognizer,Label).
% Only the rules know a label that is newer than the fit.
expert(conceptual,Label) :- label(Label), not distinctness(_,Label,_).

max_distinctness(Recognizer,Best) :-
    expert(Recognizer,_), Best = #max { 0; Share : expert(Recognizer,Label), distinctness(Recognizer,Label,Share) }.
turn(Earlier + 1,Recognizer) :-
    max_distinctness(Recognizer,Best), Earlier = #count { Other : max_distinctness(Other,OtherShare), (OtherShare,Other) > (Best,Recognizer) }.

% A recognizer's results count only for the labels that are assigned to it.
is_noise(Symbol) :- candidate(Symbol,Label), proposed_by(Symbol,Recognizer), not expert(Recognizer,Label).
:- chosen(Symbol), is_noise(Symbol).
cost(symbol(Symbol),found_by_its_expert(Recognizer),-verdict_gain) :- chosen(Symbol), proposed_by(Symbol,Recognizer).

evidence(Symbol,Recognizer,confusable,(1000 - Share) / 10) :-
    candidate(Symbol,Label), proposed_by(Symbol,Recognizer), distinctness(Recognizer,Label,Share).
weight(Symbol,Recognizer,100) :- proposed_by(Symbol,Recognizer).
