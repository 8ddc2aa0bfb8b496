"""The pad in Chromium and Firefox, with generated ink. Tests wait for states, never for a time."""

import json
import re
import socket
import xml.etree.ElementTree as ET
from itertools import combinations
from urllib.parse import urlsplit

import numpy as np
import pytest
import shapely

import inklogic
from tests.support import schematics
from tests.support.browsers import COMMANDS, find_browser, launch_browser
from tests.support.drawing import SketchBuilder, draw_flow_chart
from tests.support.pad_user import INIT_SCRIPT, PadUser, make_event, run_pad, simplify_stroke
from tests.support.requirements import skip_missing

FLOWCHART = "--domain", "flowchart"
CHART_LABELS = ["arrow", "process", "terminator"]
ACROSS_ARROW = [[(280, 260), (320, 260)], [(270, 331), (330, 331)]]
DROP_FILES = """(files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
    dispatchEvent(Object.assign(new Event("drop", { cancelable: true }), { dataTransfer }));
}"""


@pytest.fixture(scope="module", params=COMMANDS)
def open_tab(request):
    if not find_browser(request.param):
        skip_missing(request.param)
    with launch_browser(request.param, INIT_SCRIPT) as open_tab:
        yield open_tab


@pytest.fixture(scope="module")
def pad(tmp_path_factory):
    with run_pad(tmp_path_factory.mktemp("pad"), *FLOWCHART) as pad:
        yield pad


@pytest.fixture(scope="module")
def shared_user(open_tab, pad):
    return PadUser(open_tab(), pad.url)


@pytest.fixture
def user(shared_user):
    shared_user.reset()
    yield shared_user
    assert shared_user.evaluate("() => test.errors") == []


def draw_small_chart():
    """Return the strokes of a process, of a terminator, and of an arrow between them."""
    builder = SketchBuilder(seed=1)
    builder.process(300, 180)
    builder.terminator(300, 378)
    builder.arrow((300, 218), (300, 342))
    return builder.strokes[:2], builder.strokes[2:3], builder.strokes[3:]


@pytest.fixture
def chart_user(user):
    user.draw([stroke for strokes in draw_small_chart() for stroke in strokes])
    assert user.get_labels() == CHART_LABELS
    return user


def assert_strokes_stored(user, expected):
    stored = user.fetch_stored_strokes()
    assert len(stored) == len(expected)
    for pair in zip(stored, expected, strict=True):
        assert shapely.hausdorff_distance(*map(shapely.LineString, pair)) < 1


def test_each_device_draws_and_history_and_view_survive_a_reload(user):
    for strokes, device in zip(draw_small_chart(), ("mouse", "touch", "pen"), strict=True):
        for stroke in strokes:
            user.tab.drag(simplify_stroke(stroke), device)
    assert user.get_labels() == CHART_LABELS
    strokes = user.fetch_stored_strokes()
    user.press("e")
    user.draw(ACROSS_ARROW)
    assert user.get_labels() == ["process", "terminator"]
    user.press("+")
    user.press("n")
    transform = user.query_all("#world", "node.getAttribute('transform')")
    user.reload()
    assert user.query_all("#world", "node.getAttribute('transform')") == transform
    user.wait_for("#show-neat[aria-pressed=true]")
    user.click("#undo")
    user.press("Control", "z")
    assert_strokes_stored(user, strokes)
    user.click("#redo")
    assert len(user.fetch_stored_strokes()) == len(strokes) - 1


@pytest.mark.parametrize("tool", ["eraser", "pen"])
def test_space_drag_and_a_late_pinch_change_no_ink(user, tool):
    line = [(400, 250), (400, 350)]
    user.draw([line])
    user.click(f"button[data-tool={tool}]")
    user.tab.send_keys(("down", " "))
    user.tab.drag([(400, 300), (420, 300), (450, 300)])
    user.tab.send_keys(("up", " "))
    assert user.query_all("#world", "node.getAttribute('transform')") == ["translate(50 0) scale(1)"]
    user.send_events(make_event("down", (450, 300), "touch"), make_event("move", (455, 300), "touch"))
    user.evaluate("() => new Promise((resolve) => setTimeout(resolve, 350))")  # the first finger rests
    user.send_events(
        make_event("down", (555, 300), "touch", index=1),
        make_event("move", (655, 300), "touch", index=1),
        *(make_event("up", (0, 0), "touch", index) for index in (0, 1)),
    )
    user.wait_for("#fit", "200%")
    assert_strokes_stored(user, [line])
    assert len(user.query_all("#ink path")) == 1


