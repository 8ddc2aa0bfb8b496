"""The batched search of `doubts` agrees with solving the whole page for each symbol."""

import pytest

from inklogic import doubts, why
from inklogic.output.explanation import margins


@pytest.mark.parametrize("max_batch_strokes", [150, 10], ids=["whole page", "neighborhoods"])
def test_batched_runner_ups_equal_separate_solves(diagram, monkeypatch, max_batch_strokes):
    monkeypatch.setattr(margins, "MAX_BATCH_STROKES", max_batch_strokes)
    ranked = doubts(diagram).symbols
    assert len(ranked) == 5
    for symbol, alternative in ranked:
        assert alternative == why(diagram, symbol).runner_up
