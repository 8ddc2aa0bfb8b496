"""Runs `inklogic pad`, and operates it in a browser tab as a user would."""

import os
import subprocess
import sys
from contextlib import contextmanager

import shapely

DESKTOP_SIZE = 1100, 720
POINTER_IDS = {"mouse": 5, "pen": 9, "touch": 20}
# Collects errors and downloads, and lets a test make every request fail as if the server had stopped.
INIT_SCRIPT = """() => {
    const test = (window.test = { errors: [], download: null, isOffline: false });
    for (const type of ["error", "unhandledrejection", "securitypolicyviolation"]) {
        addEventListener(type, (event) => test.errors.push(`${event.message ?? event.reason ?? type}`));
    }
    const [realFetch, createUrl, blobs] = [fetch, URL.createObjectURL, {}];
    window.fetch = (...request) => (test.isOffline ? Promise.reject(new TypeError()) : realFetch(...request));
    URL.createObjectURL = (blob) => { const url = createUrl(blob); blobs[url] = blob; return url; };
    HTMLAnchorElement.prototype.click = async function () {
        test.download = [this.download, await blobs[this.href].text()];
    };
    test.waitUntil = async (condition) => {
        for (const deadline = Date.now() + 60000; Date.now() < deadline; ) {
            const value = await condition();
            if (value) return value;
            await new Promise((resolve) => setTimeout(resolve, 40));
        }
        throw new Error(`timed out: ${condition}; ${document.body.innerText}; ${test.errors}`);
    };
    test.find = (selector, text = "") => [...document.querySelectorAll(selector)].find(
        (node) => node.checkVisibility() && !node.disabled && node.textContent.includes(text));
}"""


@contextmanager
def run_pad(directory, *options):
    """Yield the server's process, with its `url`. `directory` is its working directory and its home."""
    command = [sys.executable, "-m", "inklogic", "pad", "--no-browser", *map(str, options)]
    home_directories = dict.fromkeys(
        ("HOME", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), str(directory)
    )
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, cwd=directory, env=os.environ | home_directories, stdout=pipe, stderr=pipe, text=True
    ) as pad:
        try:
            pad.url = pad.stdout.readline().strip()
            assert pad.url, pad.stderr.read()
            yield pad
        finally:
            pad.kill()


