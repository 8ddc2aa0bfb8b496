from benchmarks.taught_domain import measure_located


def test_gates_taught_from_one_drawing_are_found_among_wires(real_ink):
    (located,) = measure_located(real_ink.parents[1], "logic", seeds=[1], every=5)
    assert located >= 80
