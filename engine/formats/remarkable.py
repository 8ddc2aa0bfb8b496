"""reMarkable pages (.rm) in version 6 of their format, and notebooks of them (.rmdoc).

The vertical position of typed text, and of ink anchored to it, is an estimate.
"""

import json
import logging
import struct
from functools import partial
from importlib.util import find_spec
from io import BytesIO
from statistics import median
from typing import Any

import numpy as np
lazy import rmscene
lazy from rmscene import CrdtId
lazy from rmscene.scene_tree import SceneTree
lazy from rmscene.text import TextDocument

from inklogic.core.arrays import Floats
from inklogic.core.errors import InkError
from inklogic.core.limits import MAX_NESTING_DEPTH, check_ink_size, check_limit
from inklogic.core.sketch import Pen
from inklogic.formats.compression import ZipArchive
from inklogic.formats.raw_page import (
    DELETED,
    ERASER,
    HIDDEN,
    HIGHLIGHTER,
    PageReaders,
    RawPage,
    estimate_text_size,
)

MAX_BLOCKS = 100_000
MAX_CHARACTERS = 100_000
_HEADER = b"reMarkable .lines file, version=6".ljust(43)
_BLOCK = struct.Struct("<IxxBB")  # length, version, kind
_LINE_BLOCK, _LINE_OVERHEAD = 5, 50
_COLORS = {
    "BLACK": "#000000",
    "GRAY": "#909090",
    "GRAY_OVERLAP": "#7d7d7d",
    "WHITE": "#ffffff",
    "YELLOW": "#fbf719",
    "YELLOW_2": "#f7e851",
    "GREEN": "#00ff00",
    "GREEN_2": "#a1d87d",
    "PINK": "#ffc0cb",
    "BLUE": "#4e69c9",
    "RED": "#b33e39",
    "CYAN": "#8bd0e5",
    "MAGENTA": "#b782cd",
}
_KINDS = {"HIGHLIGHTER": HIGHLIGHTER, "SHADER": HIGHLIGHTER, "ERASER": ERASER}
# The file does not lay out its typed text. These are the figures that the converter rmc measured.
_TEXT_TOP, _FONT_SIZE, _LINE_HEIGHT = -88, 32, 70
_LINE_HEIGHTS = {"HEADING": 150, "BULLET": 35, "BULLET2": 35, "CHECKBOX": 35, "CHECKBOX_CHECKED": 35}
_PAGE_TOP, _PAGE_BOTTOM = 2**48 - 2, 2**48 - 1


def load_pages(content: bytes) -> PageReaders:
    if not content.startswith(_HEADER):
        raise InkError(
            "a reMarkable page, but not of version 6; change it on a tablet with software 3 or later"
        )
    _check_blocks(content)
    return [partial(_read_page, content)]


def load_notebook(archive: ZipArchive, index_name: str) -> PageReaders:
    """Return the pages that the `.content` file lists, in order and without the deleted ones."""
    content = archive.read(index_name)
    check_limit(content.count(b","), 10 * MAX_BLOCKS, "JSON values")
    index = json.loads(content)
    if "cPages" in index:
        entries = [entry for entry in index["cPages"]["pages"] if not entry.get("deleted", {}).get("value")]
        page_ids = [entry["id"] for entry in sorted(entries, key=lambda entry: entry["idx"]["value"])]
    else:
        page_ids = index.get("pages") or []
    directory, has_background = index_name.removesuffix(".content"), index.get("fileType") in ("pdf", "epub")

    def read_page(name: str, raw_page: RawPage) -> None:
        raw_page.skipped["PDF background"] += has_background
        if name in archive.names:  # a blank page has no file
            load_pages(archive.read(name))[0](raw_page)

    return [partial(read_page, f"{directory}/{page_id}.rm") for page_id in page_ids]


def _check_blocks(content: bytes) -> None:
    """Check the limits from the block headers, since rmscene is slow to parse them."""
    offset, block_count, stroke_count, point_count = len(_HEADER), 0, 0, 0
    while offset + _BLOCK.size <= len(content):
        length, version, kind = _BLOCK.unpack_from(content, offset)
        offset += _BLOCK.size + length
        check_limit(block_count := block_count + 1, MAX_BLOCKS, "blocks")
        if kind == _LINE_BLOCK and length > _LINE_OVERHEAD:
            stroke_count, point_count = (
                stroke_count + 1,
                point_count + (length - _LINE_OVERHEAD) // (24 if version == 1 else 14),
            )
    if offset != len(content):
        raise InkError("the file is cut off")
    check_ink_size(stroke_count, point_count)


