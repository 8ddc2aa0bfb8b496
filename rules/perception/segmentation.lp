% The simplest parts that explain a drawing (5.1).

% primitive(Primitive, Kind, Size, Length, FitError): the error is in thousandths of its size.
#defined primitive/5.
% made_of(Primitive, Fragment), fragment(Fragment, Stroke, Length)
#defined made_of/2.
#defined fragment/3.
% bridges(Primitive, PenLifts, Gap): the gap that it spans between strokes.
#defined bridges/3.
% opening(Ellipse, Thousandths): the gap at its ends, against its length.
#defined opening/2.
% corner_degrees(Primitive, Degrees): the turns at corners within it, past what tremor explains.
#defined corner_degrees/2.
% winding(Primitive): it changes the side to which it bends, or goes more than once around.
#defined winding/1.
% whole_stroke(Primitive), retraces(Fragment, Other)
#defined whole_stroke/1.
#defined retraces/2.
% offset(Distance): the noise tolerance for this drawing.
#defined offset/1.

#const line_cost = 100.
#const arc_cost = 150.
#const ellipse_cost = 130.
#const curve_cost = 170.
#const curve_length_cost = 100.
#const formless_cost = 700.
#const misfit_scale = 22.
#const opening_cost = 1.
#const pen_lift_cost = 80.
#const corner_cost = 3.
#const dot_size = 60.
#const blob_size = 200.
#const lost_length_cost = 200.
#const hook_length_cost = 45.
#const hook_percent = 12.

is_dot(Primitive) :- extended, whole_stroke(Primitive), primitive(Primitive,curve,Size,_,_), Size <= dot_size.
is_dot(Primitive) :-
    extended, whole_stroke(Primitive), primitive(Primitive,curve,Size,Length,_), Size <= blob_size, Length > 5 * Size.

lifts(Primitive,Lifts) :- primitive(Primitive,_,_,_,_), Lifts = #sum { Item : bridges(Primitive,Item,_) }.

base_cost(Primitive,line,line_cost) :- primitive(Primitive,line,_,_,_).
base_cost(Primitive,ellipse,ellipse_cost + opening_cost * Gap) :- opening(Primitive,Gap).
base_cost(Primitive,arc,arc_cost) :- primitive(Primitive,arc,_,_,_), extended.
base_cost(Primitive,curve,curve_cost + curve_length_cost * Length / (Size + 1)) :-
    primitive(Primitive,curve,Size,Length,_), extended, winding(Primitive).
base_cost(Primitive,curve,formless_cost) :- primitive(Primitive,curve,_,_,_), not winding(Primitive).
base_cost(Primitive,curve,formless_cost) :- primitive(Primitive,curve,_,_,_), not extended.

gap_too_wide(Primitive) :- bridges(Primitive,_,Gap), offset(Offset), Gap > Offset / 2.

option(Primitive,dot,0) :- is_dot(Primitive).
option(Primitive,Kind,Cost + FitError * FitError * Length / (Size + 1) / misfit_scale + corner_cost * Degrees + pen_lift_cost * Lifts) :-
    base_cost(Primitive,Kind,Cost), primitive(Primitive,_,Size,Length,FitError), corner_degrees(Primitive,Degrees),
    lifts(Primitive,Lifts),
    not gap_too_wide(Primitive), not is_dot(Primitive).

{ part(Primitive,Kind) } :- option(Primitive,Kind,_).
:- fragment(Fragment,_,_), 2 { part(Primitive,Kind) : made_of(Primitive,Fragment) }.
used(Fragment) :- part(Primitive,_), made_of(Primitive,Fragment).

% A hook or a retrace may be left out, but not a whole stroke.
stroke_length(Stroke,Total) :- fragment(_,Stroke,_), Total = #sum { Length,Item : fragment(Item,Stroke,Length) }.
hook(Fragment) :-
    fragment(Fragment,Stroke,Length), stroke_length(Stroke,Total), 100 * Length < hook_percent * Total,
    Next = (Fragment - 1; Fragment + 1), not fragment(Next,Stroke,_).
loss(Fragment,1 + Length * hook_length_cost / 100) :- fragment(Fragment,_,Length), hook(Fragment).
loss(Fragment,1 + Length * lost_length_cost / 100) :- fragment(Fragment,_,Length), not hook(Fragment).
retraced(Fragment) :- retraces(Fragment,Other), used(Other).
covered(Stroke) :- fragment(Fragment,Stroke,_), used(Fragment).
covered(Stroke) :- fragment(Fragment,Stroke,_), retraced(Fragment).

#minimize {
    Cost,part,Primitive : part(Primitive,Kind), option(Primitive,Kind,Cost);
    Cost,lost,Fragment : loss(Fragment,Cost), not used(Fragment), not retraced(Fragment);
    1 + Length / 20,retrace,Fragment : fragment(Fragment,_,Length), not used(Fragment);
    2 * formless_cost,stroke,Stroke : fragment(_,Stroke,_), not covered(Stroke)
}.

#show part/2.
