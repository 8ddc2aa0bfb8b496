"""The pad's WSGI application. Every request needs the secret token, and must come from the pad's own page."""

import json
import secrets
from collections.abc import Collection
from http import HTTPStatus
from pathlib import Path

from flask import Blueprint, Flask, Response, abort, jsonify, redirect, request, send_from_directory
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response as BaseResponse

from inklogic.apps.pad.actions import PadActions
from inklogic.apps.pad.messages import MAX_INTEGER, JsonFields
from inklogic.apps.pad.views import shorten_paths
from inklogic.apps.session.store import StorageError
from inklogic.core.errors import InklogicError
from inklogic.core.limits import MAX_FILE_MEGABYTES

MAX_REQUEST_BYTES = (MAX_FILE_MEGABYTES + 16) * 2**20  # an ink file and its corrections
STATIC_DIRECTORY = Path(__file__).with_name("static")
# A page on another port embeds these to collect unsaved changes. They hold no secret, and need no token.
RECOVERY_FILES = ("recovery.html", "recovery.js", "recovery-worker.js", "database.js")
CONTENT_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
)
SECURITY_HEADERS = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(actions: PadActions, token: str, hosts: Collection[str], tickets: set[str]) -> Flask:
    """Return the app for these host names. Each of `tickets` is a path that redirects to the token, once."""
    app = Flask(__name__, static_folder=None)
    app.config["TRUSTED_HOSTS"] = list(hosts)  # another name would be a DNS rebinding attack
    app.register_blueprint(_create_pad_routes(actions, token), url_prefix="/<token>")

    @app.get("/<ticket>")
    def redeem_ticket(ticket: str) -> BaseResponse:
        if ticket not in tickets:
            abort(HTTPStatus.FORBIDDEN)
        tickets.discard(ticket)
        return redirect(f"/{token}/", HTTPStatus.SEE_OTHER)

    @app.get("/inklogic-recovery/<name>")
    def get_recovery_file(name: str) -> Response:
        return _send_static_file(name) if name in RECOVERY_FILES else abort(HTTPStatus.NOT_FOUND)

    app.add_url_rule("/", "root", lambda: abort(HTTPStatus.FORBIDDEN))
    app.after_request(_add_security_headers)
    app.register_error_handler(InklogicError, _report_inklogic_error)
    app.register_error_handler(HTTPException, _report_http_error)
    return app


def _create_pad_routes(actions: PadActions, token: str) -> Blueprint:
    routes = Blueprint("pad", __name__)

    @routes.before_request
    def authorize_request() -> None:
        given_token = (request.view_args or {}).pop("token")
        is_same_origin = request.origin == f"http://{request.host}"
        is_allowed = is_same_origin or (request.origin is None and request.method != "POST")
        if not (is_allowed and secrets.compare_digest(given_token.encode(), token.encode())):
            abort(HTTPStatus.FORBIDDEN)

    @routes.get("/")
    @routes.get("/<name>")
    def get_static_file(name: str = "index.html") -> Response:
        return _send_static_file(name)

    @routes.get(f"/thumbnails/<int(max={MAX_INTEGER}):page_id>")
    def get_thumbnail(page_id: int) -> Response:
        """The query string has the page's revision, so the browser may cache the image."""
        headers = {"Cache-Control": "private, max-age=86400"}
        return Response(actions.render_thumbnail(page_id), mimetype="image/svg+xml", headers=headers)

    @routes.post("/import_files")
    def import_files() -> Response:
        files = {upload.filename or "ink": upload.read() for upload in request.files.getlist("file")}
        return jsonify(actions.import_files(files, request.form.get("domain")))

    @routes.post("/<name>")
    def call_action(name: str) -> Response:
        handler = actions.handlers.get(name) or abort(HTTPStatus.NOT_FOUND)
        try:
            fields = JsonFields(request.get_json())
        except RecursionError:
            abort(HTTPStatus.BAD_REQUEST)
        reply = handler(fields)
        if isinstance(reply, bytes):
            return Response(reply, mimetype="application/octet-stream")
        return Response(json.dumps(reply), mimetype="application/json")  # jsonify would sort the keys

    return routes


def _send_static_file(name: str) -> Response:
    content_type = CONTENT_TYPES.get(Path(name).suffix) or abort(HTTPStatus.NOT_FOUND)
    response = send_from_directory(STATIC_DIRECTORY, name, mimetype=content_type)
    response.headers["Cache-Control"] = "no-store"
    return response


def _add_security_headers(response: Response) -> Response:
    other_ports = f"http://{request.environ.get('HTTP_HOST', '').partition(':')[0]}:*"
    ancestors = other_ports if request.endpoint == "get_recovery_file" else "'none'"
    policy = f"{CONTENT_POLICY}; frame-src {other_ports}; frame-ancestors {ancestors}"
    response.headers.update(SECURITY_HEADERS | {"Content-Security-Policy": policy})
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _report_inklogic_error(error: InklogicError) -> Response:
    status = HTTPStatus.INSUFFICIENT_STORAGE if isinstance(error, StorageError) else HTTPStatus.BAD_REQUEST
    return Response(shorten_paths(str(error)).encode(errors="replace"), status, mimetype="text/plain")


def _report_http_error(error: HTTPException) -> Response:
    messages: dict[int | None, str] = {
        HTTPStatus.FORBIDDEN: "open the whole address that 'inklogic pad' printed",
        HTTPStatus.INTERNAL_SERVER_ERROR: "inklogic failed; the terminal has the details",
    }
    return Response(messages.get(error.code, error.name), error.code, mimetype="text/plain")
