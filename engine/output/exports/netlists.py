"""Netlist identifiers. A user's text is reduced to an identifier, and appears whole only in comments."""

import json
import re
import unicodedata
from collections import Counter

from inklogic.core.printable import printable
from inklogic.output.exports.context import ExportContext

MAX_NAME_LENGTH = 60
MAX_COMMENT_LENGTH = 200


def make_identifier(text: str) -> str:
    """Return an ASCII identifier, which is empty if `text` has no Latin letter or digit."""
    latin = "".join(
        character for character in unicodedata.normalize("NFKD", text) if not unicodedata.combining(character)
    )
    return re.sub(r"[^A-Za-z0-9_]+", "_", latin).strip("_")[:MAX_NAME_LENGTH]


def quote_comment(text: str) -> str:
    """Return `text` as a one-line string literal, which never ends in a backslash."""
    return printable(json.dumps(text[:MAX_COMMENT_LENGTH], ensure_ascii=False))


class NameAllocator:
    """Allocates unique names by appending numeric suffixes."""

    def __init__(self, ignore_case: bool = False) -> None:
        self._key = str.lower if ignore_case else str
        self._uses: Counter[str] = Counter()

    def allocate(self, preferred: str) -> str:
        name = preferred
        while self._uses[self._key(name)]:
            self._uses[self._key(preferred)] += 1
            name = f"{preferred}_{self._uses[self._key(preferred)]}"
        self._uses[self._key(name)] += 1
        return name


def index_nets_by_port(context: ExportContext) -> dict[tuple[str, str], list[str]]:
    """Return the ids of the nets at each (symbol id, port)."""
    net_ids: dict[tuple[str, str], list[str]] = {}
    for net in context.merged_nets:
        for terminal in net.terminals:
            net_ids.setdefault(terminal, []).append(net.id)
    return net_ids
