import asyncio
import inspect
from functools import partial

import pytest

from inklogic.tui.backend.process import Backends
from tests.support.drawing import draw_flow_chart
from tests.support.user import User


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    if not inspect.iscoroutinefunction(test := pyfuncitem.obj):
        return None
    asyncio.run(test(**{name: pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters}))
    return True


@pytest.fixture(scope="session")
def backends():
    """Backend processes shared by all tests, because each takes a second to import the engine."""
    shared = Backends.create()
    yield shared
    shared.close()


@pytest.fixture
def app(backends):
    return partial(User.open_app, backends)


@pytest.fixture
def chart(tmp_path):
    (tmp_path / "ink").mkdir()
    return draw_flow_chart().save(tmp_path / "ink" / "chart.inkml", labelled=True)
