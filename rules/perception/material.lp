% Many small similar parts are perceived as texture, so their count does not matter (7.1.3).

% run(Run, Count, SizeOfItsLargestMember), in_run(Run, Part)
#defined run/3.
#defined in_run/2.

repeats_enough(Run,Count) :- extended, run(Run,Count,Size), Count >= material_count, Size <= material_size.
is_minority(Run) :-
    repeats_enough(Run,Count), material(Other), repeats_enough(Other,More), (More,Run) > (Count,Other),
    in_run(Run,Part), in_run(Other,Part).
material(Run) :- repeats_enough(Run,_), not is_minority(Run).

#show material/1.
