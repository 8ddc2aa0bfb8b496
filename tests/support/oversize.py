"""Reads a file just past each limit, within 1 GB, and prints the CPU time and the error.

python -m tests.support.oversize SCRATCH_DIRECTORY
"""

import gzip
import os
import resource
import struct
import sys
import time
import zlib
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each thread would reserve memory

from inklogic.formats.sources import read_pages
from tests.support import apps

STROKES, POINTS, MEGABYTE = 20_001, 2_000_002, 2**20
_REMARKABLE = b"reMarkable .lines file, version=6".ljust(43)


def _make_line_block(points):
    return struct.pack("<I4B", 60 + 14 * points, 0, 2, 2, 5) + bytes(60 + 14 * points)


def _make_png_header(width, height):
    chunk = b"IHDR" + struct.pack(">2I5B", width, height, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\r" + chunk + zlib.crc32(chunk).to_bytes(4) + b"\0\0\0\0IDAT"


def _make_nested_uses(levels):
    groups = "".join(
        f'<g id="a{level + 1}"><use href="#a{level}"/><use href="#a{level}"/></g>' for level in range(levels)
    )
    return apps.make_svg(f'<defs><g id="a0"/>{groups}</defs><use href="#a{levels}"/>')


FILES = {
    "size": lambda: b"<ink>" + b" " * 64 * MEGABYTE,
    "gzip": lambda: gzip.compress(bytes(MEGABYTE)) * 2000,
    "zip": lambda: apps.make_zip(bytes(129 * MEGABYTE)),
    "XML tags": lambda: b"<ink>" + b"<a/>" * 10**7 + b"</ink>",
    "XML attributes": lambda: b"<ink " + b'a="" ' * 10**7 + b"/>",
    "XML nesting": lambda: b"<ink>" + b"<a>" * 400_000 + b"</a>" * 400_000 + b"</ink>",
    "InkML strokes": lambda: b"<ink>" + b"<trace>1 2</trace>" * STROKES + b"</ink>",
    "InkML points": lambda: b"<ink><trace>" + b"1 2," * POINTS + b"</trace></ink>",
    "Xournal strokes": lambda: apps.make_xournal(f"<layer>{'<stroke>1 2</stroke>' * STROKES}</layer>"),
    "Xournal points": lambda: apps.make_xournal(f"<layer><stroke>{'1 2 ' * POINTS}</stroke></layer>"),
    "pages": lambda: apps.make_xournal(*[""] * 10_001),
    "reMarkable strokes": lambda: _REMARKABLE + _make_line_block(1) * STROKES,
    "reMarkable points": lambda: _REMARKABLE + _make_line_block(POINTS),
    "reMarkable blocks": lambda: _REMARKABLE + bytes(8 * 10**6),
    "Excalidraw strokes": lambda: apps.make_excalidraw(*[{"type": "line", "points": []}] * STROKES),
    "Excalidraw points": lambda: apps.make_excalidraw({"type": "line", "points": "P"}).replace(
        b'"P"', b"[" + b"[1,2]," * POINTS + b"[1,2]]"
    ),
    "tldraw strokes": lambda: apps.make_tldraw(*[apps.make_tldraw_shape("draw", segments=[])] * STROKES),
    "tldraw points": lambda: apps.make_tldraw(
        apps.make_tldraw_shape("draw", segments=[{"path": "A" * 8 * (POINTS + 1)}])
    ),
    "tldraw nesting": lambda: apps.make_tldraw(
        *(
            apps.make_tldraw_shape("group", fields={"parentId": f"shape:{n - 1}"} if n else {})
            for n in range(300)
        )
    ),
    "SVG strokes": lambda: apps.make_svg('<line stroke="red"/>' * STROKES),
    "SVG subpaths": lambda: apps.make_svg(f'<path stroke="red" d="{"M1 2h3" * 300_000}"/>'),
    "SVG numbers": lambda: apps.make_svg(f'<path stroke="red" d="M{"1 2 " * POINTS}"/>'),
    "SVG copies": lambda: _make_nested_uses(60),
    "SVG cycle": lambda: apps.make_svg('<g id="a"><use href="#a"/></g>'),
    "JSON nesting": lambda: b"[" * 10**6,
    "JSON lists": lambda: b"[" + b"[]," * 10**7 + b"[]]",
    "JSON values": lambda: b"[[[" + b"1," * 2 * 10**7 + b"1]]]",
    "JSON strokes": lambda: b"[" + b"[[1,2]]," * STROKES + b"[]]",
    "JSON points": lambda: b"[[" + b"[1,2]," * POINTS + b"[1,2]]]",
    "JSON lines": lambda: b"[[1,2]]\n" * 10**6,
    "JSON records": lambda: b"".join(b'{"stroke":%d,"x":1,"y":2}\n' % n * 19 for n in range(STROKES)),
    "Quick Draw points": lambda: b'{"drawing":[[[%s1],[%s1]]]}' % ((b"1," * POINTS,) * 2),
    "CSV strokes": lambda: ("stroke,x,y\n" + "".join(f"{n},1,2\n" * 99 for n in range(STROKES))).encode(),
    "CSV blank rows": lambda: b"x,y\n" + (b"1,2\n" * 98 + b"\n") * STROKES,
    "CSV points": lambda: b"x,y\n" + b"1,2\n" * POINTS,
    "PNG pixels": lambda: _make_png_header(9_000, 9_000),
    "PNG bomb": lambda: _make_png_header(90_000, 90_000),
    "PDF segments": lambda: apps.make_pdf("0 0 m " + "1 2 l 3 4 l " * 500_001 + "S"),
    "CSV cells": lambda: b"x,y\n" + b"," * 3 * 10**7,
}

if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    path = Path(sys.argv[1]) / "oversize"
    for name, content in FILES.items():
        path.write_bytes(content())
        start = time.process_time()
        try:
            outcome = f"{len(read_pages(path))} pages were read"
        except Exception as error:
            outcome = f"{type(error).__name__}: {str(error).removeprefix(str(path))}"
        print(f"{time.process_time() - start:5.2f} s  {name:20} {outcome}", flush=True)
    path.unlink()
