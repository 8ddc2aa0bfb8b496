"""Serves the pad over HTTP: on loopback and, on request, on one network address."""

import ipaddress
import os
import secrets
import socket
from contextlib import ExitStack, suppress

import ifaddr
from waitress.server import create_server

from inklogic.apps.pad.actions import PadActions
from inklogic.apps.pad.server import MAX_REQUEST_BYTES, create_app
from inklogic.apps.session.store import PageStore
from inklogic.core.errors import InklogicError

LOOPBACK = "127.0.0.1"
THREAD_COUNT = 32  # requests that wait for recognition must leave threads for those that save ink
# Home networks use the first. Containers and VPNs usually have addresses in the others.
PRIVATE_NETWORKS = ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")


def find_network_address() -> str:
    """Return this machine's private IPv4 address, from its list of network interfaces."""
    addresses = [str(entry.ip) for adapter in ifaddr.get_adapters() for entry in adapter.ips if entry.is_IPv4]
    for network in map(ipaddress.IPv4Network, PRIVATE_NETWORKS):
        for address in addresses:
            if ipaddress.IPv4Address(address) in network:
                return address
    raise InklogicError("this machine has no private IPv4 address; give one as --network ADDRESS")


class PadServer:
    def __init__(
        self,
        store: PageStore,
        actions: PadActions,
        port: int | None = None,
        network_address: str | None = None,
    ) -> None:
        """By default, listen on the previous run's port if it is free, so that open tabs keep working."""
        addresses = list(dict.fromkeys([LOOPBACK, network_address or LOOPBACK]))
        with store.begin() as transaction:
            sockets = []
            if port is None and (previous_port := transaction.get_setting("port")):
                with suppress(InklogicError):
                    sockets = _bind_sockets(addresses, previous_port)
            sockets = sockets or _bind_sockets(addresses, port or 0)
            self.port: int = sockets[0].getsockname()[1]
            transaction.set_setting("port", self.port)
        self._token, self._tickets = store.token, set[str]()
        app = create_app(actions, store.token, [*addresses, "localhost"], self._tickets)
        self._server = create_server(
            app, sockets=sockets, threads=THREAD_COUNT, max_request_body_size=MAX_REQUEST_BYTES, ident=None
        )

    def get_url(self, address: str = LOOPBACK) -> str:
        return f"http://{address}:{self.port}/{self._token}/"

    def create_ticket_url(self) -> str:
        """Return a URL that works once, for a browser's command line, which other users can read."""
        self._tickets.add(ticket := secrets.token_urlsafe(24))
        return f"http://{LOOPBACK}:{self.port}/{ticket}"

    def serve_until_interrupted(self) -> None:
        self._server.run()


def _bind_sockets(addresses: list[str], port: int) -> list[socket.socket]:
    """Return a listening socket on each address, all on one port. Port 0 is any free port."""
    sockets = []
    with ExitStack() as cleanup:
        for address in addresses:
            try:
                if ipaddress.IPv4Address(address).is_unspecified:
                    raise ValueError
                sockets.append(cleanup.enter_context(socket.create_server((address, port))))
            except ValueError:
                raise InklogicError(f"--network {address}: give one IPv4 address of this machine") from None
            except (OSError, OverflowError) as cause:
                reason = (
                    os.strerror(cause.errno or 0) if isinstance(cause, OSError) else "the highest is 65535"
                )
                raise InklogicError(f"cannot listen on port {port} of {address}: {reason}") from None
            port = sockets[0].getsockname()[1]
        cleanup.pop_all()
    return sockets
