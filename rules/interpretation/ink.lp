% Each fragment is part of one symbol, or handwriting, or unrecognised.

#const unrecognised_stroke_cost = 300.
#const unrecognised_length_cost = 200.
#const handwriting_weight = 70.
#const drawing_weight = 200.

{ chosen(Symbol) } :- candidate(Symbol,_).
:- chosen(Symbol), not candidate(Symbol,_).
{ written(Stroke) } :- in_word(_,Stroke).

claims(symbol(Symbol),Fragment) :- chosen(Symbol), covers(Symbol,Fragment).
claims(writing,Fragment) :- written(Stroke), fragment(Fragment,Stroke,_,_).
:- fragment(Fragment,_,_,_), 2 { claims(Owner,Fragment) }.

% Unrecognized ink has a cost, so a symbol that costs more is not chosen.
full_price(Fragment,(unrecognised_stroke_cost * Percent + unrecognised_length_cost * Length) / 100) :-
    fragment(Fragment,_,Length,Percent).

% The cost is lower for ink that resembles no fitted label, unless an unfitted form may explain it.
#const full_price_surprise = 500.
#const least_price_surprise = 30.
has_unfitted_candidate(Fragment) :- unfamiliar(Symbol,_), covers(Symbol,Fragment), mismatch(Symbol,Cost), Cost < 150.
discount(Fragment,Nll + least_price_surprise) :-
    nll_as_nothing(Fragment,Nll), Nll + least_price_surprise < full_price_surprise, not has_unfitted_candidate(Fragment).
unrecognised_cost(Fragment,Price * Nll / full_price_surprise) :- full_price(Fragment,Price), discount(Fragment,Nll).
unrecognised_cost(Fragment,Price) :- full_price(Fragment,Price), not discount(Fragment,_).
cost(fragment(Fragment),unrecognised_ink,Cost) :- unrecognised_cost(Fragment,Cost), not claims(_,Fragment).

% A stroke pays for contradicting its handwriting logit.
cost(stroke(Stroke),looks_like_drawing,-Logit * drawing_weight / 100) :-
    written(Stroke), writing_odds(Stroke,Logit), Logit < 0.
cost(stroke(Stroke),looks_like_writing,Logit * handwriting_weight / 100) :-
    in_word(_,Stroke), not written(Stroke), writing_odds(Stroke,Logit), Logit > 0, not may_look_like_writing(Stroke).