def test_typed_text_survives_escape_and_an_outage_and_stays_text(chart_user, tmp_path):
    user, markup = chart_user, '<img src=x onerror="alert(1)"> & é'
    user.select_label("process")
    user.type_text("#text", "first")
    user.press("Escape")
    user.wait_for(".chip", "first")
    user.select_label("process")
    user.choose_option("#label", "data")
    user.wait_for(".chip[data-label=data]", "first")
    user.set_offline(True)
    user.type_text("#text", markup)
    user.press("Enter")
    user.wait_for(".chip", "onerror")
    user.reload()  # the new document is online again, and has the text only from IndexedDB
    user.press("n")
    assert user.wait_for("#neat text").startswith("<img") and user.query_all("#surface :is(img, image)") == []
    assert "<img" in "".join(ET.fromstring(user.download("svg")[1]).itertext())
    for name, content in (user.download("ink"), user.download("corrections")):
        (tmp_path / name).write_text(content, encoding="utf-8")
    symbols = inklogic.recognize(next(tmp_path.glob("*.inkml")), "flowchart").symbols
    assert (symbols[0].label, symbols[0].text, symbols[2].source) == ("data", markup, "s1")
    user.press("n")
    for _ in range(3):
        user.click("#undo")
    assert user.get_labels() == CHART_LABELS and "first" not in user.wait_for("#labels")
    assert user.query_all("#toast", "node.hidden") == [True]


def test_explanations_highlight_their_ink(chart_user):
    user = chart_user
    user.select_label("process")
    user.click("#why .remark")
    user.wait_for("#highlight path")
    highlighted = shapely.union_all(user.get_boxes("#highlight path"))
    assert shapely.box(200, 130, 400, 230).contains(highlighted)
    user.choose_option("#rival", "decision")
    user.wait_for("#why-not .remark", "decision")
    assert str(inklogic.bundled_domains()["flowchart"].parent) not in user.wait_for("#reasons")


def test_erasing_shows_in_neat_view_offline_and_a_full_store_is_reported(chart_user):
    user = chart_user
    user.press("n")
    user.wait_for("#neat path.link")
    user.set_offline(True)
    user.press("e")
    user.draw(ACROSS_ARROW[:1])
    assert user.query_all("#neat path.link") == [] and len(user.query_all("#ink path")) == 1
    user.wait_for_status("error", "waits in this browser")
    user.evaluate(
        """() => {
            test.put = IDBObjectStore.prototype.put;
            IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };
        }"""
    )
    user.draw(ACROSS_ARROW[1:])
    user.wait_for_status("error", "keep this tab open")
    user.evaluate("() => { IDBObjectStore.prototype.put = test.put; }")
    user.set_offline(False)
    assert len(user.fetch_stored_strokes()) == 3


def test_pages_keep_their_domain_name_and_order_and_deletion_is_undone(chart_user):
    user = chart_user
    for name, domain in (("Chart", None), ("Gates", "logic")):
        user.click("#pages-button")
        user.type_text("#page-name", name)
        user.press("Enter")
        if domain:
            user.press("Escape")
            user.choose_option("#domain", domain)
        else:
            user.click("#new-page")
    user.wait_for_status()
    user.click("#pages-button")
    user.click("#page-list button", "Chart")
    user.wait_for(".chip[data-label=process]")
    assert user.query_all("#domain", "node.value") == ["flowchart"]
    user.draw([[(600, 200), (700, 200)]])
    user.click("#pages-button")
    user.wait_for("#page-list button", "6 strokes")
    assert [text[:5] for text in user.query_all("#page-list button")[:2]] == ["Gates", "Chart"]
    user.wait_until("document.querySelectorAll('#page-list img')[1].naturalWidth")
    user.click("#delete-page")
    assert user.get_labels() == []
    user.click("#toast-undo")
    user.wait_for(".chip[data-label=process]")


def test_moving_a_node_moves_its_link_and_keeps_its_correction(chart_user):
    user = chart_user
    strokes = user.fetch_stored_strokes()
    user.select_label("terminator")
    user.type_text("#text", "end")
    user.press("Enter")
    user.click("button[data-tool=select]")
    for start, end in (((300, 378), (380, 470)), ((380, 470), (620, 190))):
        user.wait_for_status()
        user.draw([[start, end]])
        source, target, arrow = json.loads(user.download("json")[1])["symbols"]
        assert (target["label"], target["text"]) == ("terminator", "end")
        assert (arrow["label"], arrow["source"], arrow["target"]) == ("arrow", source["id"], target["id"])
    assert np.allclose(user.fetch_stored_strokes()[2], np.add(strokes[2], (320, -188)))
    user.click("#undo")
    user.click("#undo")
    assert_strokes_stored(user, strokes)
    user.wait_for(".chip", "end")


