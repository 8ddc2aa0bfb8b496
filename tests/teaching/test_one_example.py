import pytest


@pytest.mark.parametrize(
    ("name", "episodes", "method", "min_accuracy"),
    [
        ("mmg", 4, "joint", 96),
        ("nicicon", 8, "joint", 85),
        ("omniglot", 5, "joint", 88),
        ("mmg", 3, "conceptual", 85),
        ("nicicon", 5, "conceptual", 62),
    ],
)
def test_one_example_accuracy_on_other_writers(judge, real_ink, name, episodes, method, min_accuracy):
    """Only a few episodes run, so the bounds are below the documented figures."""
    symbols = real_ink.parents[1] / "symbols" / f"{name}.jsonl.gz"
    assert (
        judge("--episodes", str(episodes), "--", "--method", method, job="oneshot", path=symbols)["accuracy"]
        >= min_accuracy
    )
