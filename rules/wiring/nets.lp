% The possible joints of a solution's wires, each with a cost. joints.lp then chooses among them.
% Lengths are in hundredths of the page's unit, and costs in hundredths of a nat.
% A node is wire(Segment), port(Symbol, Name), or port(Symbol, Name, Neighbor) on a port that is a whole side.

% symbol(Symbol, Label), size(Symbol, Size), port(Symbol, Name)
% side(Symbol, Name): a port that is a whole part.
#defined symbol/2.
#defined size/2.
#defined port/2.
#defined side/2.
% tip(Tip, Segment): an end. corner(Tip, Segment): a sharp turn.
% turn(Tip, Degrees): a corner's turn over a longer window, which is small for a hop or for jitter.
#defined tip/2.
#defined corner/2.
#defined turn/2.
% length(Segment, Length)
#defined length/2.
% gap(Tip, wire(Segment) or symbol(Symbol), Distance, Miss): Miss is the distance from the tip's ray.
#defined gap/4.
% crossed(Tip, Segment): just before the tip. faces_other_ink(Tip): ink ahead of it is neither wire nor symbol.
#defined crossed/2.
#defined faces_other_ink/1.
% shares_name(Tip, Other): both come from one side to the same stroke of such ink.
#defined shares_name/2.
% crossing(Segment, Other): they intersect.
#defined crossing/2.
% nearest_port(Neighbor, Symbol, Pose, Name, Distance): Neighbor is a tip, wire(Segment) or symbol(Other),
% and Pose is found or turned(Degrees).
#defined nearest_port/5.
% dot(Segment): a blob. dot_gap(Segment, Other, Distance)
#defined dot/1.
#defined dot_gap/3.
% passes(Segment, Symbol, Distance): somewhere between its ends.
#defined passes/3.
% contact(Symbol, Other, Distance): between their nearest ports. ink_gap(Symbol, Other, Distance)
#defined contact/3.
#defined ink_gap/3.
% Positions are in percent of a symbol's size, from its center.
% position(Neighbor, Symbol, X, Y). found_port(Symbol, Name, X, Y): where the shape's match has it.
% arrowhead(Symbol, X, Y, DX, DY, Strength): its center, and a direction of length 100.
#defined position/4.
#defined found_port/4.
#defined arrowhead/6.
% A domain states has_arrowhead(Label) for the symbols in which to search for one.
% A domain derives port_name(Symbol, Name, TrueName) to exchange ports, and variant(Symbol, Name).
#defined port_name/3.
#defined variant/2.
% A domain derives misread(Symbol, Reason, Cost) where the wires or the arrowhead contradict the label.
#defined misread/3.
% A domain derives joined(Node, Node) for what is connected without a wire.
#defined joined/2.

#const touching = 10.
#const wire_reach = 70.
#const symbol_reach = 70.
#const widest_miss = 18.
#const symbol_head_start = 12.
#const contact_reach = 30.
#const longest_overshoot = 25.
#const small = 60.
#const longest_stub = 70.
#const turning_cost = 20.
#const side_turning_cost = 40.
#const bare_port_cost = 70.
#const crowded_point_cost = 45.
#const crossing_cost = 550.
#const dot_cost = -600.
% Evidence beyond this cost is never overruled, so that a drawn mistake stays a fault.
#const cost_cutoff = 350.

% option(Choice, Node, Node, Cause, Gap, Cost): at most one option of a choice is taken, and none costs 0.

% ---------------------------------------------------------------- ends

target(Tip,wire(Run)) :-
    tip(Tip,Own), not dot(Own), gap(Tip,wire(Run),Distance,Miss), Distance <= wire_reach, Miss <= 3 * widest_miss,
    not is_speck(Run).
% A stray pen tap is no target. Like any dot, it joins the wires that it lies on.
is_speck(Run) :- dot(Run), length(Run,Length), Length < 2 * touching.
target(Tip,symbol(Symbol)) :-
    tip(Tip,Own), not dot(Own), gap(Tip,symbol(Symbol),Distance,Miss), Distance <= symbol_reach, Miss <= 3 * widest_miss,
    not leaves(Tip,Symbol).
% A short lead has both ends near its symbol, but only the nearer one is on it.
leaves(Tip,Symbol) :-
    tip(Tip,Run), tip(Other,Run), length(Run,Length), Length <= longest_stub,
    gap(Tip,symbol(Symbol),Distance,_), gap(Other,symbol(Symbol),Less,_), (Less,Other) < (Distance,Tip).

% feature(Tip, Target, Name, Value): evidence.lp has the fitted weight of each. A flag has the value 100.
feature(Tip,wire(Run),(wire,),100) :- target(Tip,wire(Run)).
feature(Tip,wire(Run),(wire,distance),Distance) :- target(Tip,wire(Run)), gap(Tip,wire(Run),Distance,_).
feature(Tip,wire(Run),(wire,miss),Miss) :- target(Tip,wire(Run)), gap(Tip,wire(Run),_,Miss).
feature(Tip,wire(Run),(wire,overshoot),Distance - touching) :-
    target(Tip,wire(Run)), crossed(Tip,Run), gap(Tip,wire(Run),Distance,_), Distance > touching.
