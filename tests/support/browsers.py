"""One small interface to the system's Chromium and Firefox, headless.

Playwright drives Chromium. It needs WebDriver BiDi commands that Firefox ESR lacks, so Firefox
gets its own client.
"""

import base64
import json
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

lazy from playwright.sync_api import sync_playwright
lazy from websockets.sync.client import connect

TIMEOUT_SECONDS = 120
COMMANDS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}
CHROMIUM_OPTIONS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,  # the tests use loopback addresses only
    "network.proxy.type": 0,
    "dom.events.testing.asyncClipboard": True,
    "dom.ipc.processPrelaunch.enabled": False,
    "layout.frame_rate": 20,  # software rendering is most of the CPU time
}
WEBDRIVER_KEYS = {
    "Enter": "\ue006",
    "Escape": "\ue00c",
    "Control": "\ue009",
    "Shift": "\ue008",
    "Delete": "\ue017",
}


def find_browser(name):
    return next(filter(None, map(shutil.which, COMMANDS[name])), None)


@contextmanager
def launch_browser(name, init_script):
    """Yield a function that opens a tab. Every document first calls the JavaScript function `init_script`."""
    with (_launch_chromium if name == "chromium" else _launch_firefox)(init_script) as open_tab:
        yield open_tab


@contextmanager
def _launch_chromium(init_script):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser("chromium"), args=CHROMIUM_OPTIONS)
        context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
        context.set_default_timeout(1000 * TIMEOUT_SECONDS)
        context.add_init_script(f"({init_script})()")
        yield lambda: ChromiumTab(context)


@contextmanager
def _launch_firefox(init_script):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        lines = (
            f"user_pref({json.dumps(name)}, {json.dumps(value)});"
            for name, value in FIREFOX_PREFERENCES.items()
        )
        Path(profile, "user.js").write_text("\n".join(lines))
        command = [
            find_browser("firefox"),
            "--headless",
            "--profile",
            profile,
            "--remote-debugging-port",
            "0",
        ]
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as firefox:
            try:
                url = next(line.split()[-1] for line in firefox.stderr if "BiDi listening on" in line)
                firefox.stderr.close()
                with connect(f"{url}/session", proxy=None, max_size=None, ping_interval=None) as socket:
                    send_command = _create_bidi_sender(socket)
                    capabilities = {"alwaysMatch": {"unhandledPromptBehavior": {"default": "accept"}}}
                    send_command("session.new", capabilities=capabilities)
                    send_command("script.addPreloadScript", functionDeclaration=init_script)
                    yield lambda: FirefoxTab(send_command)
            finally:
                firefox.terminate()


def _create_bidi_sender(socket):
    command_ids = count()

    def send_command(method, **parameters):
        socket.send(json.dumps({"id": next(command_ids), "method": method, "params": parameters}))
        reply = json.loads(socket.recv(TIMEOUT_SECONDS))  # no events are subscribed to
        assert reply["type"] == "success", reply
        return reply["result"]

    return send_command


class ChromiumTab:
    def __init__(self, context):
        self._page = context.new_page()
        self._page.on("dialog", lambda dialog: dialog.accept())
        self._devtools = context.new_cdp_session(self._page)
        self.navigate, self.reload, self.close = self._page.goto, self._page.reload, self._page.close
        self.evaluate, self.take_screenshot = self._page.evaluate, self._page.screenshot

    def set_size(self, width, height):
        self._page.set_viewport_size({"width": width, "height": height})

    def send_keys(self, *transitions):
        """Each transition is ("down" or "up", key)."""
        for direction, key in transitions:
            getattr(self._page.keyboard, direction)(key)

    def drag(self, points, device="mouse"):
        """Press, move and release a pointer, as input that the page takes for real."""
        phases = ["Start", *["Move"] * (len(points) - 1), "End"]
        for phase, (x, y) in zip(phases, [*points, points[-1]], strict=True):
            if device == "touch":
                touch_points = [] if phase == "End" else [{"x": x, "y": y}]
                self._devtools.send(
                    "Input.dispatchTouchEvent", {"type": f"touch{phase}", "touchPoints": touch_points}
                )
            else:
                kind = {"Start": "mousePressed", "Move": "mouseMoved", "End": "mouseReleased"}[phase]
                event = {"type": kind, "x": x, "y": y, "button": "left", "buttons": int(phase != "End")}
                self._devtools.send(
                    "Input.dispatchMouseEvent", event | {"pointerType": device, "clickCount": 1}
                )


class FirefoxTab:
    def __init__(self, send_command):
        self._send_command = send_command
        self._context = send_command("browsingContext.create", type="tab")["context"]

    def _call(self, method, **parameters):
        return self._send_command(method, context=self._context, **parameters)

    def navigate(self, url):
        self._call("browsingContext.navigate", url=url, wait="complete")

    def reload(self):
        self._call("browsingContext.reload", wait="complete")

    def close(self):
        self._call("browsingContext.close", promptUnload=True)

    def evaluate(self, function, argument=None):
        call = f"({function})({json.dumps(argument)})"
        reply = self._send_command(
            "script.callFunction",
            functionDeclaration=f"async () => JSON.stringify(await {call} ?? null)",
            target={"context": self._context},
            awaitPromise=True,
        )
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"]["value"])

    def take_screenshot(self):
        return base64.b64decode(self._call("browsingContext.captureScreenshot")["data"])

    def set_size(self, width, height):
        self._call("browsingContext.setViewport", viewport={"width": width, "height": height})

    def send_keys(self, *transitions):
        actions = [
            {"type": f"key{direction.title()}", "value": WEBDRIVER_KEYS.get(key, key)}
            for direction, key in transitions
        ]
        self._call("input.performActions", actions=[{"type": "key", "id": "keyboard", "actions": actions}])

    def drag(self, points, device="mouse"):
        """Firefox's BiDi implements no pen, so a mouse stands in for one."""
        device = "mouse" if device == "pen" else device
        first, *moves = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in points)
        actions = [first, {"type": "pointerDown", "button": 0}, *moves, {"type": "pointerUp", "button": 0}]
        source = {"type": "pointer", "id": device, "parameters": {"pointerType": device}, "actions": actions}
        self._call("input.performActions", actions=[source])