def test_transcription_is_shown_and_corrected_and_link_ends_are_swapped(chart_user):
    user, builder = chart_user, SketchBuilder()
    builder.text("START", 300, 180)
    user.draw(builder.strokes)
    user.wait_for(".chip", "START")
    user.draw([user.get_boxes(".chip.writing")[0].centroid.coords], "touch")
    assert len(user.fetch_stored_strokes()) == 6 + len(builder.strokes)  # a dot, not a selection
    user.click("#undo")
    user.select_label("text")
    assert user.query_all("#text", "node.value") == ["START"]
    user.type_text("#text", "Begin")
    user.press("Escape")
    user.select_label("arrow")
    user.click("#swap")
    user.wait_for("#subtitle", "corrected")
    mermaid = user.download("mermaid")[1]
    assert "s2 --> s1" in mermaid and "Begin" in mermaid and "START" not in mermaid


def test_nets_are_joined_and_split_and_missing_values_are_faults(user):
    user.choose_option("#domain", "circuit")
    user.wait_until("document.querySelector('[data-format=spice]')")  # the tab has the new domain's labels
    user.draw(schematics.circuit(y=60).strokes)
    user.wait_for_status()
    user.click("#faults-button")
    user.click("#faults button", "value")
    nets = json.loads(user.download("json")[1])["nets"]
    net_count = len(nets)
    first, second = (f"{net['terminals'][0]['symbol']}.{net['terminals'][0]['port']}" for net in nets[1:3])
    user.click(".chip", f"{first.partition('.')[0]} ")
    for action, expected_count in (("Join", net_count - 1), ("Split", net_count)):
        user.choose_option("#first-endpoint", first)
        user.choose_option("#second-endpoint", second)
        user.click("#net-submit", action)
        user.wait_until("!test.find('#second-endpoint').value")
        assert len(json.loads(user.download("json")[1])["nets"]) == expected_count


def test_lasso_takes_part_of_a_stroke(user):
    user.draw([np.linspace((200, 300), (600, 300), 41)])
    user.press("s")
    user.draw([[(345, 260), (455, 260), (455, 340), (345, 340)]])
    user.press("Delete")
    assert_strokes_stored(user, [[(200, 300), (340, 300)], [(460, 300), (600, 300)]])


def test_save_lists_problems_and_copies_to_the_clipboard(chart_user):
    user = chart_user
    user.select_label("terminator")
    user.type_text("#text", "gone")
    user.press("Enter")
    user.wait_for_status()
    user.click("#erase")
    user.wait_for("#toast", "gone")  # the correction no longer applies
    user.click("#save-button")
    user.click("#problems .fault", "s2")
    user.wait_for("#title", "arrow")
    user.click("#save-button")
    user.click("#problems button", "Discard")
    user.wait_for("#faults-button", "1 fault")
    user.click("#save-button")
    user.click("[data-copy=mermaid]")
    user.wait_for("#toast", "Copied")
    assert user.evaluate("() => navigator.clipboard.readText()").startswith("flowchart")


def test_dropped_file_opens_with_readable_labels_at_every_zoom_and_size(user):
    user.evaluate(DROP_FILES, [["broken.inkml", "<ink"]])
    assert user.wait_for("#toast.error").startswith("broken.inkml: ")
    user.evaluate(DROP_FILES, [["loop.inkml", draw_flow_chart().inkml()]])
    user.wait_for_status("ready", "12 symbols")
    for _ in range(3):  # 72%, 37% and 19%
        user.wait_until(
            "test.find('#labels').dataset.zoom === test.find('#surface').style.getPropertyValue('--zoom')"
        )
        chips, nodes = user.get_boxes(".chip"), user.get_boxes("#ink path[class^=hue]")
        assert len(chips) >= 12 and not any(one.intersects(other) for one, other in combinations(chips, 2))
        assert (
            not shapely.union_all(nodes)
            .buffer(-4)
            .intersects(shapely.union_all(user.get_boxes(".chip.link")))
        )
        for _ in range(3):
            user.press("-")
    for width, height in ((320, 568), (360, 740), (568, 320), (844, 390)):
        user.tab.set_size(width, height)
        user.press("f")
        screen, bars = shapely.box(0, 0, width, height), user.get_boxes(".bar")
        areas = [*bars, shapely.union_all(user.get_boxes("#ink path"))]
        assert not any(one.intersects(other) for one, other in combinations(areas, 2))
        user.click("#save-button")
        targets = user.get_boxes(":is(.bar, #save) :is(button, select)")
        assert all(map(screen.contains, [*areas, *user.get_boxes("#save, .bar > *")]))
        assert (
            min(min(right - left, bottom - top) for left, top, right, bottom in shapely.bounds(targets))
            > 43.9
        )
        user.press("Escape")


