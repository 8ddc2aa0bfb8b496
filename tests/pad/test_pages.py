"""Stored pages, through the pad's actions: saving, domains, migration, teaching and importing."""

import json
import shutil
import sqlite3
import stat
import sys
from contextlib import closing
from itertools import count
from pathlib import Path

import numpy as np
import pytest

import inklogic
from inklogic import InklogicError, domains
from inklogic.apps.pad.actions import PadActions
from inklogic.apps.pad.messages import JsonFields
from inklogic.apps.session.store import FILE_NAME, PageStore
from tests.support.drawing import SketchBuilder

LINE = [[0, 0, 0], [40, 0, 9]]
RELEASED_DATABASE = Path(__file__).parents[1] / "stored" / "pad_1.sqlite3"
SEQUENCE = count(1)


class PadClient:
    def __init__(self, store, domain, directory):
        self.actions = PadActions(store, domain, directory)

    def call(self, action, page=1, **fields):
        return self.actions.handlers[action](JsonFields(json.loads(json.dumps({"page": page, **fields}))))

    def save(self, page=1, **change):
        changes = [{"sequence": next(SEQUENCE), "page": page, **change}]
        return self.call("save_changes", tab=1, changes=changes)["refusals"]

    def draw(self, strokes, page=1, domain="flowchart"):
        added = [
            {"id": 10 * index, "points": np.asarray(stroke).tolist()}
            for index, stroke in enumerate(strokes, 1)
        ]
        assert self.save(page, add=added, currentDomain=domain) == []

    def recognize(self, page=1):
        return self.call("recognize_page", page, isFinal=True)

    def list_symbols(self, page=1):
        return [(symbol["label"], symbol["text"]) for symbol in self.recognize(page)["symbols"]]


@pytest.fixture
def start_pad(tmp_path):
    """Return a function that starts a pad, or starts it again, on one database."""
    stores = []

    def start(domain="flowchart", directory=tmp_path):
        stores.append(PageStore(tmp_path / "data"))
        return PadClient(stores[-1], domain, directory)

    yield start
    for store in stores:
        store.close()


def draw_box():
    drawing = SketchBuilder()
    drawing.process(200, 100)
    return drawing


def test_a_change_that_is_sent_twice_is_applied_once(start_pad):
    pad, addition = start_pad(), {"sequence": 1, "page": 1, "add": [{"id": 1, "points": LINE}]}
    for change in (addition, {"sequence": 2, "page": 1, "erase": [1]}, addition):
        pad.call("save_changes", tab=2, changes=[change])
    assert pad.call("open_page")["elements"] == []


def test_a_refused_change_is_rolled_back_and_blocks_no_other(start_pad):
    pad = start_pad()
    changes = [
        {"add": [{"id": 1, "points": [[0, 1e300, 0]]}]},
        {"add": [{"id": 2, "points": LINE}], "undo": 77},
        {"domain": "."},
        {"add": [{"id": 3, "points": LINE}]},
    ]
    numbered = [change | {"sequence": sequence, "page": 1} for sequence, change in enumerate(changes, 1)]
    refusals = pad.call("save_changes", tab=2, changes=numbered)["refusals"]
    assert len(refusals) == 3 and "beyond" in refusals[0] and "no domain" in refusals[2]
    assert pad.call("open_page")["elements"] == [{"id": 3, "version": 0, "points": LINE}]


def test_ink_is_exported_when_recognition_fails(start_pad, write_domain):
    directory = write_domain("version 1\nshape bar:\n    line a\n", ":- fragment(_,_,_,_).")
    pad = start_pad(str(directory))
    pad.draw([LINE], domain=str(directory))
    with pytest.raises(InklogicError, match="allow no"):
        pad.recognize()
    assert b"0 0 0,40 0 9" in pad.call("export_page", format="ink")


def test_taught_domain_stays_with_its_page_across_restarts(start_pad, tmp_path):
    bundled, drawing = domains.DIRECTORY / "flowchart", SketchBuilder()
    drawing.polygon("wedge", [(0, 0), (90, 0), (40, 80)])
    bundled_files, ink = set(bundled.rglob("*")), [[10, 0, len(drawing.strokes[0]) - 1]]
    (tmp_path / "my-flowchart").mkdir()
    pad = start_pad(str(bundled))
    pad.draw(drawing.strokes)
    with pytest.raises(InklogicError, match="name"):
        pad.call("teach_shape", ink=ink, label='a"b')
    assert {path.name for path in tmp_path.iterdir()} == {"data", "my-flowchart"}
    pad.call("teach_shape", ink=ink, label="wedge")
    assert set(bundled.rglob("*")) == bundled_files and not any((tmp_path / "my-flowchart").iterdir())
    pad.save(typedText={"ink": ink, "field": "text", "text": "thin end"}, version=5)
    pad.draw([LINE], page=2, domain="logic")

    pad = start_pad(None, tmp_path / "data")
    assert pad.call("open_page", None)["domain"] == "logic"
    assert pad.call("open_page")["domain"] == str(tmp_path / "my-flowchart-2")
    assert pad.list_symbols() == [("wedge", "thin end")]
    assert start_pad("flowchart").call("open_page", None)["id"] == 1

    shutil.rmtree(tmp_path / "my-flowchart-2")
    with pytest.raises(InklogicError, match="my-flowchart-2"):
        pad.recognize()
    assert ["flowchart", "flowchart"] in pad.call("poll_page")["domain"]["choices"]


