import inspect
import pkgutil
import re
from pathlib import Path

import inklogic


def test_every_public_name_loads_and_no_module_can_hide_it():
    assert all(getattr(inklogic, name) is not None for name in inklogic.__all__)
    assert not {module.name for module in pkgutil.iter_modules(inklogic.__path__)} & set(inklogic.__all__)


def test_documented_signatures_name_real_parameters():
    text = "".join(path.read_text(encoding="utf-8") for path in Path(__file__).parents[1].glob("docs/*.md"))
    rows = "\n".join(line.split("|")[1] for line in text.splitlines() if line.startswith("| `"))
    calls = [call for call in re.findall(r"`(\w+)\(([^`]*)\)`", rows) if call[0] in inklogic.__all__]
    assert len(calls) > 25
    for name, arguments in calls:
        parameters = inspect.signature(getattr(inklogic, name)).parameters
        assert set(re.findall(r"(?:^|, )(\w+)(?=[=,]|$)", arguments)) <= parameters.keys(), name
