import os

import pytest


def skip_missing(requirement):
    """Skip the test for lack of `requirement`, or fail it in CI, which must have everything."""
    (pytest.fail if os.environ.get("INKLOGIC_NEEDS_SHARED") else pytest.skip)(f"needs {requirement}")
