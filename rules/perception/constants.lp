% What a domain's perception.lp may override. Lengths are in thousandths of the drawing's longer side,
% and scores and influences in thousandths. Sections are those of Veselova (2003).

% 0 disables everything that the thesis did not implement.
#const extensions = 1.

% ---------------------------------------------------------------- noise (5.2.1)

#const max_offset = 70.
% If above 0, the offset in the file's own units, whatever the size of the drawing.
#const absolute_offset = 0.
#const max_angular_offset = 10.
#const size_to_offset_ratio = 3.
% Differences over sums, and a length over a thickness, in thousandths.
#const same_length_difference = 50.
#const same_size_difference = 80.
#const elongation = 1500.

% ---------------------------------------------------------------- default scores (5.6.1)

#const connects_score = 1000.
#const meets_score = 950.
#const touches_score = 900.
#const upright_score = 800.
#const position_score = 700.
#const equality_score = 600.
#const inequality_score = 550.

% ---------------------------------------------------------------- adjustments (5.4, 5.6.2 to 5.6.5)

% What is left of a part's obstruction, in ten-thousandths, after each twentieth of the smaller size
% that it lies from a connecting line. Twenty steps leave the thesis's alpha, 0.2.
#const obstruction_decay = 9227.
#const boundary_angle = 72.
#const obstruction_influence = 150.
#const tension_influence = 500.
#const other_group_influence = 200.
#const other_shape_influence = 400.
#const least_relevance = 500.

% ---------------------------------------------------------------- extensions

#const curve_score = 800.
#const symmetry_score = 900.
#const pattern_score = 700.
#const zone_score = 800.
#const apart_score = 700.
#const widest_apart = 300.
% Each part beyond plain_symbol_parts lowers the relevance of detail by detail_influence (6.3.2).
#const plain_symbol_parts = 8.
#const detail_influence = 15.
#const most_detail_influence = 300.
% At least material_count similar parts, each within material_size, become one repeated part (7.1.3).
#const material_count = 5.
#const material_size = 600.
#const proximity_gap = 120.
#const closed_percent = 85.
% A constraint that recognition grades below this percentage on its own example is dropped.
#const least_own_grade = 80.

% ---------------------------------------------------------------- presentation

#const max_shown = 12.
% A smaller difference of two lengths, over their sum, is incidental.
#const noticed_difference = 110.

extended :- extensions != 0.
