"""A corrupted file gives pages or an InklogicError, never another exception."""

import json
import random
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from inklogic import InkError, InklogicError
from inklogic.formats.inkml_writer import serialize_sketch
from inklogic.formats.sources import read_pages
from tests.support import apps

STROKES = [np.array([[0, 0, 0], [8, 1, 5], [9, 7, 9]], dtype=float) + n for n in (0, 20)]
BAD_TOKENS = [
    b"",
    b"-1",
    b"0",
    b"1e999",
    b"1e300",
    b"NaN",
    b"null",
    b"true",
    b"[]",
    b"{}",
    b'"a"',
    b"9" * 400,
]
_END = {"x": 0, "y": 9}
FEATURE_FILES = {
    "erased.xoj": apps.make_xournal(
        f"<layer>{apps.make_xournal_stroke(STROKES[0])}{apps.make_xournal_stroke(STROKES[0][1:], 'eraser')}"
        '<text x="1" y="2" size="3">a</text></layer>'
    ),
    "shapes.svg": apps.make_svg(
        '<style>.a{stroke:rgb(1,2,3)}</style><marker id="m"/><g id="g" transform="rotate(9) translate(1,2)">'
        '<path id="p" class="a" d="M0 0C1 2 3 4 5 6A5 4 0 0 1 9 9z" marker-end="url(#m)" stroke-width="1mm"/>'
        '<rect width="5" height="4" rx="1"/><polygon points="1,2 3,4 5,0"/><use href="#p" x="3"/></g>'
        '<svg width="4" height="4" viewBox="0 0 2 2"><text x="1" font-size="2em">a</text></svg>',
        'viewBox="0 0 90 90"',
    ),
    "shapes.excalidraw": apps.make_excalidraw(
        {"type": "ellipse", "width": 9, "height": 5, "angle": 1, "strokeColor": "red", "strokeWidth": 2},
        {"type": "arrow", "id": "a", "points": [[0, 0], [9, 1], [20, 9]], "roundness": {"type": 2}},
        {"type": "text", "text": "a", "containerId": "a", "fontSize": 9},
    ),
    "shapes.tldr": apps.make_tldraw(
        apps.make_tldraw_shape("geo", 50, 50, geo="star", w=9, h=9, text="a", scale=1),
        apps.make_tldraw_shape(
            "arrow", start=_END, end={"boundShapeId": "shape:0", "normalizedAnchor": _END}, bend=9
        ),
        apps.make_tldraw_shape("text", text="a", w=5, autoSize=False),
        apps.make_tldraw_shape("draw", segments=[{"path": "AACAPwAAAEAAPADA", "dim": 2}]),
        version=5,
    ),
    "a.pdf": apps.make_pdf(
        "2 w 9 9 m 20 30 40 9 50 50 c S 9 9 60 2 re f /X Do BT /F 9 Tf 5 5 Td (a) Tj ET",
        "/Rotate 90/Annots[<</Subtype/Ink/InkList[[1 2 3 4]]/C[1 0 0]/Rect[0 0 9 9]>>]",
    ),
    "a.rnote": apps.make_rnote(
        {"shapestroke": {"shape": {"arrow": {"start": [0, 0], "tip": [9, 9]}}, "style": {"smooth": {}}}}
    ),
    "records.jsonl": "\n".join(
        json.dumps({"x": n, "y": 1, "down": 1, "color": "red"}) for n in range(4)
    ).encode(),
}


def corrupt_content(content, rng):
    offset = rng.randrange(len(content))
    match rng.randrange(6):
        case 0:
            return content[:offset]
        case 1:
            return content[:offset] + rng.randbytes(1) + content[offset + 1 :]
        case 2:
            return content[:offset] + content[max(0, offset + rng.randint(-30, 30)) :]
    tokens = list(re.finditer(rb'"[^"]*"|\[[^][]*\]' if rng.random() < 0.4 else rb"[-\d.]+|\w+", content))
    token = rng.choice(tokens or [re.match(b"", content)])
    return content[: token.start()] + rng.choice([*BAD_TOKENS, token[0] * 2]) + content[token.end() :]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [*apps.WRITERS, *FEATURE_FILES])
def test_corrupted_files_raise_only_inklogic_errors(save, name, attempt_count=200):
    content, rng, error_count = FEATURE_FILES.get(name) or apps.WRITERS[name](STROKES), random.Random(name), 0
    assert len(read_pages(save(content))[0].strokes) >= 1
    for _ in range(attempt_count):
        path, error_count = save(corrupt_content(content, rng)), error_count + 1
        with suppress(InklogicError):
            for page in read_pages(path):
                assert all(np.isfinite(stroke).all() for stroke in page.strokes)
                assert serialize_sketch(page)
            error_count -= 1
    assert error_count


@pytest.mark.parametrize("root", ["ink", "xournal", "svg"])
@pytest.mark.parametrize(
    "declaration", ['<!ENTITY a "1 2">', '<!ENTITY a SYSTEM "{}">', '<!ATTLIST b c CDATA "d">']
)
def test_declarations_are_refused(read, save, root, declaration):
    declaration = declaration.format(save("1 2", "other").as_uri())
    with pytest.raises(InkError, match="entities and other declarations"):
        read(f"<!DOCTYPE {root} [{declaration}]><{root}>&a;</{root}>")


def test_external_dtd_is_not_fetched(read, save):
    outside = save('<!ENTITY a "1 2">', "a.dtd")
    doctype = f'<!DOCTYPE ink SYSTEM "{outside.as_uri()}">'
    assert len(read(f"{doctype}<ink><trace>1 2</trace></ink>").strokes) == 1
    with pytest.raises(InkError, match="undefined entity"):
        read(f"{doctype}<ink><trace>&a;</trace></ink>")


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_each_limit_is_enforced_within_a_memory_cap(tmp_path):
    command = [sys.executable, "-m", "tests.support.oversize", tmp_path]
    lines = subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True).splitlines()
    assert len(lines) > 25
    assert [line for line in lines if "LimitError" not in line] == []
