% Ranks the labels for one drawing, each by its lowest-cost match.

% labelled(Match, Label)
#defined labelled/2.
% special_case(Match, Generations): the number of shapes that its shape inherits from.
#defined special_case/2.

#const special_case_trust = 50.

doubt(Match,Doubt - special_case_trust * Generations) :- whole_match_cost(Match,Doubt), special_case(Match,Generations).
dominated(Match) :-
    labelled(Match,Label), doubt(Match,Doubt), labelled(Other,Label), doubt(Other,Less), (Less,Other) < (Doubt,Match).

#show.
#show ranked(Doubt,Match) : doubt(Match,Doubt), not dominated(Match).
