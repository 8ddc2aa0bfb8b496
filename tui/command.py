"""The command that opens the terminal app."""

import gc
import sys
from argparse import Namespace
from pathlib import Path

from inklogic import domains
from inklogic.core.errors import InklogicError
from inklogic.core.picking import Pick
from inklogic.tui.backend.process import Backends
lazy from inklogic.tui.app import InklogicApp


def run_tui(options: Namespace) -> int:
    if options.path is not None and not Path(options.path).exists():
        raise InklogicError(f"{options.path}: no such file or directory")
    if options.domain not in (None, *domains.list_domain_names()) and not Path(options.domain).is_dir():
        raise InklogicError(
            f"{options.domain}: neither a directory nor a bundled domain "
            f"({', '.join(domains.list_domain_names())})"
        )
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InklogicError("the app needs a terminal; over SSH, use ssh -t")
    backends = Backends.create()
    try:
        backends.page.start()  # it loads the engine while this process loads Textual
        gc.freeze()  # or a collection would walk all of Textual between a key and its answer
        pick = Pick(options.page, options.layer, options.region, options.colour)
        app = InklogicApp(backends, options.path, options.domain, pick)
        app.run()
    finally:
        backends.close()
    return app.return_code or 0
