% A symbol belongs to the innermost one around it that the domain allows.

#const outer_text_cost = 60.

surrounds(Outer,Inner) :-
    encloses(Outer,Inner), chosen(Outer), chosen(Inner), may_nest(Kind,OuterKind), kind(Inner,Kind), kind(Outer,OuterKind).
surrounds_indirectly(Outer,Inner) :- surrounds(Outer,Between), surrounds(Between,Inner).
nested(Inner,Outer) :- surrounds(Outer,Inner), not surrounds_indirectly(Outer,Inner).

% A word pays for skipping the innermost symbol.
cost(word(Word),lies_in_a_smaller_symbol,outer_text_cost) :-
    placed(Word,inside,Outer), surrounds(Outer,Inner), word_inside(Word,Inner,Percent), Percent > 50.
