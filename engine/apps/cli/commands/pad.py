"""The command that serves the pad."""

import sys
import threading
import webbrowser
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from platformdirs import user_data_path
lazy import segno

from inklogic.apps.cli.console import print_message
from inklogic.apps.cli.interrupts import EXIT_INTERRUPTED
from inklogic.apps.pad.actions import PadActions
from inklogic.apps.pad.listening import PadServer, find_network_address
from inklogic.apps.session.store import PageStore
from inklogic.learning.authoring.bundled import is_bundled


def run_pad(options: Namespace) -> int:
    directory = user_data_path("inklogic", appauthor=False)
    network_address = find_network_address() if options.network == "" else options.network
    with closing(PageStore(directory)) as store:
        actions = PadActions(store, options.domain, directory if is_bundled(Path.cwd()) else Path.cwd())
        server = PadServer(store, actions, options.port, network_address)
        print(server.get_url(), flush=True)
        if network_address:
            print(server.get_url(network_address), flush=True)
            segno.make_qr(server.get_url(network_address)).terminal(sys.stderr)
            print_message("Scan this with a tablet on the same network. The connection is not encrypted.")
        print_message(
            f"The pad is at that address, which is a secret. Pages are kept in {directory}. Ctrl-C stops it."
        )
        if not options.no_browser:
            threading.Thread(target=webbrowser.open, args=[server.create_ticket_url()], daemon=True).start()
        server.serve_until_interrupted()
    return EXIT_INTERRUPTED