class PadUser:
    def __init__(self, tab, url):
        self.tab, self.evaluate = tab, tab.evaluate
        tab.set_size(*DESKTOP_SIZE)
        tab.navigate(url)
        self.wait_for_status()

    def wait_until(self, expression):
        """Return the value of a JavaScript expression once it is truthy."""
        return self.evaluate(f"() => test.waitUntil(async () => {expression})")

    def wait_for(self, selector, text=""):
        """Return the text of the first visible match that contains `text`, once there is one."""
        return self.evaluate(
            "async (query) => (await test.waitUntil(() => test.find(...query))).textContent", [selector, text]
        )

    def wait_for_status(self, status="ready", text=""):
        self.wait_for(f"#status[data-state={status}]", text)

    def query_all(self, selector, expression="node.textContent"):
        return self.evaluate(
            f"(selector) => [...document.querySelectorAll(selector)].map((node) => {expression})", selector
        )

    def get_boxes(self, selector):
        """Return the screen box of each visible match."""
        sides = "['left', 'top', 'right', 'bottom'].map((side) => node.getBoundingClientRect()[side])"
        return [
            shapely.box(*box) for box in self.query_all(selector, f"node.checkVisibility() && {sides}") if box
        ]

    def click(self, selector, text=""):
        """Click with the real mouse, once the target is still and nothing covers it."""
        script = """async (query) => test.waitUntil(() => {
            const node = test.find(...query);
            if (!node) return null;
            node.scrollIntoView({ block: "nearest" });
            const { x, y, width, height } = node.getBoundingClientRect();
            const center = [x + width / 2, y + height / 2];
            const isStill = `${center}` === `${test.lastCenter}`;
            test.lastCenter = center;
            return isStill && node.contains(document.elementFromPoint(...center)) && center;
        })"""
        self.tab.drag([self.evaluate(script, [selector, text])])

    def press(self, *keys):
        """Press keys together."""
        self.tab.send_keys(*(("down", key) for key in keys), *(("up", key) for key in reversed(keys)))

    def type_text(self, selector, text):
        """Replace a field's text, and leave the focus in it."""
        self.wait_for(selector)
        self.evaluate(
            """([selector, text]) => {
                test.find(selector).focus();
                test.find(selector).select();
                document.execCommand("insertText", false, text);
            }""",
            [selector, text],
        )

    def choose_option(self, selector, value):
        self.wait_for(selector)
        self.evaluate(
            """([selector, value]) =>
                Object.assign(test.find(selector), { value }).dispatchEvent(new Event("change"))""",
            [selector, value],
        )

    def send_events(self, *events):
        """Dispatch events from `make_event` inside the page, which is much faster than real input."""
        self.evaluate(
            """(events) => events.forEach(([type, fields]) =>
                test.find("#surface").dispatchEvent(new PointerEvent(type, { bubbles: true, ...fields })))""",
            list(events),
        )

    def draw(self, strokes, device="mouse", **fields):
        events = []
        for stroke in strokes:
            phases = [("down", stroke[0]), *(("move", point) for point in stroke), ("up", stroke[-1])]
            events += [make_event(phase, point, device, **fields) for phase, point in phases]
        self.send_events(*events)

    def set_offline(self, is_offline):
        self.evaluate("(isOffline) => (test.isOffline = isOffline)", is_offline)
        self.wait_for_status("error" if is_offline else "ready")

    def reload(self):
        self.tab.reload()
        self.wait_for_status()

    def reset(self):
        """Go to a new flow chart page, with the pen tool."""
        self.tab.set_size(*DESKTOP_SIZE)
        self.evaluate(
            """() => {
                Object.assign(test, { errors: [], isOffline: false });
                document.querySelector(":popover-open")?.hidePopover();
                document.querySelectorAll("#new-page, button[data-tool=pen]").forEach((node) => node.click());
                document.getElementById("toast").hidden = true;
            }"""
        )
        if self.query_all("#domain", "node.value") != ["flowchart"]:
            self.choose_option("#domain", "flowchart")
        self.wait_for_status()

    def select_label(self, label):
        self.wait_for_status()
        self.click(f".chip[data-label={label}]")

    def get_labels(self):
        self.wait_for_status()
        return sorted(self.query_all(".chip", "node.dataset.label"))

    def download(self, format_name):
        """Return the name and the text of the file that the Save menu gives."""
        self.evaluate("() => (test.download = null)")
        self.click("#save-button")
        self.wait_until("!test.find('#check-status', 'Checking')")
        self.click(f"[data-format={format_name}]")
        return self.wait_until("test.download")

    def fetch_stored_strokes(self):
        """Return the (x, y) points of each stroke that the server has for the open page."""
        self.wait_for_status()
        return self.evaluate(
            """async () => {
                const body = JSON.stringify({ page: Number(location.hash.slice(1)) });
                const options = { method: "POST", headers: { "Content-Type": "application/json" }, body };
                const { elements } = await (await fetch("open_page", options)).json();
                return elements.map(({ points }) => points.map((point) => point.slice(0, 2)));
            }"""
        )


def make_event(phase, point, device, index=0, **fields):
    """Return a pointer event. `phase` is down, move, up or cancel, and `index` distinguishes fingers."""
    position = {"clientX": round(point[0]), "clientY": round(point[1])}
    return f"pointer{phase}", position | {
        "pointerType": device,
        "pointerId": POINTER_IDS[device] + index,
    } | fields


def simplify_stroke(stroke, max_points=14):
    line, tolerance = shapely.LineString(stroke), 0.5
    while len(line.simplify(tolerance).coords) > max_points:
        tolerance *= 1.3
    return list(line.simplify(tolerance).coords)
