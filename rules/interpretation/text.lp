% Each written word belongs inside or beside one symbol that the domain allows, or to none.

#const overflow_weight = 100.
#const beside_cost = 40.
#const text_distance_weight = 100.
#const free_text_cost = 150.
#const smallest_free_text = 8.

has_writing(Word) :- in_word(Word,Stroke), written(Stroke).

may_place(Word,inside,Symbol) :- word_inside(Word,Symbol,_), may_write(inside,Kind), kind(Symbol,Kind).
may_place(Word,beside,Symbol) :- word_distance(Word,Symbol,_), may_write(beside,Kind), kind(Symbol,Kind).
may_place(Word,beside,wire(Fragment)) :- word_distance(Word,wire(Fragment),_), may_write(beside,Label), wiring(Label).

{ placed(Word,Place,Symbol) : may_place(Word,Place,Symbol) } 1 :- has_writing(Word).
:- placed(_,_,Symbol), candidate(Symbol,_), not chosen(Symbol).
:- placed(_,_,wire(Fragment)), not wired(Fragment).

cost(word(Word),overflows_its_owner,(100 - Percent) * overflow_weight / 100) :-
    placed(Word,inside,Symbol), word_inside(Word,Symbol,Percent).
cost(word(Word),distance_from_its_owner,beside_cost + Distance * text_distance_weight / 100) :-
    placed(Word,beside,Symbol), word_distance(Word,Symbol,Distance).

% A wire's name is more often at its end than beside it.
#const wire_side_cost = 35.
#defined word_at_tip/2.
cost(word(Word),beside_the_middle_of_a_wire,wire_side_cost) :- placed(Word,beside,wire(Fragment)), not word_at_tip(Word,Fragment).

is_free(Word) :- has_writing(Word), not placed(Word,_,_).
cost(word(Word),has_no_owner,free_text_cost) :- is_free(Word).

% The words of a phrase tend to stay together.
#const parted_phrase_cost = 20.
phrase_placed(Phrase,Place,Symbol) :- in_phrase(Word,Phrase), placed(Word,Place,Symbol).
cost(word(Word),parted_from_its_phrase,parted_phrase_cost) :-
    has_writing(Word), in_phrase(Word,Phrase), phrase_placed(Phrase,Place,Symbol), not placed(Word,Place,Symbol).

% A dot-sized word must be inside a symbol, or in a phrase with a larger word.
is_dot_sized(Word) :- word(Word,Size), Size < smallest_free_text.
has_larger_word_in_phrase(Word) :- is_dot_sized(Word), in_phrase(Word,Phrase), in_phrase(Other,Phrase), has_writing(Other), not is_dot_sized(Other).
:- is_dot_sized(Word), has_writing(Word), not placed(Word,inside,_), not has_larger_word_in_phrase(Word).
