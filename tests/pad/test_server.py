"""The HTTP server: authorization, validation and listening."""

import signal
import socket
import sys
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
import segno

from inklogic import InklogicError, domains
from inklogic.apps.pad import listening
from inklogic.apps.pad.actions import PadActions
from inklogic.apps.pad.server import MAX_REQUEST_BYTES, create_app
from inklogic.apps.session.store import PageStore
from tests.support.pad_user import run_pad

HOST, TOKEN = "127.0.0.1:8000", "secret-token"
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs POSIX signals and 127.0.0.2")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    directory = tmp_path_factory.mktemp("pad")
    with closing(PageStore(directory)) as store:
        yield create_app(
            PadActions(store, "flowchart", directory), TOKEN, ["127.0.0.1"], {"ticket"}
        ).test_client()


def send_request(client, path, body=None, **header_changes):
    """Send what the pad's own page would, apart from `header_changes`."""
    headers = {"Host": HOST, "Origin": f"http://{HOST}", "Content-Type": "application/json"}
    headers |= {name.replace("_", "-"): value for name, value in header_changes.items()}
    return client.open(
        path if path.startswith("/") else f"/{TOKEN}/{path}",
        method="GET" if body is None else "POST",
        headers={name: value for name, value in headers.items() if value},
        buffered=True,
        **{"json" if isinstance(body, dict) else "data": body},
    )


def fetch_status(url, method="GET", **headers):
    with closing(HTTPConnection(urlsplit(url).netloc)) as connection:
        connection.request(method, urlsplit(url).path, headers=headers)
        return connection.getresponse().status


def test_page_has_a_strict_content_security_policy(client):
    response = send_request(client, "", Origin=None)
    assert response.status_code == 200 and "<title>inklogic pad" in response.text
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/", None, {}, 403),
        ("/guess/", None, {}, 403),
        ("/guess/list_pages", {}, {}, 403),
        ("/guess/thumbnails/1", None, {}, 403),
        ("/inklogic-recovery/index.html", None, {}, 404),
        ("", None, {"Host": "site.test", "Origin": None}, 400),
        ("list_pages", {}, {"Host": "site.test", "Origin": "http://site.test"}, 400),
        ("list_pages", {}, {"Origin": "http://127.0.0.1:1"}, 403),
        ("list_pages", {}, {"Origin": "null"}, 403),
        ("list_pages", {}, {"Origin": None}, 403),
        ("list_pages", "{}", {"Content_Type": "text/plain"}, 415),
        ("list_pages", "{", {}, 400),
        ("list_pages", "[]", {}, 400),
        ("list_pages", "[" * 500_000, {}, 400),
        ("../server.py", None, {}, 404),
        ("_open_document", {}, {}, 404),
        ("recognize_page", {"page": "one"}, {}, 400),
        ("recognize_page", {"page": 2**70}, {}, 400),
        ("explain_symbol", {"page": 1, "ink": [[9, 0, 0]]}, {}, 400),
        ("explain_symbol", {"page": 1, "ink": [[9]]}, {}, 400),
        ("export_page", {"page": 1, "format": "doc"}, {}, 400),
        ("list_pages", {}, {}, 200),
    ],
    ids=lambda value: str(value)[:30],
)
def test_request_status(client, path, body, headers, status):
    response = send_request(client, path, body, **headers)
    assert response.status_code == status and TOKEN not in response.text


def test_ticket_redirects_to_the_token_once(client):
    assert send_request(client, "/ticket").headers["Location"] == f"/{TOKEN}/"
    assert send_request(client, "/ticket").status_code == 403


def test_error_messages_have_no_install_path(client, monkeypatch):
    def raise_error(*_):
        raise InklogicError(f"{domains.DIRECTORY / 'flowchart'}: it is broken")

    monkeypatch.setattr("inklogic.apps.pad.actions.export", raise_error)
    assert send_request(client, "export_page", {"page": 1, "format": "svg"}).text == "flowchart: it is broken"


@needs_linux
def test_command_listens_only_on_loopback_and_stops_quietly(tmp_path):
    with run_pad(tmp_path, "--domain", "flowchart") as pad:
        assert fetch_status(pad.url) == 200
        assert fetch_status(pad.url, "POST", **{"Content-Length": str(MAX_REQUEST_BYTES + 1)}) == 413
        # The port is free on another address, so the server did not bind the wildcard address.
        socket.create_server(("127.0.0.2", urlsplit(pad.url).port)).close()
        pad.send_signal(signal.SIGINT)
        assert pad.wait() == 130 and "Traceback" not in pad.stderr.read()


@needs_linux
def test_network_option_serves_a_second_address_and_prints_its_qr_code(tmp_path, capsys):
    with run_pad(tmp_path, "--domain", "flowchart", "--network", "127.0.0.2") as pad:
        url = pad.stdout.readline().strip()
        assert url == pad.url.replace("127.0.0.1", "127.0.0.2")
        assert fetch_status(url) == fetch_status(pad.url) == 200
        assert fetch_status(url.replace(urlsplit(url).path, "/guess/")) == 403
        pad.kill()
        segno.make_qr(url).terminal()
        assert capsys.readouterr().out in pad.stderr.read()


def test_network_address_prefers_a_home_network(monkeypatch):
    addresses = ["127.0.0.1", "172.17.0.1", "192.168.1.20"]
    adapter = SimpleNamespace(ips=[SimpleNamespace(ip=address, is_IPv4=True) for address in addresses])
    monkeypatch.setattr(listening.ifaddr, "get_adapters", lambda: [adapter])
    assert listening.find_network_address() == "192.168.1.20"
    del adapter.ips[1:]
    with pytest.raises(InklogicError, match="no private IPv4 address"):
        listening.find_network_address()


def test_busy_port_and_malformed_address_are_reported(tmp_path):
    with closing(PageStore(tmp_path)) as store, socket.create_server(("127.0.0.1", 0)) as busy:
        actions = PadActions(store, "flowchart", tmp_path)
        with pytest.raises(InklogicError, match="cannot listen on port"):
            listening.PadServer(store, actions, busy.getsockname()[1])
        with pytest.raises(InklogicError, match="one IPv4 address"):
            listening.PadServer(store, actions, None, "my tablet")
