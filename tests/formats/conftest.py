import os
from importlib.util import find_spec

import pytest

from inklogic.core.picking import Pick
from inklogic.formats.sources import read_page


@pytest.fixture
def save(tmp_path):
    def write(content, name="a"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture
def read(save):
    return lambda content, **pick: read_page(save(content), Pick(**pick))


@pytest.fixture(autouse=True)
def skip_without_rmscene(request):
    is_needed = "remarkable" in request.node.name or ".rm" in request.node.name
    if is_needed and not find_spec("rmscene") and not os.environ.get("INKLOGIC_NEEDS_SHARED"):
        pytest.skip("needs the extra 'remarkable'")
