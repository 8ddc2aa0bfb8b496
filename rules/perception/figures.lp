% Parts and groups, and what counts as noise between them (5.2.1). Angles are in tenths of a degree.

% kind(Figure, Kind): line, ellipse, arc, curve, dot, repeat or group.
#defined kind/2.
% size(Figure, Length, Thickness), center(Figure, X, Y), box(Figure, Left, Top, Right, Bottom): y runs down.
#defined size/3.
#defined center/3.
#defined box/5.
% tilt(Figure, Angle, Run, Rise): of its long axis, from -900 to 900, and from its center to one end.
#defined tilt/4.
% offset(Distance): the noise tolerance for this drawing.
#defined offset/1.
% free_to_turn: the shape is taught for any orientation.
#defined free_to_turn/0.

part(Part) :- kind(Part,Kind), Kind != group.
upright :- not free_to_turn.

% A distance below the tolerance is negligible. A dot has no size to be measured against.
tolerance(Figure,Offset) :- kind(Figure,dot), offset(Offset).
tolerance(Figure,Tolerance) :-
    size(Figure,Size,_), not kind(Figure,dot), offset(Offset),
    Tolerance = #min { Offset; Size / size_to_offset_ratio + 1 }.
tolerance(A,B,Own) :- tolerance(A,Own), tolerance(B,Other), A != B, Own <= Other.
tolerance(A,B,Other) :- tolerance(A,Own), tolerance(B,Other), Other < Own.

straight(Figure) :- kind(Figure,line).
angle(A,B,900 - |900 - |TiltA - TiltB||) :- tilt(A,TiltA,_,_), tilt(B,TiltB,_,_), straight(A), straight(B), A != B.
near_parallel(A,B) :- angle(A,B,Angle), Angle < 10 * max_angular_offset.

% Positive if the first is the larger.
difference(A,B,1000 * (SizeA - SizeB) / (SizeA + SizeB + 1)) :- size(A,SizeA,_), size(B,SizeB,_), A != B.
