import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from inklogic import classify, describe, load_domain, straightened, teach
from tests.support import military
from tests.support.symbols import draw_ground, draw_paths, draw_resistor

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=40)
CORNERS = st.tuples(*[st.integers(0, 4).map(lambda n: 30 * n)] * 2)
PATHS = st.one_of(
    st.lists(CORNERS, min_size=2, max_size=4, unique=True),
    st.builds(
        military.sample_arc,
        *[st.integers(0, 120)] * 2,
        *[st.integers(15, 60)] * 2,
        st.floats(0, 1),
        st.floats(0.25, 1.05),
    ),
)
DRAWINGS = st.one_of(
    st.builds(
        lambda paths, seed: draw_paths(*paths, seed=seed),
        st.lists(PATHS, min_size=1, max_size=4),
        st.integers(0, 99),
    ),
    st.sampled_from([draw_resistor(6), draw_ground(7), *map(military.generate_strokes, military.SYMBOLS)]),
)


@SEEDED
@given(DRAWINGS, st.booleans())
def test_description_accepts_its_own_example(tmp_path_factory, strokes, may_turn):
    directory = tmp_path_factory.mktemp("domain")
    teach(directory, [("it", strokes)], any_orientation=may_turn)
    domain = load_domain(directory)
    (choice,) = classify(strokes, domain, "conceptual").choices
    assert choice.mismatch <= 0.3 + 0.04 * domain.forms[0].relevance
    assert choice.leftover < 0.3


@SEEDED
@given(DRAWINGS, st.floats(0.01, 500), st.floats(-1e4, 1e4), st.randoms())
def test_description_is_invariant_to_translation_scale_order_and_direction(strokes, scale, shift, random):
    changed = [stroke[:: random.choice([1, -1])] * scale + [shift, -shift / 3] for stroke in strokes]
    random.shuffle(changed)
    assert describe(changed).text(trails=True) == describe(strokes).text(trails=True)


@SEEDED
@given(DRAWINGS, st.booleans(), st.booleans())
def test_description_text_round_trips(tmp_path_factory, strokes, may_turn, trails):
    description, directory = describe(strokes, any_orientation=may_turn), tmp_path_factory.mktemp("domain")
    (directory / "it.shapes").write_text(description.text(trails, full=True), encoding="utf-8")
    (form,) = load_domain(directory).forms
    assert sorted(form.parts) == sorted((part.name, part.kind, part.min_count) for part in description.parts)
    # Declaring a part adds an implicit fit constraint, which is excluded here.
    read = {
        constraint.text: constraint.relevance
        for constraint in form.constraints
        if constraint.source.text.startswith(constraint.text)
    }
    assert read == {finding.text: finding.relevance for finding in description.kept}
    for group in description.groups:
        members = [form.parts[part].name for part in form.scope[group.name].parts]
        assert sorted(members) == sorted(
            np.array([part.name for part in description.parts])[list(group.parts)]
        )


@SEEDED
@given(DRAWINGS)
def test_straightening_moves_parts_by_under_15_percent(strokes):
    description = describe(strokes)
    for part, paths in zip(description.parts, straightened(description), strict=True):
        before, after = description.normalized_ink.to_file_coordinates(part.ideal), np.concatenate(paths)
        for edge in (np.min, np.max):
            assert (
                np.abs(edge(before, axis=0) - edge(after, axis=0)).max()
                < 0.15 * description.normalized_ink.size
            )
