import re
from pathlib import Path

import numpy as np
import pytest

from inklogic import domains, read_inkml
from inklogic.models.domain_parameters import get_parameters
from tests.support.drawing import draw_flow_chart

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def scores(judge):
    return judge()


def test_accuracy_on_unseen_writers(scores):
    assert scores["exact"] >= 97.5
    assert scores["links"] >= 96


def test_accuracy_is_scale_invariant(judge, scores):
    assert judge("--vary", "rescaled", "--", "--no-transcribe")["exact"] == pytest.approx(
        scores["exact"], abs=0.5
    )


def test_conceptual_method_accuracy(judge):
    assert judge("--", "--no-transcribe", "--method", "conceptual")["located"] >= 84


def test_fitted_fingerprints_match_current_forms(flowchart):
    assert set().union(*get_parameters(flowchart).forms_by_label.values()) == {
        form.fingerprint for form in flowchart.forms
    }


def test_bundled_example_matches_generator():
    bundled, generated = read_inkml(domains.DEMO_SKETCH).strokes, draw_flow_chart().strokes
    assert np.concatenate(bundled) == pytest.approx(np.concatenate(generated), abs=0.11)


def test_engine_and_shared_rules_name_no_domain():
    """Readers and writers are excluded, because other formats have their own arrows and rectangles."""
    sources = [
        path
        for path in (*ROOT.glob("engine/**/*.py"), *ROOT.glob("rules/**/*.lp"))
        if path.parent.name not in ("formats", "writers") and path.name != "export_declarations.py"
    ]
    words = re.compile(
        r"\b(flowchart|terminator|decision|arrow|whiteboard|military|rectangle|resistor|xnor|marriage|circuit)\b"
    )
    assert sources
    assert [path for path in sources if words.search(path.read_text(encoding="utf-8"))] == []
