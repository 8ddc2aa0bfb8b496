% Classifies strokes as handwriting or drawing when no model is fitted. Lengths are in hundredths of the page's unit.

% stroke(Stroke, Size, DegreesTurned, PercentStraight)
#defined stroke/4.
% neighbours(Bigger, Smaller, Gap, GapFromAnEndOfBigger)
#defined neighbours/4.
% parted(Bigger, Smaller): a long stroke runs between them.
#defined parted/2.
% The domain has a wiring statement.
#defined has_wires/0.

#const letter_size = 55.
#const word_size = 120.
#const letter_gap = 22.
#const tip_gap = 13.

% ---------------------------------------------------------------- what a stroke looks like

small(Stroke) :- stroke(Stroke,Size,_,_), Size <= letter_size.
winding(Stroke) :- stroke(Stroke,Size,Degrees,_), Degrees > 540, Size <= word_size.
straight(Stroke) :- stroke(Stroke,_,_,Percent), Percent > 85.
letter_like(Stroke) :- small(Stroke).
letter_like(Stroke) :- winding(Stroke).
long(Stroke) :- stroke(Stroke,_,_,_), not letter_like(Stroke).

% ---------------------------------------------------------------- neighboring strokes

two_letters(Bigger,Smaller) :-
    neighbours(Bigger,Smaller,_,_), letter_like(Bigger), letter_like(Smaller), not parted(Bigger,Smaller).
same_word(Bigger,Smaller) :- two_letters(Bigger,Smaller), neighbours(Bigger,Smaller,Gap,_), Gap <= letter_gap.

in_word(Stroke,Other) :- same_word(Stroke,Other).
in_word(Stroke,Other) :- same_word(Other,Stroke).
neighbor_count(Stroke,Count) :- letter_like(Stroke), Count = #count { Other : in_word(Stroke,Other) }.

% A short straight stroke with few neighbors that touches a long stroke is a line too.
line_like(Stroke) :- long(Stroke).
line_like(Stroke) :-
    straight(Stroke), neighbor_count(Stroke,Count), Count <= 3,
    neighbours(Long,Stroke,Gap,_), long(Long), Gap <= tip_gap.

% A mark at the end of a line is likely its head, or closes a corner.
at_tip(Mark) :- neighbours(Line,Mark,_,Gap), Gap <= tip_gap, line_like(Line).
at_tip(Mark) :- neighbours(Mark,Line,Gap,_), 3 * Gap <= tip_gap, line_like(Line), letter_like(Mark).

% ---------------------------------------------------------------- the logit of writing, in hundredths

cue(Stroke,letter_like,100) :- letter_like(Stroke).
cue(Stroke,neighbor_count,400) :- neighbor_count(Stroke,Count), Count = 1..2.
cue(Stroke,neighbor_count,600) :- neighbor_count(Stroke,Count), Count > 2.
cue(Stroke,long,-150) :- long(Stroke).
cue(Stroke,straight,-150) :- line_like(Stroke), straight(Stroke).
cue(Stroke,very_long,-400) :- stroke(Stroke,Size,_,_), Size > word_size.
cue(Stroke,at_tip,-600) :- letter_like(Stroke), at_tip(Stroke).
cue(Stroke,line_like,-450) :- letter_like(Stroke), line_like(Stroke), not at_tip(Stroke).

cue_total(Stroke,Logit) :- stroke(Stroke,_,_,_), Logit = #sum { Weight,Cue : cue(Stroke,Cue,Weight) }.

% Symbols on wires have details as small as letters, so high confidence needs several curved neighbors.
#const surest_detail = 150.
curved_neighbor_count(Stroke,Count) :-
    letter_like(Stroke), Count = #count { Other : in_word(Stroke,Other), not straight(Other) }.
may_be_detail(Stroke) :- has_wires, curved_neighbor_count(Stroke,Count), Count < 3.
writing_odds(Stroke,Logit) :- cue_total(Stroke,Logit), not may_be_detail(Stroke).
writing_odds(Stroke,Capped) :- cue_total(Stroke,Logit), may_be_detail(Stroke), Capped = #min { Logit; surest_detail }.

% ---------------------------------------------------------------- the probability, in percent, that two strokes are one text

affinity(Bigger,Smaller,99) :- same_word(Bigger,Smaller).
affinity(Bigger,Smaller,85) :- two_letters(Bigger,Smaller), not same_word(Bigger,Smaller).
affinity(Bigger,Smaller,50) :- neighbours(Bigger,Smaller,_,_), not two_letters(Bigger,Smaller).

#show writing_odds/2.
#show affinity/3.
