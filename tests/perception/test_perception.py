import numpy as np
import pytest

from inklogic import InkError, InklogicError, LimitError, describe, straightened, teach
from tests.support import thesis
from tests.support.military import sample_arc
from tests.support.symbols import (
    draw_flag,
    draw_ground,
    draw_house,
    draw_paths,
    draw_plates,
    draw_resistor,
    rotate_strokes,
)
from tests.support.thesis import AS_PUBLISHED, make_box, sample_figures


def get_relation_names(description):
    return [finding.name for finding in description.kept]


def find_finding(description, name, *numbers):
    """Return the finding `name` between the parts drawn by the strokes `numbers`."""
    (found,) = [
        finding
        for finding in description.findings
        if finding.name == name
        and {description.parts[a.parts[0]].ink[0].stroke for a in finding.arguments} == set(numbers)
    ]
    return found


def get_group_principles(description):
    return sorted((group.principle, len(group.parts)) for group in description.groups)


def test_trail_lists_adjustments_in_order():
    description = describe(sample_figures(*thesis.DC_VOLTAGE), settings=AS_PUBLISHED)
    assert find_finding(description, "right-centered", 0, 5).trail == (
        "default 0.70, obstruction by l2, l3, l4 and l5 gives 0.28, "
        "a tension line gives 0.64, grouping gives 0.51"
    )
    assert (
        find_finding(description, "longer", 0, 2).trail
        == "default 0.55, obstruction by l2 gives 0.47, dropped: below the cut"
    )


def test_scores_stay_within_bounds_under_heavy_obstruction():
    lines = [(12 * n, 0, 12 * n, 100 + 9 * n) for n in range(14)]
    description = describe(sample_figures(*lines), settings=AS_PUBLISHED)
    scores = [step.score for finding in description.findings for step in finding.steps]
    assert max(description.obstruction.values()) > 10
    assert (min(scores), max(scores) <= 1) == (0, True)


@pytest.mark.parametrize(
    ("figures", "touches"),
    [
        ([(0, 0, 100, 0), (97, -3, 97, 100)], ["connects l1.end l2.start"]),
        ([(0, 0, 100, 0), (50, -4, 50, 100)], ["meets l2.start l1.center"]),
        (
            [(0, 0, 100, 0), (75, -30, 75, 70)],
            ["intersects l1 l2", "coincident l1.second-half l2.first-half"],
        ),
        ([(0, 0, 120, 0), (60, 42, 40)], ["tangent l1 o2", "coincident l1.center o2.top"]),
        ([(0, 0, 30, 30), (58, 58, 40)], ["meets l1.end o2.top-left"]),
        ([(0, 0, 40), (76, 0, 40)], ["touches o1 o2", "coincident o1.right o2.left"]),
        ([(0, 0, 40), (50, 0, 40)], ["overlaps o1 o2"]),
        ([(0, 0, 40), (8, 9, 15)], ["inside o1 o2"]),
        ([(0, 0, 200, 0), (100, 6, 100, 20)], []),
    ],
)
def test_only_the_first_matching_contact_relation_is_recorded(figures, touches):
    contact_relations = (
        "connects",
        "meets",
        "intersects",
        "tangent",
        "touches",
        "overlaps",
        "inside",
        "coincident",
    )
    assert [
        finding.text
        for finding in describe(sample_figures(*figures), settings=AS_PUBLISHED).findings
        if finding.name in contact_relations
    ] == touches


def test_equal_lengths_are_transitive():
    description = describe(
        sample_figures(*((30 * n, 0, 30 * n, 100 + 8 * n) for n in range(3))), settings=AS_PUBLISHED
    )
    assert [
        finding.name for finding in description.findings if finding.name in ("same-length", "longer")
    ] == ["same-length"] * 3


def test_tolerances_scale_with_the_drawing_unless_overridden():
    ell = sample_figures((0, 0, 0, 100), (5, 100, 100, 100))
    large = [10 * stroke for stroke in ell]
    assert "connects" in get_relation_names(describe(ell))
    assert "connects" in get_relation_names(describe(large))
    assert "connects" not in get_relation_names(describe(large, settings={"absolute_offset": 7}))
    assert "connects" not in get_relation_names(describe(ell, settings={"max_offset": 30}))