def _read_page(content: bytes, raw_page: RawPage) -> None:
    if find_spec("rmscene") is None:
        raise InkError("a reMarkable page, which needs the extra 'remarkable': pip install rmscene")
    if not (logger := logging.getLogger("rmscene")).handlers:
        logger.addHandler(logging.NullHandler())  # the relevant warnings become notices
    tree: Any = SceneTree()  # type: ignore[no-untyped-call, unused-ignore]
    try:
        blocks = list(rmscene.read_blocks(BytesIO(content)))
        rmscene.build_tree(tree, blocks)
    except Exception as cause:  # the library has no error of its own for this
        raise InkError(f"the file is damaged ({str(cause)[:120] or type(cause).__name__})") from cause
    raw_page.skipped["unreadable block"] = sum(isinstance(block, rmscene.UnreadableBlock) for block in blocks)
    raw_page.is_paper_plain = True
    anchors = _read_text(tree.root_text, raw_page) if tree.root_text else {}
    _SceneReader(raw_page, anchors).read_group(tree.root, np.zeros(2), 0, False)


def _read_text(text: Any, raw_page: RawPage) -> dict[Any, float]:
    """Add the typed text, and return the y of each character, since ink may be anchored to one."""
    items = text.items.sequence_items()
    check_limit(sum(item.deleted_length + len(str(item.value)) for item in items), MAX_CHARACTERS, "letters")
    y = text.pos_y + _TEXT_TOP
    anchors = {CrdtId(0, _PAGE_TOP): y}
    for paragraph in TextDocument.from_scene_item(text).contents:
        character_ids = [character_id for run in paragraph.contents for character_id in run.i]
        anchors |= dict.fromkeys([paragraph.start_id, *character_ids], y)
        y += _LINE_HEIGHTS.get(paragraph.style.value.name, _LINE_HEIGHT)
        width, height = estimate_text_size(str(paragraph), _FONT_SIZE)
        raw_page.add_caption(
            str(paragraph), [(text.pos_x, y - height), (text.pos_x + min(width, text.width), y)]
        )
    return anchors | {CrdtId(0, _PAGE_BOTTOM): y}


class _SceneReader:
    def __init__(self, raw_page: RawPage, anchors: dict[Any, float]) -> None:
        self.raw_page, self.anchors = raw_page, anchors
        self.visited_ids: set[int] = set()
        self.heights: set[float] = set()

    def read_group(self, group: Any, origin: Floats, depth: int, is_hidden: bool) -> None:
        check_limit(depth, MAX_NESTING_DEPTH, "levels of nesting")
        if id(group) in self.visited_ids:
            raise InkError("the file is damaged: a group is in two places")
        self.visited_ids.add(id(group))
        if depth == 1:
            self.raw_page.enter_layer(group.node_id, group.label.value, not group.visible.value)
        is_hidden = is_hidden or (depth > 1 and not group.visible.value)
        if group.anchor_id and group.anchor_origin_x:
            origin = origin + np.array(
                [group.anchor_origin_x.value, self.anchors.get(group.anchor_id.value, 0)]
            )
            self.heights.add(origin[1])
        for item in group.children.values():
            if item is None:
                self.raw_page.skipped[f"{DELETED} {'stroke' if depth else 'layer'}"] += 1
            elif hasattr(item, "children"):
                self.read_group(item, origin, depth + 1, is_hidden)
            elif hasattr(item, "points"):
                self._read_line(item, origin, is_hidden)
            else:
                self.raw_page.skipped["text highlight"] += 1
        if not depth and len(self.heights) > 1:
            self.raw_page.notices.append(
                "ink is anchored to typed text, so how far down it lies is an estimate"
            )

    def _read_line(self, line: Any, origin: Floats, is_hidden: bool) -> None:
        points = np.array([(point.x, point.y) for point in line.points]).reshape(-1, 2) + origin
        # An area eraser is a loop around ink that is already gone.
        has_width = line.points and line.tool.name != "ERASER_AREA"
        width = median(point.width for point in line.points) / 4 if has_width else None
        color = "#" + bytes(line.color_rgba[:3]).hex() if line.color_rgba else _COLORS.get(line.color.name)
        kind = HIDDEN if is_hidden else _KINDS.get(line.tool.name.partition("_")[0])
        self.raw_page.add_stroke(points, Pen(color, width), kind)
