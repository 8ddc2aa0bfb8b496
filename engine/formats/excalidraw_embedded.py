"""The scene that Excalidraw embeds in its SVG and PNG exports, and its Obsidian plugin in Markdown."""

import json
import re
import zlib
from base64 import b64decode

from inklogic.core.errors import InkError
from inklogic.core.limits import MAX_UNPACKED_MEGABYTES
from inklogic.formats.compression import check_unpacked_size, decompress_lz_string

TEXT_OVERRIDES = "markdownTexts"  # a key added to the scene: the text for each element id
_MIME_TYPE = b"application/vnd.excalidraw+json"
_PNG_CHUNK_START = b"tEXt" + _MIME_TYPE + b"\0"
_MARKDOWN_DRAWING = re.compile(r"\n##? Drawing\s*```(compressed-)?json\n")
_MARKDOWN_TEXT_END = re.compile(r" \^([\w-]{8})\n+")


def extract_embedded_scene(content: bytes) -> str | None:
    """Return the scene's JSON, or None if `content` is not an export that embeds one."""
    if content.startswith(b"\x89PNG") and (start := content.find(_PNG_CHUNK_START)) > 0:
        end = start + 4 + int.from_bytes(content[start - 4 : start])
        return _decode_payload(content[start + len(_PNG_CHUNK_START) : end].decode("latin-1"))
    if (
        b"<!-- payload-type:" + _MIME_TYPE in content
        and content[:100].lstrip(b"\xef\xbb\xbf \r\n")[:1] == b"<"
    ):
        payload = content.partition(b"<!-- payload-start -->")[2].partition(b"<!-- payload-end -->")[0]
        is_byte_string = b"<!-- payload-version:" in content and b"<!-- payload-version:1 " not in content
        return _decode_payload(b64decode(payload).decode("latin-1" if is_byte_string else "utf-8"))
    if b"excalidraw-plugin:" in content[:10_000] and content.removeprefix(b"\xef\xbb\xbf").startswith(b"---"):
        return _extract_from_markdown(content.decode("utf-8-sig", "replace").replace("\r\n", "\n"))
    return None


def _extract_from_markdown(markdown: str) -> str:
    if not (drawing := _MARKDOWN_DRAWING.search(markdown)):
        raise InkError("an Obsidian Excalidraw note with no 'Drawing' section")
    scene = markdown[drawing.end() :].partition("\n```")[0]
    scene = decompress_lz_string(scene) if drawing[1] else scene
    # The note's list of texts overrides the scene's, since users can edit it. Each ends in its element's id.
    parts = _MARKDOWN_TEXT_END.split(markdown[: drawing.end()].partition("# Text Elements\n")[2])
    texts = dict(zip(parts[1::2], parts[::2], strict=False))
    return scene.rstrip()[:-1] + f', "{TEXT_OVERRIDES}": {json.dumps(texts)}}}'


def _decode_payload(payload: str) -> str:
    try:
        envelope = json.loads(payload)
        if "encoded" not in envelope:
            return payload
        data: bytes = envelope["encoded"].encode("latin-1")
        if envelope.get("compressed"):
            data = zlib.decompressobj().decompress(data, MAX_UNPACKED_MEGABYTES * 2**20 + 1)
            check_unpacked_size(len(data))
        return data.decode()
    except (RecursionError, ValueError, zlib.error) as cause:
        raise InkError(f"the embedded Excalidraw scene is damaged ({cause})") from None