def test_database_of_the_previous_release_opens_whole(start_pad, tmp_path):
    (tmp_path / "data").mkdir()
    path = shutil.copyfile(RELEASED_DATABASE, tmp_path / "data" / FILE_NAME)
    queries = [
        f"SELECT {columns}"
        for columns in (
            "page, id, points FROM strokes",
            "id, page, content FROM corrections",
            "* FROM tabs",
            "* FROM settings ORDER BY name",
        )
    ]
    with closing(sqlite3.connect(path)) as connection:
        released_rows = [connection.execute(query).fetchall() for query in queries]
        pad = start_pad()
        assert [connection.execute(query).fetchall() for query in queries] == released_rows
    gate, chart = pad.call("list_pages")["pages"]
    assert (gate["strokeCount"], chart["strokeCount"]) == (2, 5)
    assert pad.list_symbols(chart["id"]) == [("data", "größe ≤ 3"), ("terminator", None), ("arrow", None)]
    assert pad.call("open_page", gate["id"])["domain"] == "logic"
    assert pad.list_symbols(gate["id"]) == [("nand", None)]


def test_database_is_private_and_a_newer_format_is_refused(tmp_path):
    PageStore(tmp_path).close()
    assert sys.platform == "win32" or stat.S_IMODE((tmp_path / FILE_NAME).stat().st_mode) == 0o600
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection:
        connection.execute("PRAGMA user_version = 3")
    with pytest.raises(InklogicError, match="format version 3"):
        PageStore(tmp_path)


def test_trash_keeps_a_page_until_it_is_emptied(start_pad):
    pad = start_pad()
    for page in (1, 2, 3):
        pad.draw([LINE], page)
        pad.save(page, isDeleted=page != 1)
    pad.save(2, isDeleted=False)
    assert len(start_pad().call("open_page", 3)["elements"]) == 1
    pad.call("empty_trash")
    assert [page["id"] for page in pad.call("list_pages")["pages"]] == [2, 1]


def test_undo_does_not_discard_a_later_correction(start_pad):
    pad = start_pad()
    pad.draw(draw_box().strokes)
    version = pad.call("correct_symbols", symbols=[[[10, 2, 2]]], label="data")["version"]
    pad.save(typedText={"ink": pad.recognize()["symbols"][0]["ink"], "field": "text", "text": "x"}, version=7)
    assert "another tab" in pad.save(undo=version)[0] and pad.list_symbols() == [("data", "x")]
    assert pad.save(undo=7) == pad.save(undo=version) == [] and pad.list_symbols() == [("process", None)]
    assert pad.save(redo=version) == [] and pad.list_symbols() == [("data", None)]


@pytest.mark.parametrize("scale", [1, 0.01, 300])
def test_import_keeps_corrections_and_their_domain_at_any_scale(start_pad, tmp_path, scale):
    drawing = draw_box()
    drawing.strokes = [stroke * scale for stroke in drawing.strokes]
    inklogic.correct(drawing.save(tmp_path / "box.inkml"), "flowchart", "s1", label="data", text="in")
    files = {path.name: path.read_bytes() for path in tmp_path.glob("box.*")} | {"bad.inkml": b"<ink"}
    pad = start_pad()
    reply = pad.actions.import_files(files, "logic")
    page = pad.call("open_page", *reply["pages"])
    assert (page["name"], page["domain"]) == ("box", "flowchart") and reply["notices"][0].startswith(
        "bad.inkml: "
    )
    assert pad.list_symbols(page["id"]) == [("data", "in")]
    assert 50 < np.ptp(np.concatenate([element["points"] for element in page["elements"]])[:, 0]) < 400


def test_import_keeps_typed_text_and_an_apps_own_shapes(start_pad, tmp_path):
    builder = draw_box()
    builder.terminator(200, 300)
    builder.arrow((200, 138), (200, 264))
    diagram = inklogic.correct_diagram(inklogic.recognize(builder.strokes, "flowchart"), "s1", text="load")
    (path := tmp_path / "chart.excalidraw").write_bytes(inklogic.export(diagram, "excalidraw"))
    pad = start_pad()
    (page_id,) = pad.actions.import_files({path.name: path.read_bytes()}, "flowchart")["pages"]
    exported = json.loads(pad.call("export_page", page_id, format="json"))
    assert exported["symbols"] == inklogic.recognize(path, "flowchart").to_dict()["symbols"]
    assert exported["symbols"][0]["text"] == "load"


def test_discarding_a_partly_applied_correction_keeps_its_text(start_pad):
    pad, builder = start_pad(), draw_box()
    builder.terminator(200, 300)
    builder.arrow((200, 138), (200, 264))
    pad.draw(builder.strokes)
    _, node, arrow = pad.recognize()["symbols"]
    pad.save(typedText={"ink": arrow["ink"], "field": "text", "text": "next"}, version=7)
    pad.call("correct_symbols", symbols=[arrow["ink"]], target=node["ink"])
    pad.save(erase=[node["ink"][0][0]])
    result = pad.recognize()
    pad.call("discard_correction", number=result["unapplied"][0]["number"], revision=result["revision"])
    assert pad.recognize()["unapplied"] == [] and pad.list_symbols()[1] == ("arrow", "next")