def test_label_colors_have_a_contrast_of_at_least_4_5(user):
    pairs = user.evaluate(
        """() => ["light", "dark"].flatMap((colorScheme) =>
            ["link", "writing", "other", ...[0, 1, 2, 3, 4, 5, 6].map((hue) => `hue-${hue}`)].map((name) => {
                const chip = test.find("#surface").appendChild(document.createElement("button"));
                chip.className = `chip ${name}`;
                chip.style.colorScheme = colorScheme;
                const { color, backgroundColor } = getComputedStyle(chip);
                chip.remove();
                return [color, backgroundColor];
            }))"""
    )

    def compute_luminance(color):
        channels = np.array(re.findall(r"[\d.]+", color), dtype=float) / (
            255 if color.startswith("rgb") else 1
        )
        linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
        return linear @ [0.2126, 0.7152, 0.0722]

    luminances = np.sort([list(map(compute_luminance, pair)) for pair in pairs]) + 0.05
    assert (luminances[:, 1] / luminances[:, 0]).min() >= 4.5


def test_pen_eraser_end_erases_and_a_resting_palm_does_nothing(user):
    kept, erased = [(300, 200), (400, 200)], [(300, 300), (400, 300)]
    user.reload()  # the tab has seen no pen yet, so the palm starts as a stroke
    user.send_events(make_event("down", (600, 500), "touch"), make_event("move", (640, 520), "touch"))
    user.send_events(
        make_event("down", kept[0], "pen"),
        make_event("down", (650, 450), "touch", index=1),
        *(make_event("move", (700, 550), "touch", index) for index in (0, 1)),
        make_event("move", kept[1], "pen"),
        *(make_event("up", (700, 550), "touch", index) for index in (0, 1)),
        make_event("up", kept[1], "pen"),
    )
    user.draw([erased], "pen")
    user.draw([[(350, 280), (350, 320)]], "pen", button=5, buttons=32)
    assert_strokes_stored(user, [kept])
    assert user.query_all("#world", "node.getAttribute('transform')") == ["translate(0 0) scale(1)"]


def test_two_tabs_share_a_page(open_tab, user):
    process, terminator, _ = draw_small_chart()
    user.draw(process)
    user.wait_for_status()
    other = PadUser(open_tab(), user.evaluate("() => location.href"))
    other.draw(terminator)
    other.wait_for_status()
    other.tab.close()
    user.wait_for(".chip[data-label=terminator]")


def test_no_work_is_lost_to_a_kill_whatever_port_comes_next(open_tab, tmp_path):
    builder = SketchBuilder(seed=1)
    builder.polygon("", [(160, 150), (240, 150), (160, 260), (240, 260)])
    long_strokes = [np.linspace((500, y), (1000, y + 3), 100) for y in range(150, 550, 5)]
    with run_pad(tmp_path, *FLOWCHART) as pad:
        user = PadUser(open_tab(), pad.url)
        user.draw(builder.strokes)
        user.press("s")
        user.draw([[(120, 110), (280, 110), (280, 300), (120, 300)]])
        user.click("#teach-button")
        user.type_text("#teach-name", "<b>collate")
        user.click("#teach-submit")
        user.wait_for(".chip", "<b>collate")
        user.press("p")
        with socket.create_server(("127.0.0.1", 0)) as extra:
            port = extra.getsockname()[1]
    user.draw(long_strokes)
    user.press("e")
    user.draw([[(750, 140), (750, 520)]])
    user.wait_for_status("error", "waits in this browser")
    user.tab.close()

    with run_pad(tmp_path, *FLOWCHART, "--port", port) as next_pad:
        assert urlsplit(next_pad.url).port != urlsplit(pad.url).port
        user = PadUser(open_tab(), next_pad.url)
        assert_strokes_stored(user, [*builder.strokes, *long_strokes[-4:]])
        assert "<b>collate" in user.get_labels() and user.evaluate("() => test.errors") == []
        assert f".{urlsplit(pad.url).port}=" not in user.evaluate("() => document.cookie")
        user.tab.close()
