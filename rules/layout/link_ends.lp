% What each end of a link is on, once the page's symbols are chosen: a node, bare text, or another link.
% Symbols and captions are ids, such as s3 and c1. Distances are in hundredths of a unit.

% link(Link), head(Link, End), text(Text): handwriting or a caption.
#defined link/1.
#defined head/2.
#defined text/1.
% joins(Link, End, Node), owner(Text, Symbol): the page's solution.
#defined joins/3.
#defined owner/2.
% corrected(Link, End): a correction fixes it. may_be_free(Link, End): the link statement allows `nothing`.
#defined corrected/2.
#defined may_be_free/2.
% bound(Link, End, Element): the app's own binding. fixed_label(Text): the app or a correction sets its owner.
#defined bound/3.
#defined fixed_label/1.
% link_distance(Link, End, Other, Distance), node_distance(Link, End, Node, Distance)
#defined link_distance/4.
#defined node_distance/4.
% text_distance(Link, End, Text, Distance, Miss, Advance): Miss is the distance from the end's ray, and
% Advance is how far the text's center is ahead of the end.
#defined text_distance/6.
% end_inside(Link, End, Node), text_inside(Text, Node)
#defined end_inside/3.
#defined text_inside/2.

end(Link,(source; target)) :- link(Link).

% ---------------------------------------------------------------- corrections and bindings come first

end_on(Link,End,Node) :- corrected(Link,End), joins(Link,End,Node).
end_on(Link,End,Element) :-
    not corrected(Link,End), bound(Link,End,_), Element = #min { Any : bound(Link,End,Any) }.
is_open(Link,End) :- end(Link,End), not corrected(Link,End), not bound(Link,End,_).

% ---------------------------------------------------------------- text that an end points at

#const max_text_miss = 20.
#const near_text_distance = 40.

is_frame(Node,Link) :- end_inside(Link,source,Node), end_inside(Link,target,Node).
% The label of a node is not an end, unless that node is a frame around the link.
is_node_label(Text,Link) :- text_distance(Link,_,Text,_,_,_), text_inside(Text,Node), not is_frame(Node,Link).
is_node_label(Text,Link) :-
    text_distance(Link,_,Text,_,_,_), owner(Text,Node), not link(Node), not is_frame(Node,Link).

is_ahead(Link,End,Text,Distance) :- text_distance(Link,End,Text,Distance,0,_).
is_ahead(Link,End,Text,Distance + 2 * Miss) :-
    text_distance(Link,End,Text,Distance,Miss,Advance), Miss <= max_text_miss, Advance > 0.
points_at(Link,End,Text,Cost) :-
    is_ahead(Link,End,Text,Cost), not is_node_label(Text,Link), not fixed_label(Text), not may_be_free(Link,End).
best_text(Link,End,Text,Cost) :-
    points_at(Link,End,Text,Cost), (Cost,Text) = #min { (Any,Other) : points_at(Link,End,Other,Any) }.
% Text at both ends lies across the link, and is its label.
end_text(Link,End,Text,Cost) :- best_text(Link,End,Text,Cost), not best_text(Link,Other,Text,_), end(Link,Other), Other != End.

% ---------------------------------------------------------------- another link that an end touches

#const touch_distance = 8.
#const far_node_distance = 30.

touches(Link,End,Other,Distance) :- link_distance(Link,End,Other,Distance), Other != Link, not may_be_free(Link,End).
end_link(Link,End,Other,Distance) :-
    touches(Link,End,Other,Distance), (Distance,Other) = #min { (Any,Third) : touches(Link,End,Third,Any) }.

% ---------------------------------------------------------------- the choice

% The solution's node is kept, unless it is only the frame around text, or is far and the end is on a line.
is_near_its_node(Link,End) :-
    joins(Link,End,Node), node_distance(Link,End,Node,Distance), Distance < far_node_distance.
is_displaced(Link,End) :- joins(Link,End,Node), is_frame(Node,Link), end_text(Link,End,Text,_), text_inside(Text,Node).
is_displaced(Link,End) :-
    joins(Link,End,_), not is_near_its_node(Link,End), not head(Link,End),
    end_link(Link,End,Line,Distance), Distance <= touch_distance, not head(Line,_).
keeps_node(Link,End) :- joins(Link,End,_), not is_displaced(Link,End).
end_on(Link,End,Node) :- is_open(Link,End), keeps_node(Link,End), joins(Link,End,Node).

is_unattached(Link,End) :- is_open(Link,End), not keeps_node(Link,End).
prefers_text(Link,End) :- end_text(Link,End,_,Cost), Cost <= near_text_distance.
prefers_text(Link,End) :- end_text(Link,End,_,_), not end_link(Link,End,_,_).
% A line with no head and a loose end is an underline, an axis or a table rule, not a link to text.
has_loose_end(Link) :- is_unattached(Link,End), not end_text(Link,End,_,_), not end_link(Link,End,_,_).
may_end_on_text(Link) :- head(Link,_).
may_end_on_text(Link) :- link(Link), not has_loose_end(Link).
end_on(Link,End,Text) :- is_unattached(Link,End), prefers_text(Link,End), end_text(Link,End,Text,_), may_end_on_text(Link).
end_on(Link,End,Other) :- is_unattached(Link,End), not prefers_text(Link,End), end_link(Link,End,Other,_).

#show end_on/3.
