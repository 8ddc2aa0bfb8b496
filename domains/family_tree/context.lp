% Soft preferences between interpretations of a family tree.

partnership(Link) :- chosen(Link), candidate(Link,("marriage"; "divorce")).

% Any stroke can match a marriage, so each unattached end has a cost.
cost(symbol(Link),lacks_a_partner(End),150) :- partnership(Link), end(End), not joins(Link,End,_).

% Two parents' arrows often end at one point, where one can be mistaken for a touch-up of the other.
is_long(Stroke) :- beside_stroke(_,Stroke,_), #sum { Length,Fragment : fragment(Fragment,Stroke,Length,_) } > 70.
cost(symbol(Link),takes_in_another_shaft(Stroke),400) :- touched_up(Link,Stroke), is_link(Link), is_long(Stroke).
