"""Serializes strokes in each app's file format."""

import gzip
import json
import zipfile
from base64 import b64encode
from io import BytesIO
from uuid import UUID

import numpy as np

DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


def format_points(stroke, separator=" "):
    return separator.join(f"{x!r} {y!r}" for x, y in np.asarray(stroke, dtype=float)[:, :2].tolist())


def write_office_inkml(strokes):
    """Return InkML with differences, a context, and the channels in another order."""
    channels = "".join(f'<i:channel name="{name}"/>' for name in "YFX")
    traces = ""
    for stroke in strokes:
        steps = np.diff(stroke[:, :2], axis=0, prepend=0).tolist()
        prefixes = ["", *["'"] * len(steps)]
        points = ",".join(
            f"{prefix}{y!r} 0 {prefix}{x!r}" for prefix, (x, y) in zip(prefixes, steps, strict=False)
        )
        traces += f'<i:trace contextRef="#c">{points}</i:trace>'
    source = f"<i:inkSource><i:traceFormat>{channels}</i:traceFormat></i:inkSource>"
    context = f'<i:definitions><i:context xml:id="c">{source}</i:context></i:definitions>'
    return f'<i:ink xmlns:i="http://www.w3.org/2003/InkML">{context}{traces}</i:ink>'.encode()


def make_xournal_stroke(stroke, tool="pen", color="#000000ff", width=1.4, attributes=""):
    return (
        f'<stroke tool="{tool}" color="{color}" width="{width}" {attributes}>{format_points(stroke)}</stroke>'
    )


def make_xournal(*pages):
    return f"<xournal>{''.join(f'<page>{page}</page>' for page in pages)}</xournal>".encode()


def write_xournal(strokes):
    return make_xournal(f"<layer>{''.join(map(make_xournal_stroke, strokes))}</layer>")