def test_caller_settings_override_domain_constants(tmp_path):
    teach(tmp_path, [("flag", draw_flag())])
    (tmp_path / "perception.lp").write_text("#const least_relevance = 900. [override]\n")
    assert min(finding.relevance for finding in describe(draw_house(), tmp_path).kept) >= 0.9
    assert (
        min(
            finding.relevance
            for finding in describe(draw_house(), tmp_path, settings={"least_relevance": 600}).kept
        )
        < 0.7
    )


@pytest.mark.parametrize(
    "rule",
    [
        'holds("level",(0,)).',
        'holds("vertical",(99,)).',
        "#const upright_score = high. [override]",
        ":- part(_).",
    ],
)
def test_errors_in_perception_lp_name_the_file(tmp_path, rule):
    (tmp_path / "perception.lp").write_text(rule)
    with pytest.raises(InklogicError, match=r"perception\.lp"):
        teach(tmp_path, [("flag", draw_flag())])


def test_domain_can_add_a_drop_reason(tmp_path):
    teach(tmp_path, [("flag", draw_flag())])
    (tmp_path / "perception.lp").write_text(
        'dropped(c("vertical",A),we_draw_askew) :- holds("vertical",A).\n'
    )
    assert {
        finding.dropped for finding in describe(draw_house(), tmp_path).findings if finding.name == "vertical"
    } == {"we draw askew"}


@pytest.mark.parametrize(
    ("setting", "message"),
    [({"max_ofset": 1}, "did you mean 'max_offset'"), ({"max_offset": -1}, "whole number")],
)
def test_invalid_settings_raise(setting, message):
    with pytest.raises(InklogicError, match=message):
        describe(draw_flag(), settings=setting)


@pytest.mark.parametrize(
    ("path", "kind", "relations"),
    [
        (sample_arc(0, 0, 60, 60, turns=0.5), "arc", {"half-arc", "bulges-top"}),
        (sample_arc(0, 0, 60, 60, start=0.5, turns=0.25), "arc", {"under-half", "bulges-bottom-left"}),
        (sample_arc(0, 0, 60, 60, start=0.15, turns=0.7), "arc", {"over-half", "bulges-left"}),
        ([(25 * np.sin(y / 24), y) for y in range(0, 150, 4)], "curve", {"inflected"}),
        ([(x, 15 * np.sin(x / 16)) for x in range(0, 200, 4)], "curve", {"inflected", "wavy", "horizontal"}),
        ([(6 * t * np.cos(t), 6 * t * np.sin(t)) for t in np.arange(2, 13, 0.1)], "curve", {"spiral"}),
    ],
)
def test_arcs_and_curves_get_their_relations(path, kind, relations):
    description = describe(draw_paths(path))
    assert [part.kind for part in description.parts] == [kind]
    assert relations <= set(get_relation_names(description))


def test_five_similar_parts_become_one_repeated_part():
    assert sorted(part.kind for part in describe(draw_resistor(6)).parts) == ["line", "line", "line, chained"]
    assert sorted(part.kind for part in describe(draw_ground(7)).parts) == ["line", "line, in a row"]
    assert [part.kind for part in describe(draw_ground(3)).parts] == ["line"] * 4


def test_symmetry_spacing_and_alignment_are_detected():
    def describe_comb(x, length):
        return set(
            get_relation_names(
                describe(
                    draw_paths(
                        [(0, 0), (160, 0)], [(15, 0), (15, 70)], [(x, 0), (x, length)], [(145, 0), (145, 70)]
                    )
                )
            )
        )

    patterns = {"upright-symmetry", "evenly-spaced", "aligned"}
    assert (describe_comb(80, 70) & patterns, describe_comb(50, 110) & patterns) == (patterns, set())


def test_near_parts_get_an_apart_constraint():
    assert find_finding(describe(draw_plates(80)), "apart", 1, 2).dropped is None
    assert "apart" not in get_relation_names(describe(draw_plates(80), settings=AS_PUBLISHED))


@pytest.mark.parametrize(
    ("figures", "group"),
    [
        ([(0, 0, 0, 60), (18, 30, 70, 30), (200, 0, 160, 90)], ("proximity", 2)),
        ([(0, 0, 0, 60), (70, 0, 70, 60), (200, 0, 120, 90)], ("similarity", 2)),
        ([(0, 0, 50, 0), (70, 0, 190, 0), (110, 18, 110, 90)], ("continuity", 2)),
        ([*make_box(0, 0, 60, 60), (60, 60, 150, 100)], ("closure", 4)),
    ],
)
def test_gestalt_principles_form_groups(figures, group):
    assert group in get_group_principles(describe(sample_figures(*figures)))
    assert group not in get_group_principles(describe(sample_figures(*figures), settings=AS_PUBLISHED))