feature(Tip,wire(Run),(wire,faces_other_ink),100) :-
    target(Tip,wire(Run)), faces_other_ink(Tip), gap(Tip,wire(Run),Distance,_), Distance > touching, not dot(Run).
feature(Tip,wire(Run),(wire,faces_other_ink),100) :-
    target(Tip,wire(Run)), faces_other_ink(Tip), crossed(Tip,Run), gap(Tip,wire(Run),Distance,_), 2 * Distance > touching, not dot(Run).
feature(Tip,wire(Run),(wire,gap_as_long_as_itself),100) :-
    target(Tip,wire(Run)), tip(Tip,Own), length(Own,Length), gap(Tip,wire(Run),Distance,_),
    Distance > longest_overshoot, Length < 2 * Distance.

feature(Tip,symbol(Symbol),(symbol,),100) :- target(Tip,symbol(Symbol)).
feature(Tip,symbol(Symbol),(symbol,distance),Distance - symbol_head_start) :-
    target(Tip,symbol(Symbol)), gap(Tip,symbol(Symbol),Distance,_).
feature(Tip,symbol(Symbol),(symbol,miss),Miss) :- target(Tip,symbol(Symbol)), gap(Tip,symbol(Symbol),_,Miss).
% A small symbol may sit in the hollow of a large one, and then comes first.
feature(Tip,symbol(Symbol),(symbol,smallness),small - Size) :- target(Tip,symbol(Symbol)), size(Symbol,Size), Size < small.
feature(Tip,symbol(Symbol),(symbol,faces_other_ink),100) :-
    target(Tip,symbol(Symbol)), faces_other_ink(Tip), gap(Tip,symbol(Symbol),Distance,_), Distance > touching.

end_cost(Tip,Target,Total / 100) :-
    target(Tip,Target), Total = #sum { Weight * Value,Name : feature(Tip,Target,Name,Value), weight(Name,Weight) }.
% The target that the evidence alone prefers.
ends_on(Tip,Target) :-
    end_cost(Tip,Target,Cost), Cost < 0, #count { Other : end_cost(Tip,Other,Less), (Less,Other) < (Cost,Target) } = 0.

option(end(Tip),wire(Own),wire(Run),ends_on,Distance,Cost) :-
    end_cost(Tip,wire(Run),Cost), Cost < cost_cutoff, tip(Tip,Own), gap(Tip,wire(Run),Distance,_).

% Wires may fan out from one name.
option(end(Tip),wire(Own),wire(Run),shares_name,0,-150) :-
    shares_name(Tip,Other), tip(Tip,Own), tip(Other,Run), Own != Run, not dot(Own), not dot(Run), not ends_on(Other,_).

% Where several wires meet, an end also joins those that it touches.
option(touch(Tip,Run),wire(Own),wire(Run),ends_on,Distance,25 * (Distance - touching) - 25) :-
    ends_on(Tip,wire(Nearest)), tip(Tip,Own), gap(Tip,wire(Run),Distance,_), Run != Nearest,
    2 * Distance <= 3 * touching, not is_in_dot(Tip).
is_in_dot(Tip) :- ends_on(Tip,wire(Run)), dot(Run).
is_in_dot(Tip) :- tip(Tip,Run), gap(Tip,wire(Dot),Distance,_), 2 * Distance <= touching, dots(Dot,Run).

% ---------------------------------------------------------------- corners, crossings and dots

% A wire that turns on another joins it, unless it goes on in the same direction, as after a hop.
option(corner(Tip,Other),wire(Run),wire(Other),turns_on,Distance,50 * Distance - 175 + 10 * Shortfall) :-
    corner(Tip,Run), not dot(Run), gap(Tip,wire(Other),Distance,_), Distance <= touching,
    turn(Tip,Degrees), Shortfall = #max { 0; 50 - Degrees }.

option(crossing(Run,Other),wire(Run),wire(Other),crosses,0,crossing_cost) :- crossing(Run,Other), crossing_cost < cost_cutoff.

% A dot is on the wires that run into it, or else on the two nearest and those almost as near.
dots(Run,Other) :- dot_gap(Run,Other,0), Run != Other.
dots(Run,Other) :-
    dot_gap(Run,Other,Distance), Distance <= touching, Run != Other,
    #count { Nearer : dot_gap(Run,Nearer,Less), Less + touching / 2 < Distance, not dot(Nearer) } < 2.
option(dot(Run,Other),wire(Run),wire(Other),dots,Distance,dot_cost + 40 * Distance) :-
    dots(Run,Other), dot_gap(Run,Other,Distance).
option(dot(Run,Other),wire(Run),wire(Other),dots,Distance,100 + 10 * Distance) :-
    dot_gap(Run,Other,Distance), Run != Other, Distance <= 2 * touching, not dots(Run,Other).

wire_end(end(Tip),wire(Run),labeled) :- tip(Tip,Run), not dot(Run), faces_other_ink(Tip).
wire_end(end(Tip),wire(Run),unlabeled) :- tip(Tip,Run), not dot(Run), not faces_other_ink(Tip).

#show joined/2.
#show option/6.
#show wire_end/3.
#show port_name/3.
#show variant/2.
#show crowded_port/2.
#show misread/3.
#show max_repair_cost(cost_cutoff).