def make_zip(content, name="content.xml", others=()):
    with zipfile.ZipFile(file := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for member, data in {name: content, **dict(others)}.items():
            archive.writestr(zipfile.ZipInfo(member), data, zipfile.ZIP_DEFLATED, 1)
    return file.getvalue()


def make_pdf(content, page_entries=""):
    """Return a 400 by 300 page. It has no cross-reference table, which readers rebuild."""
    font = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>"
    resources = f"/Resources<<{font}/ExtGState<</G<</CA .4>>>>/XObject<</X 5 0 R>>>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 300]/Contents 4 0 R{resources}{page_entries}>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        "<</Subtype/Form/BBox[0 0 9 9]/Matrix[2 0 0 2 0 0]/Length 14>>stream\n0 0 m 5 0 l S \nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def make_rnote(*items, is_legacy=False):
    slots = [{"value": None}, *({"value": item} for item in items)]
    times = [{"value": {"t": index, "layer": {"user_layer": 0}}} for index in range(len(slots))]
    snapshot = {"stroke_components": slots, "chrono_components": times}
    return json.dumps({"data": {"store_snapshot" if is_legacy else "engine_snapshot": snapshot}}).encode()


def make_office(shapes, is_word=False):
    """Return a package in which the relationship `i` is an InkML part with one L-shaped stroke."""
    namespaces = 'xmlns="urn:main" xmlns:r="urn:relationships"'
    links = '<Relationships><Relationship Id="i" Target="{}"/></Relationships>'.format
    ink = "<ink><trace>500 500,500 600,700 600</trace></ink>"
    if is_word:
        parts = {"word/_rels/document.xml.rels": links("ink/ink1.xml"), "word/ink/ink1.xml": ink}
        return make_zip(
            f"<document {namespaces}><body>{shapes}</body></document>", "word/document.xml", parts
        )
    parts = {
        "ppt/_rels/presentation.xml.rels": links("slides/slide7.xml"),
        "ppt/slides/slide7.xml": f"<sld {namespaces}><cSld><spTree>{shapes}</spTree></cSld></sld>",
        "ppt/slides/_rels/slide7.xml.rels": links("../ink/ink1.xml"),
        "ppt/ink/ink1.xml": ink,
    }
    presentation = (
        f'<presentation {namespaces}><sldIdLst><sldId id="256" r:id="i"/></sldIdLst></presentation>'
    )
    return make_zip(presentation, "ppt/presentation.xml", parts)


def make_remarkable(*layers, text=None):
    """Return a page. A layer is a name, a visibility flag and a list of (points, tool, width)."""
    import rmscene
    from rmscene import CrdtId, CrdtSequenceItem, LwwValue, scene_items

    root, none, numbers = CrdtId(0, 1), CrdtId(0, 0), iter(range(100, 10**9))

    def make_item(value):
        return CrdtSequenceItem(CrdtId(1, next(numbers)), none, none, int(value is None), value)

    blocks = list(rmscene.simple_text_document(text, UUID(int=1)))[4:5] if text else []
    for name, is_visible, lines in layers:
        node = CrdtId(1, next(numbers))
        group = scene_items.Group(node, label=LwwValue(none, name), visible=LwwValue(none, is_visible))
        blocks += [rmscene.SceneTreeBlock(node, none, True, root), rmscene.TreeNodeBlock(group)]
        blocks.append(rmscene.SceneGroupItemBlock(root, make_item(node)))
        for stroke, tool, width in lines:
            points = [scene_items.Point(x, y, 0, 0, 4 * width, 100) for x, y, *_ in stroke]
            line = scene_items.Line(scene_items.PenColor.BLUE, scene_items.Pen[tool], points, 2.0, 0.0)
            blocks.append(rmscene.SceneLineItemBlock(node, make_item(line if points else None)))
    rmscene.write_blocks(file := BytesIO(), blocks)
    return file.getvalue()


def write_remarkable(strokes):
    return make_remarkable(("Layer 1", True, [(stroke, "BALLPOINT_2", 2) for stroke in strokes]))


def make_excalidraw(*elements):
    return json.dumps(
        {"type": "excalidraw", "elements": [{"x": 0, "y": 0} | element for element in elements]}
    ).encode()


def write_excalidraw(strokes):
    return make_excalidraw(
        *(
            {
                "type": "freedraw",
                "x": stroke[0, 0],
                "y": stroke[0, 1],
                "points": (stroke - stroke[0])[:, :2].tolist(),
            }
            for stroke in strokes
        )
    )


def make_tldraw_shape(kind, /, x=0, y=0, fields=(), **props):
    return {"typeName": "shape", "type": kind, "x": x, "y": y, "parentId": "page:1", "props": props} | dict(
        fields
    )


def make_tldraw(*records, version=4):
    page = {"typeName": "page", "id": "page:1", "index": "a1"}
    names = (
        {"id": f"shape:{index}", "index": f"b{DIGITS[1 + index // 62 % 61]}{DIGITS[index % 62]}"}
        for index in range(10**9)
    )
    records = [page, *(name | record for name, record in zip(names, records, strict=False))]
    schema = {"sequences": {"com.tldraw.shape.draw": version}}
    return json.dumps({"tldrawFileFormatVersion": 1, "schema": schema, "records": records}).encode()


def _write_tldraw(strokes, encode_segment):
    return make_tldraw(
        *(
            make_tldraw_shape("draw", *stroke[0, :2], segments=[encode_segment((stroke - stroke[0])[:, :2])])
            for stroke in strokes
        )
    )


def write_tldraw_points(strokes):
    return _write_tldraw(strokes, lambda points: {"points": [{"x": x, "y": y, "z": 0.5} for x, y in points]})


def write_tldraw_path(strokes):
    def encode_segment(points):
        steps = np.diff(np.column_stack([points, np.zeros(len(points))]), axis=0)
        return {
            "path": b64encode(np.array([0, 0, 0.5], "<f4").tobytes() + steps.astype("<f2").tobytes()).decode()
        }

    return _write_tldraw(strokes, encode_segment)


def make_svg(body, attributes=""):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {attributes}>{body}</svg>'.encode()


def write_svg(strokes):
    paths = "".join(f'<path d="M{format_points(stroke[:, :2] / 2, " L")}"/>' for stroke in strokes)
    return make_svg(f'<g transform="scale(2)" fill="none" stroke="black">{paths}</g>')


def write_quickdraw(strokes):
    return json.dumps({"word": "a", "drawing": [stroke.T.tolist() for stroke in strokes]}).encode() + b"\n"


def write_json(strokes):
    return json.dumps([stroke.tolist() for stroke in strokes]).encode()


def write_csv(strokes):
    rows = [
        ",".join(map(repr, [index, *point]))
        for index, stroke in enumerate(strokes)
        for point in stroke.tolist()
    ]
    return "\n".join([",".join(["stroke", *"xyt"[: strokes[0].shape[1]]]), *rows, ""]).encode()


WRITERS = {
    "office.xml": write_office_inkml,
    "plain.xoj": write_xournal,
    "gzip.xopp": lambda strokes: gzip.compress(write_xournal(strokes), mtime=0),
    "zip.xopp": lambda strokes: make_zip(write_xournal(strokes)),
    "a.rm": write_remarkable,
    "a.excalidraw": write_excalidraw,
    "points.tldr": write_tldraw_points,
    "path.tldr": write_tldraw_path,
    "a.svg": write_svg,
    "a.ndjson": write_quickdraw,
    "a.json": write_json,
    "a.csv": write_csv,
}