def test_larger_of_overlapping_groups_wins_with_extensions(tmp_path):
    walls, roof = make_box(0, 0, 140, 100), thesis.make_polygon((0, 0), (70, -60), (140, 0))
    teach(tmp_path, [("rectangle", sample_figures(*walls)), ("triangle", sample_figures(*roof))])
    barn = sample_figures(*walls, *roof[:2], (70, 50, 20))
    assert ("merged", 6) not in get_group_principles(describe(barn, tmp_path))
    assert "inside-centered bubble rectangle_1" in [finding.text for finding in describe(barn, tmp_path).kept]
    assert get_group_principles(describe(barn, tmp_path, settings=AS_PUBLISHED)) == [
        ("connectedness", 6),
        ("whole", 7),
    ]


def test_the_most_specific_familiar_shape_is_chosen():
    description = describe(sample_figures(*make_box(0, 0, 100, 100), (100, 50, 190, 50)), "whiteboard")
    assert [group.shape.label for group in description.groups if group.shape] == ["square"]


def test_many_parts_lower_the_relevance_of_detail():
    causes = [
        {step.cause for finding in describe(ink).findings for step in finding.steps}
        for ink in (draw_house(), sample_figures(*thesis.COMPOSITE))
    ]
    assert ["the number of parts" in stage_names for stage_names in causes] == [False, True]


def test_contradictions_are_resolved():
    """Two upright lines cannot both start at the end of a third and lie side by side."""
    ink = sample_figures((0, 0, 100, 0), (94, 1, 94, 100), (106, 1, 106, 100))
    dropped = [
        finding
        for finding in describe(ink, settings={"least_own_grade": 0}).findings
        if finding.dropped == "contradicts others"
    ]
    assert [finding.name for finding in dropped] == ["vertical"]
    published = get_relation_names(describe(ink, settings=AS_PUBLISHED))
    assert [published.count(name) for name in ("connects", "vertical", "right-centered")] == [2, 2, 1]


def test_any_orientation_keeps_angles_and_drops_directions():
    relation_lists = [
        sorted(get_relation_names(describe(rotate_strokes(draw_flag(), degrees), any_orientation=True)))
        for degrees in (0, 37)
    ]
    for relations in relation_lists:
        assert (relations.count("parallel"), relations.count("perpendicular")) == (2, 4)
        assert not {"horizontal", "vertical", "pos-slope", "above", "at-top"} & set(relations)


def test_straightening_enforces_constraints():
    ink = draw_paths(
        [(0, 3), (100, -3)], [(103, 1), (98, 90)], [(48, 4), (52, 60)], sample_arc(20, 70, 19, 16), tremor=0
    )
    description = describe(ink)
    top, side, post, ring = (
        paths[0]
        for _, paths in sorted(
            zip(description.parts, straightened(description), strict=True), key=lambda pair: pair[0].ink
        )
    )
    assert np.ptp(top[:, 1]) + np.ptp(side[:, 0]) + np.ptp(post[:, 0]) < 0.01
    assert top[-1] == pytest.approx(side[side[:, 1].argmin()], abs=0.01)
    assert post[post[:, 1].argmin()] == pytest.approx(top.mean(axis=0), abs=0.01)
    assert np.ptp(ring[:, 0]) == pytest.approx(np.ptp(ring[:, 1]), abs=0.01)
    assert np.abs(top[0] - ink[0][0]).max() < 5


def test_part_count_is_limited():
    random = np.random.default_rng(0)
    marks = [np.linspace(at, at + random.normal(0, 25, 2), 8) for at in random.uniform(0, 600, (600, 2))]
    description = describe(marks[:150])
    assert (len(description.parts), description.omitted_parts > 50) == (40, True)
    with pytest.raises(LimitError, match="too intricate"):
        describe(marks)


@pytest.mark.parametrize("ink", [[], [[]], [[(3, 3), (3, 3)]]])
def test_ink_without_extent_raises(ink):
    with pytest.raises(InkError, match="no shape to describe"):
        describe(ink)
