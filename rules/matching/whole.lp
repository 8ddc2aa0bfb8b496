% whole_match_cost(Match, Doubt): the cost, in thousandths, of matching a shape to a whole cluster of strokes.

% described(Match, Mismatch, Relevance, FormCost): the cost of its violated constraints, and the total
% relevance of all its constraints, in hundredths.
#defined described/4.
% strict(Match): its shape is not matched loosely.
#defined strict/1.
% leftover(Match, Thousandths): the fraction of the ink that no part explains.
#defined leftover/2.
% likeness(Match, Thousandths): the embedding similarity to the shape's examples, if it has any.
#defined likeness/2.

% Weights are percentages.
#const leftover_weight = 70.
#const description_weight = 18.
#const likeness_weight = 100.
% A prior added to every description, so that satisfying a short one is weak evidence.
#const unstated_relevance = 300.
#const unstated_mismatch = 100.
% A strict shape's mismatch is not divided by its total relevance.
#const strict_doubt = 100.
#const strict_weight = 200.

mismatch_term(Match,constraints,1000 * (Mismatch + FormCost + unstated_mismatch) / (Relevance + unstated_relevance)) :-
    described(Match,Mismatch,Relevance,FormCost), not strict(Match).
mismatch_term(Match,constraints,strict_doubt + (Mismatch + FormCost) * strict_weight / 100) :-
    described(Match,Mismatch,_,FormCost), strict(Match).
mismatch_term(Match,ink_left_over,Share * leftover_weight / 100) :- leftover(Match,Share).

match_cost_term(Match,Reason,Amount) :- mismatch_term(Match,Reason,Amount), not likeness(Match,_).
match_cost_term(Match,Reason,Amount * description_weight / 100) :- mismatch_term(Match,Reason,Amount), likeness(Match,_).
match_cost_term(Match,unlike_its_example,(1000 - Likeness) * likeness_weight / 100) :- likeness(Match,Likeness).

whole_match_cost(Match,Doubt) :- described(Match,_,_,_), Doubt = #sum { Amount,Reason : match_cost_term(Match,Reason,Amount) }.
