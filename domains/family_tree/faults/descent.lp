says(dangling_link,"{it} has nobody at its {others}").
involves(dangling_link,Link,End) :- loose_end(Link,End).

parent(Parent,Child) :- link(Link,"child_link"), joins(Link,Parent,Child).

% The transitive closure is limited to people between cycles, so an acyclic tree grounds in linear time.
has_roots(Person) :- node(Person,_), has_roots(Parent) : parent(Parent,Person).
has_leaves(Person) :- node(Person,_), has_leaves(Child) : parent(Person,Child).
ancestor(Parent,Child) :- parent(Parent,Child), not has_roots(Parent), not has_leaves(Child).
ancestor(Ancestor,Child) :- ancestor(Ancestor,Parent), parent(Parent,Child), not has_leaves(Child).

says(own_ancestor,"{it} is their own ancestor").
fault(own_ancestor,Person) :- ancestor(Person,Person).

says(too_many_parents,"{it} has more than two parents: {others}").
involves(too_many_parents,Child,Parent) :- parent(Parent,Child), 3 #count { Other : parent(Other,Child) }.
