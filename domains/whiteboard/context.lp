% Soft preferences between interpretations of a whiteboard.

% Connectors with free ends are ordinary here.
#const loose_end_cost = 90. [override]

% The fitted scorer knows how common each shape is. Without it, as in the method `conceptual`, these rules say so.
#defined is_scored/1.
is_unscored(Symbol,Label) :- chosen(Symbol), candidate(Symbol,Label), not is_scored(Symbol).

% Any stroke matches a line, so a line has a cost.
cost(symbol(Line),has_no_head,80) :- is_unscored(Line,"line").

% A polygon with many corners also matches an ellipse, but an ellipse seldom has corners.
corners_gain("pentagon",30; "hexagon",70; "octagon",70).
cost(symbol(Polygon),has_corners,-Gain) :- is_unscored(Polygon,Label), corners_gain(Label,Gain).

% A slanted box is more often a sloppy rectangle than a parallelogram.
cost(symbol(Box),is_a_box,-15) :- is_unscored(Box,("rectangle"; "square")).

% These outlines are fair boxes or ellipses too, but have a feature that those lack.
feature_gain("rounded_rectangle",100; "cloud",150; "cylinder",160).
cost(symbol(Node),has_a_distinctive_outline,-Gain) :- is_unscored(Node,Label), feature_gain(Label,Gain).

% A subshape earns its bonus only if it meets its constraints.
cost(symbol(Node),is_a_poor_special_case,special_case_gain * Depth) :-
    chosen(Node), is_scored(Node), special_case(Node,Depth), mismatch(Node,Cost), Cost > 150.

% If a connector has much unexplained ink, its true end is probably on that ink.
cost(symbol(Link),ends_before_its_ink_does(End),200) :- has_loose_end(Link,End), stray(Link,Length), Length > 25.

% A circle or a cylinder may have its name beside it, if there is none inside.
cost(word(Word),its_owner_has_a_name,100) :- placed(Word,beside,Node), not is_link(Node), placed(_,inside,Node).

% Within a frame, text that is beside a symbol names that symbol rather than the frame.
is_frame(Outer) :- candidate(Outer,_), #count { Inner : nested(Inner,Outer) } > 1.
cost(word(Word),names_only_a_frame,90) :- placed(Word,inside,Outer), is_frame(Outer).

% An arrow more often ends on another arrow than starts on one.
cost(symbol(Link),starts_on_a_link,40) :- merges(Link,source,_).

% Almost any stroke matches a connector poorly, so an unattached connector must match well.
cost(symbol(Link),poorly_drawn_and_joins_nothing,3000) :-
    chosen(Link), is_link(Link), mismatch(Link,Cost), Cost > 100, not attached(Link,_,_).

% A long, plain stroke on its own is a line, not a letter.
cost(stroke(Stroke),is_a_plain_line,600) :-
    candidate(Line,"line"), mismatch(Line,Cost), Cost <= 20, covers(Line,Fragment), fragment(Fragment,Stroke,Length,100),
    Length > 80, written(Stroke).

% Lines that only cross or meet are not a shape: a node's stray ink must be short.
#const most_node_stray = 45.
cost(symbol(Node),much_of_its_ink_sticks_out,4 * (Length - most_node_stray)) :-
    chosen(Node), kind(Node,"node"), stray(Node,Length), Length > most_node_stray.

% A connector that passes over a line does not form a cross.
cost(symbol(Cross),is_two_lines_that_lead_elsewhere,600) :-
    chosen(Cross), candidate(Cross,"cross"), covers(Cross,Fragment), fragment(Fragment,_,Length,_), Length > 200.

% A ready-made outline is exactly one node, and must match its shape closely. A ready-made line is one stroke.
#defined has_ready_made/2.
#defined ready_made/2.
cost(symbol(Symbol),takes_more_than_one_ready_made_shape,2000) :-
    chosen(Symbol), kind(Symbol,"node"), has_ready_made(Symbol,Outline), ready_made(Outline,closed),
    covers(Symbol,Fragment), fragment(Fragment,Other,_,_), Other != Outline.
cost(symbol(Node),is_not_exactly_that,4 * Cost) :-
    chosen(Node), has_ready_made(Node,Outline), ready_made(Outline,closed), special_case(Node,_), mismatch(Node,Cost).
cost(symbol(Line),takes_more_than_one_ready_made_shape,2000) :-
    chosen(Line), candidate(Line,"line"), has_ready_made(Line,One), has_ready_made(Line,Other), One < Other.
% The barbs of an arrow are short, so two long ready-made segments are separate lines.
has_ready_made_segment(Link,Stroke) :-
    is_link(Link), has_ready_made(Link,Stroke), fragment(_,Stroke,Length,100), Length > 40.
cost(symbol(Link),takes_more_than_one_ready_made_shape,2000) :-
    chosen(Link), has_ready_made_segment(Link,One), has_ready_made_segment(Link,Other), One < Other.

% A short arrow looks like a letter, but no letter runs from one node to another.
joins_two_nodes(Arrow) :-
    candidate(Arrow,"arrow"), mismatch(Arrow,Cost), Cost <= 30, surprise_as_label(Arrow,Nll), Nll < 70,
    joins(Arrow,source,Source), joins(Arrow,target,Target), Source != Target.
may_look_like_writing(Stroke) :- joins_two_nodes(Arrow), covers(Arrow,Fragment), fragment(Fragment,Stroke,_,_).
cost(symbol(Arrow),joins_two_nodes,-100) :-
    joins_two_nodes(Arrow), covers(Arrow,Fragment), fragment(Fragment,Stroke,_,_), writing_odds(Stroke,Logit), Logit > 0.

% A hook at the start of an arrow is more common than a second head.
cost(symbol(Link),second_head_may_be_a_hook,90) :- chosen(Link), candidate(Link,"double_arrow"), is_extension(Link).
