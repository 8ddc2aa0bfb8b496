% The port at which a wire, or another symbol, meets a symbol. nets.lp has the facts and the constants.

% A scrap that lies on a symbol and leads nowhere is no connection.
is_target(Run) :- ends_on(_,wire(Run)).
lies_on(Tip,Symbol) :- gap(Tip,symbol(Symbol),Distance,_), Distance <= touching.
is_stub_on_symbol(Run) :-
    leaves(Tip,Symbol), tip(Tip,Run), not ends_on(Tip,symbol(_)), not is_target(Run), lies_on(Any,Symbol) : tip(Any,Run).
% Nor is a stub on a side that leads nowhere, if the symbol has three long wires: the pen slipped on its way to one.
has_long_wires(Symbol) :-
    size(Symbol,_), #count { Tip : ends_on(Tip,symbol(Symbol)), tip(Tip,Run), length(Run,Length), Length > 2 * longest_stub } > 2.
is_stub_on_symbol(Run) :-
    has_long_wires(Symbol), leaves(Tip,Symbol), tip(Tip,Run), not ends_on(Tip,_), not faces_other_ink(Tip), not is_target(Run),
    tip(Other,Run), ends_on(Other,symbol(Symbol)), nearest_port(Other,Symbol,found,Name,_), side(Symbol,Name).
connects_to(Tip,Symbol) :- ends_on(Tip,symbol(Symbol)), tip(Tip,Run), not is_stub_on_symbol(Run).

% A shape may have been bound to its ink in the wrong orientation. That shows as ports with no wire and points
% with several, so the ports are rotated if that explains the wires much better.
pose(Symbol,Pose) :- nearest_port(_,Symbol,Pose,_,_).
is_served(Symbol,Pose,Name,Tip) :- connects_to(Tip,Symbol), nearest_port(Tip,Symbol,Pose,Name,_).
abuts(Symbol,Other) :- contact(Symbol,Other,Distance), Distance <= contact_reach.
abuts(Symbol,Other) :- contact(Symbol,Other,Distance), Distance <= symbol_reach, ink_gap(Symbol,Other,Gap), Gap <= touching.
abuts(Other,Symbol) :- abuts(Symbol,Other).
is_touched(Symbol,Pose,Name) :- abuts(Symbol,Other), nearest_port(symbol(Other),Symbol,Pose,Name,_).
pose_cost(Symbol,turned(Degrees),turned,turning_cost + |Degrees| / 12) :- pose(Symbol,turned(Degrees)).
% A match is seldom wrong about a whole side.
pose_cost(Symbol,turned(Degrees),turned_side,side_turning_cost) :- pose(Symbol,turned(Degrees)), side(Symbol,_).
pose_cost(Symbol,Pose,bare(Name),bare_port_cost) :-
    pose(Symbol,Pose), port(Symbol,Name), not is_served(Symbol,Pose,Name,_), not is_touched(Symbol,Pose,Name).
pose_cost(Symbol,Pose,crowded(Tip),crowded_point_cost) :-
    is_served(Symbol,Pose,Name,Tip), is_served(Symbol,Pose,Name,Other), Other < Tip, not side(Symbol,Name),
    not coincide(Tip,Other).
coincide(Tip,Other) :- tip(Other,Run), gap(Tip,wire(Run),Distance,_), Distance <= touching.
pose_cost(Symbol,Pose,far(Tip),Distance * 2 / 3) :- connects_to(Tip,Symbol), nearest_port(Tip,Symbol,Pose,_,Distance).
total_pose_cost(Symbol,Pose,Total) :- pose(Symbol,Pose), Total = #sum { Cost,Reason : pose_cost(Symbol,Pose,Reason,Cost) }.
best_pose(Symbol,Pose) :- port(Symbol,_), (_,Pose) = #min { (Total,Any) : total_pose_cost(Symbol,Any,Total) }.
crowded_port(Symbol,Name) :- best_pose(Symbol,Pose), pose_cost(Symbol,Pose,crowded(Tip),_), is_served(Symbol,Pose,Name,Tip).
port_for(From,Symbol,Name) :- best_pose(Symbol,Pose), nearest_port(From,Symbol,Pose,Name,_).

arrives(Run,Symbol,Name) :- connects_to(Tip,Symbol), tip(Tip,Run), port_for(Tip,Symbol,Name).
is_taken(Symbol,Name) :- arrives(_,Symbol,Name), not side(Symbol,Name).

