says(dangling_transition,"the transition {it} has nothing at its {others}").
involves(dangling_transition,Link,End) :- link(Link,"transition"), loose_end(Link,End).

reached(State) :- link(Arrow,"start_arrow"), target(Arrow,State).
reached(State) :- reached(Previous), joins(_,Previous,State).

says(unreachable_state,"no path from the start leads to {it}").
fault(unreachable_state,State) :- node(State,("state"; "final_state")), not reached(State), link(_,"start_arrow").
