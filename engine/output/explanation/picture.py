"""The `explanation_svg` entry point."""

from inklogic.output.explanation.doubts import Doubts
from inklogic.output.explanation.explanation import Explanation
from inklogic.output.explanation.nets import NetExplanation
from inklogic.output.explanation.refusal import Refusal


def explanation_svg(answer: Explanation | Refusal | NetExplanation | Doubts) -> str:
    """Return the page with the ink in question marked, and each sentence beside the ink that it measured."""
    return answer._repr_svg_()
