% Every ground is the same net.
first_ground(First) :- symbol(_,"ground"), First = #min { Symbol : symbol(Symbol,"ground") }.
joined(port(First,"lead"),port(Symbol,"lead")) :- first_ground(First), symbol(Symbol,"ground"), Symbol != First.

% Electrical sense. These costs can overrule weak evidence for or against a joint.
net_violation(symbol(Part),shorted(Port,Other),350) :-
    net_terminal(Net,Part,Port), net_terminal(Net,Part,Other), Port < Other, #count { Name : port(Part,Name) } = 2.
net_violation(label(Part),bare(Port),400) :- port(Part,Port), not net_terminal(_,Part,Port).
net_violation(net(Net),open_terminal,300) :-
    net_terminal(Net,_,_), not labeled_net(Net), #count { Part,Port : net_terminal(Net,Part,Port) } < 2.
net_violation(net(Net),dead_end(End),150) :- free_end(Net,End,unlabeled).

% A ground ends a wire. The same bars between two wires are a battery.
misread(Part,has_wires_on_both_sides,800) :- symbol(Part,"ground"), straddled_port(Part,"lead").
misread(Part,holds_a_wire,200) :- symbol(Part,("resistor"; "diode")), encloses_wire(Part).
misread(Part,is_a_junction_dot,800) :- symbol(Part,"diode"), size(Part,Size), Size < 70, passes(_,Part,0).

% On a symmetric part, `a` is the left or upper end.
port_name(Part,"a","b"; Part,"b","a") :- port_position(Part,"a",AX,AY), port_position(Part,"b",BX,BY), AX + AY > BX + BY.

% ---------------------------------------------------------------- arrowheads

has_arrowhead("current_source"; "transistor"; "jfet").
arrow(Part,X,Y,DX,DY) :- arrowhead(Part,X,Y,DX,DY,Strength), Strength >= 3.
% A port's position along the arrow from its head, and its distance from the arrow's line.
along(Part,Port,((PX - X) * DX + (PY - Y) * DY) / 100) :- arrow(Part,X,Y,DX,DY), port_position(Part,Port,PX,PY).
across(Part,Port,|(PX - X) * DY - (PY - Y) * DX| / 100) :- arrow(Part,X,Y,DX,DY), port_position(Part,Port,PX,PY).

% Current leaves a source where its arrow points.
port_name(Part,"from","to"; Part,"to","from") :-
    symbol(Part,"current_source"), along(Part,"from",From), along(Part,"to",To), From > To + 60.
misread(Part,has_no_arrowhead,300) :- symbol(Part,"current_source"), not arrow(Part,_,_,_,_).

% The arrowhead is on a transistor's emitter, and on a JFET's gate.
has_marked_port(Part) :- symbol(Part,("transistor"; "jfet")).
% That port is in line with the arrow, and on the same side of the center.
distance_score(Part,Port,40 * Across - X * PX - Y * PY) :-
    has_marked_port(Part), arrow(Part,X,Y,_,_), port_position(Part,Port,PX,PY), across(Part,Port,Across).
marked(Part,Port) :- distance_score(Part,Port,Distance), (Distance,Port) = #min { (Any,Name) : distance_score(Part,Name,Any) }.
points_outward(Part) :- marked(Part,Port), arrow(Part,_,_,DX,DY), port_position(Part,Port,X,Y), X * DX + Y * DY > 0.

variant(Part,"NPN") :- symbol(Part,"transistor"), points_outward(Part).
variant(Part,"PNP") :- symbol(Part,"transistor"), marked(Part,_), not points_outward(Part).
variant(Part,"PJF") :- symbol(Part,"jfet"), points_outward(Part).
variant(Part,"NJF") :- symbol(Part,"jfet"), marked(Part,_), not points_outward(Part).
port_name(Part,Port,"emitter"; Part,"emitter",Port) :- symbol(Part,"transistor"), marked(Part,Port).

% A gate that is off center is level with the source. Otherwise the convention is that current runs down or to the
% right: an N-channel's drain is uppermost, and a P-channel's source.
leg(Part,Port,Across,3 * Y + X) :-
    symbol(Part,"jfet"), across(Part,Port,Across), port_position(Part,Port,X,Y), not marked(Part,Port).
faces_gate(Part,Port) :- leg(Part,Port,Near,_), leg(Part,_,Far,_), 4 * Near < Far.
is_lower(Part,Port) :- leg(Part,Port,_,Depth), leg(Part,Other,_,Less), (Less,Other) < (Depth,Port).
is_source_leg(Part,Port) :- faces_gate(Part,Port).
is_source_leg(Part,Port) :- is_lower(Part,Port), variant(Part,"NJF"), not faces_gate(Part,_).
is_source_leg(Part,Port) :- leg(Part,Port,_,_), not is_lower(Part,Port), variant(Part,"PJF"), not faces_gate(Part,_).
port_name(Part,Port,"gate") :- symbol(Part,"jfet"), marked(Part,Port).
port_name(Part,Port,"source") :- is_source_leg(Part,Port).
port_name(Part,Port,"drain") :- leg(Part,Port,_,_), not is_source_leg(Part,Port).
