% The cost of a wire's end joining a target, for 100 of each feature in nets.lp.
% `python -m benchmarks.joints` fitted them on 2,940 ends.
weight((wire,),-387).
weight((wire,distance),1205).
weight((wire,miss),1254).
weight((wire,overshoot),1270).
weight((wire,faces_other_ink),532).
weight((wire,gap_as_long_as_itself),401).
weight((symbol,),-602).
weight((symbol,distance),1046).
weight((symbol,miss),955).
weight((symbol,smallness),-406).
weight((symbol,faces_other_ink),162).
