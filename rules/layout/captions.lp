% Typed text labels the symbol that it is inside or beside, once the page's symbols are chosen.
% It is placed by interpretation/text.lp, as a word is. Lengths are in hundredths of the unit there.

% caption(Caption, Size, CharacterCount). needs_owner(Caption): it is neither a bound label nor the end of a link.
#defined caption/3.
#defined needs_owner/1.
% beyond_ends(Caption, Link): no part of the link runs alongside it.
#defined beyond_ends/2.
% caption_gap(Caption, Symbol, Distance), word_inside(Caption, Symbol, Percent)
#defined caption_gap/3.
#defined word_inside/3.
% kind(Symbol, Kind): its label, and "node" if it is neither link nor wire.
#defined kind/2.
% encloses(Outer, Inner): Outer is a node.
#defined encloses/2.
% may_write(inside or beside, Kind): from the domain's writing statement.
#defined may_write/2.
% writes_anywhere: the domain has no writing statement.
#defined writes_anywhere/0.

has_writing(Caption) :- caption(Caption,_,_), needs_owner(Caption).
may_write(inside,"node") :- writes_anywhere.
may_write(beside,Kind) :- writes_anywhere, kind(_,Kind).

% Typed text is positioned precisely, so it must be nearer than handwriting. A paragraph is never a side label.
#const farthest_caption = 60.
#const largest_label = 300.
#const max_label_characters = 45.
word_distance(Caption,Symbol,Distance) :-
    caption_gap(Caption,Symbol,Distance), Distance <= farthest_caption, not beyond_ends(Caption,Symbol),
    caption(Caption,Size,Characters), Size <= largest_label, Characters <= max_label_characters.

% A frame owns a caption only if no symbol inside it can.
#const frame_cost = 70.
cost(word(Caption),lies_in_a_frame,frame_cost) :- placed(Caption,inside,Outer), encloses(Outer,_).
:- placed(Caption,inside,Outer), encloses(Outer,Inner), may_place(Caption,inside,Inner),
    word_inside(Caption,Inner,Percent), Percent > 50.

% A caption next to a symbol is equally near its leads, so wires pay a penalty.
#const wire_label_cost = 15.
cost(word(Caption),labels_a_wire,wire_label_cost) :- placed(Caption,beside,Symbol), kind(Symbol,wire).

#minimize { Amount,Subject,Reason : cost(Subject,Reason,Amount) }.
#show placed/3.
