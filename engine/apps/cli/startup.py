"""Shortens the start of the command's process."""

import sys
from importlib import import_module
from importlib.util import LazyLoader, find_spec, module_from_spec

lazy import numpy as np


def defer_numpy_tools() -> None:
    """Make numpy.testing and numpy.f2py load on first use.

    Importing scipy reads every attribute of numpy, which would import these two, and pytest if it is
    installed.
    """
    for name in ("testing", "f2py"):
        if name not in vars(np) and (spec := find_spec(f"numpy.{name}")) and spec.loader:
            spec.loader = LazyLoader(spec.loader)
            module = sys.modules[spec.name] = module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(np, name, module)


def import_scipy_lazily() -> None:
    """Import the scipy packages of recognition, and defer their own imports, most of which it never uses."""
    mode = sys.get_lazy_imports()
    sys.set_lazy_imports("all")
    try:
        for name in ("scipy.sparse", "scipy.sparse.csgraph", "scipy.spatial"):
            import_module(name)
    finally:
        sys.set_lazy_imports(mode)