% port_position(Symbol, Name, X, Y): where its wire arrives, or else where it was found.
arrival(Symbol,Name,Tip) :- connects_to(Tip,Symbol), port_for(Tip,Symbol,Name).
port_position(Symbol,Name,X,Y) :-
    arrival(Symbol,Name,Tip), position(Tip,Symbol,X,Y), #count { Other : arrival(Symbol,Name,Other), Other < Tip } = 0.
port_position(Symbol,Name,X,Y) :- found_port(Symbol,Name,X,Y), not arrival(Symbol,Name,_).

clearly_ends_on(Tip,Symbol) :- end_cost(Tip,symbol(Symbol),Cost), Cost < -200.
% Wires arrive at one point from opposite sides of the symbol.
straddled_port(Symbol,Name) :-
    arrival(Symbol,Name,Tip), arrival(Symbol,Name,Other), Other < Tip, not side(Symbol,Name), not coincide(Tip,Other),
    clearly_ends_on(Tip,Symbol), clearly_ends_on(Other,Symbol),
    position(Tip,Symbol,X,Y), position(Other,Symbol,OtherX,OtherY), X * OtherX + Y * OtherY < 0.
% A wire lies within the symbol from end to end, as between two symbols that were read as one.
encloses_wire(Symbol) :-
    tip(Tip,Run), tip(Other,Run), Other < Tip, length(Run,Length), Length > touching, not dot(Run),
    gap(Tip,symbol(Symbol),0,_), gap(Other,symbol(Symbol),0,_).

% Everything at a point is one net. Each neighbor of a side has a node of its own there.
neighbor(Tip,wire(Run)) :- tip(Tip,Run).
neighbor(symbol(Symbol),symbol(Symbol)) :- size(Symbol,_).
port_node(From,Symbol,port(Symbol,Name)) :- port_for(From,Symbol,Name), not side(Symbol,Name).
port_node(From,Symbol,port(Symbol,Name,Neighbor)) :- port_for(From,Symbol,Name), side(Symbol,Name), neighbor(From,Neighbor).

option(end(Tip),wire(Run),Node,ends_on,Gap,Cost) :-
    end_cost(Tip,symbol(Symbol),Cost), Cost < cost_cutoff, tip(Tip,Run), not is_stub_on_symbol(Run), gap(Tip,symbol(Symbol),Gap,_), port_node(Tip,Symbol,Node).
option(end(Tip),wire(Run),Node,ends_on,Gap,250) :-
    end_cost(Tip,symbol(Symbol),_), tip(Tip,Run), is_stub_on_symbol(Run), gap(Tip,symbol(Symbol),Gap,_), port_node(Tip,Symbol,Node).

% One input may have been drawn twice.
option(retrace(Tip,Other),wire(Run),wire(Other),ends_on,Distance,30 * Distance - 100) :-
    connects_to(Tip,Symbol), tip(Tip,Run), arrives(Run,Symbol,Name), arrives(Other,Symbol,Name), side(Symbol,Name),
    gap(Tip,wire(Other),Distance,_), Distance <= touching.

% A point that no wire ends at may lie on the side of a wire.
option(pass(Run,Symbol),wire(Run),port(Symbol,Name),touches,Gap,15 * (Gap - widest_miss) - 15) :-
    passes(Run,Symbol,Gap), not arrives(Run,Symbol,_), not is_stub_on_symbol(Run),
    port_for(wire(Run),Symbol,Name), not side(Symbol,Name), not is_taken(Symbol,Name).

% Symbols may touch with no wire between them, unless a wire has taken the point.
may_touch(Symbol,Other,Here,There) :-
    ink_gap(Symbol,Other,Gap), Gap <= contact_reach,
    port_for(symbol(Other),Symbol,Name), not is_taken(Symbol,Name), port_node(symbol(Other),Symbol,Here),
    port_for(symbol(Symbol),Other,OtherName), not is_taken(Other,OtherName), port_node(symbol(Symbol),Other,There).
% Gates in a stack touch at their sides, which connects nothing.
is_side_by_side(Symbol,Other) :- may_touch(Symbol,Other,port(_,Name,_),port(_,Name,_)).
option(contact(Symbol,Other),Here,There,touches,Gap,-250) :-
    may_touch(Symbol,Other,Here,There), contact(Symbol,Other,Gap), abuts(Symbol,Other), not is_side_by_side(Symbol,Other).
option(contact(Symbol,Other),Here,There,touches,Gap,200) :-
    may_touch(Symbol,Other,Here,There), contact(Symbol,Other,Gap), not abuts(Symbol,Other), not is_side_by_side(Symbol,Other).
