"""Bounded decompression of gzip, zip and lz-string data."""

import gzip
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from string import ascii_lowercase, ascii_uppercase, digits

from inklogic.core.errors import InkError
from inklogic.core.limits import MAX_UNPACKED_MEGABYTES, check_limit

GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
MAX_ZIP_ENTRIES = 10_000
MAX_LZ_STRING_MEGABYTES = 8
_ZIP_ENTRY = b"PK\x01\x02"
_MAX_BYTES = MAX_UNPACKED_MEGABYTES * 2**20
_BASE64_BITS = {
    ord(character): f"{value:06b}"
    for value, character in enumerate(ascii_uppercase + ascii_lowercase + digits + "+/")
}


def check_unpacked_size(byte_count: int) -> None:
    check_limit(-(-byte_count // 2**20), MAX_UNPACKED_MEGABYTES, "MB when unpacked")


@contextmanager
def _report_corruption() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError, RuntimeError, ValueError, zlib.error, zipfile.BadZipFile) as cause:
        raise InkError(f"the compressed file is damaged or cut off ({cause})") from None


def decompress_gzip(content: bytes) -> bytes:
    with _report_corruption(), gzip.open(BytesIO(content)) as file:
        inner = file.read(_MAX_BYTES + 1)
    check_unpacked_size(len(inner))
    return inner


class ZipArchive:
    """A zip file. The size limit applies to the sum of all reads."""

    def __init__(self, content: bytes) -> None:
        check_limit(content.count(_ZIP_ENTRY), MAX_ZIP_ENTRIES, "files in a zip")
        with _report_corruption():
            self._file = zipfile.ZipFile(BytesIO(content))
        self.names = dict.fromkeys(self._file.namelist()).keys()
        self._byte_count = 0

    def read(self, name: str) -> bytes:
        if name not in self.names:
            raise InkError(f"the archive is damaged: it has no {name[:80]!r}")
        # Other methods decompress a whole block at once, whatever the limit.
        if self._file.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InkError("the zip is compressed by a method other than deflate")
        with _report_corruption(), self._file.open(name) as file:
            content = file.read(max(0, _MAX_BYTES - self._byte_count) + 1)
        self._byte_count += len(content)
        check_unpacked_size(self._byte_count)
        return content


def decompress_lz_string(text: str) -> str:
    """Return the text that lz-string's `compressToBase64` encoded: LZW over UTF-16 code units."""
    check_limit(-(-len(text) // 2**20), MAX_LZ_STRING_MEGABYTES, "MB of lz-string data")
    bits, position = "".join(text.split()).rstrip("=").translate(_BASE64_BITS), 0

    def read_bits(count: int) -> int:
        nonlocal position
        if (position := position + count) > len(bits):
            raise ValueError("the end marker is missing")
        return int(bits[position - count : position][::-1], 2)

    # Codes 0 and 1 introduce a literal of 8 or 16 bits, and code 2 ends the data.
    entries, output, length = ["", "", ""], list[str](), 0
    with _report_corruption():
        while (code := read_bits(len(entries).bit_length())) != 2:
            if code < 2:
                entries.append(entry := chr(read_bits(8 << code)))
            elif code > len(entries) or not output:
                raise ValueError(f"code {code} is not defined")
            else:
                entry = entries[code] if code < len(entries) else output[-1] + output[-1][0]
            if output:
                entries.append(output[-1] + entry[0])
            output.append(entry)
            if (length := length + len(entry)) > _MAX_BYTES:
                check_unpacked_size(length)
    return "".join(output).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
