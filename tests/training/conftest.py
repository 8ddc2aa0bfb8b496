import pytest

from inklogic.learning.training import dataset, graph_fitting


@pytest.fixture
def short_training(monkeypatch, one_core):
    """Fit with fewer variants and steps, in this process. One test keeps the defaults and the workers."""
    monkeypatch.setattr(dataset, "MAX_VARIANTS", 12)
    monkeypatch.setattr(graph_fitting, "MIN_STEPS", 30)
