says(dangling_arrow,"the arrow {it} has nothing at its {others}").
involves(dangling_arrow,Arrow,End) :- link(Arrow,"arrow"), loose_end(Arrow,End).

step(Node) :- node(Node,("terminator"; "process"; "decision"; "data"; "connection")).

% The flow enters at a terminator or a connection that nothing leads to, or by an arrow from nowhere or from bare text.
start(Node) :- node(Node,("terminator"; "connection")), source(_,Node), not target(_,Node).
reached(Node) :- start(Node).
reached(Node) :- target(Arrow,Node), loose_end(Arrow,source).
reached(Node) :- joins(_,Text,Node), not node(Text,_).
reached(Node) :- reached(Before), joins(_,Before,Node).

% With no start drawn, any step with an arrow may be the first.
reached(Node) :- source(_,Node), not start(_).

says(unreachable_step,"no path from a start leads to {it}").
fault(unreachable_step,Node) :- step(Node), not reached(Node), link(_,"arrow").
