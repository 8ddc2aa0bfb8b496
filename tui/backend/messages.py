"""The data that the interface and its worker processes exchange. It needs neither scipy nor clingo."""

from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray

from inklogic import Pick, Remark, Transcription

Array = NDArray[Any]
Ink = tuple[tuple[int, int, int], ...]
Box = tuple[float, float, float, float]  # left, top, right, bottom


class PageRequest(NamedTuple):
    file: str
    domain: str
    pick: Pick
    method: str = "joint"
    page: int | None = None  # by default, the first with ink
    region: Box | None = None


Handle = tuple[PageRequest, str]  # a request and the token of its result


class PageContent(NamedTuple):
    strokes: list[Array]
    captions: list[tuple[str, Box]]
    page: int | None
    pages: list[int]  # the numbers of the pages with ink, if the file has several


class SymbolRecord(NamedTuple):
    """The fields of a Symbol."""

    id: str
    label: str
    ink: Ink
    confidence: float
    source: str | None
    target: str | None
    owner: str | None
    corrected: bool | None
    text: str | None
    value: str | None
    transcription: Transcription | None

    @property
    def typed_text(self) -> str:
        """The text and the value, on one line."""
        return " ".join(f"{self.text or ''} {self.value or ''}".split())


class DomainSummary(NamedTuple):
    symbols: list[str]
    links: list[str]
    writing: str | None
    wiring: str | None
    directories: list[Path]
    formats: dict[str, str]  # export formats, with their file extensions

    @property
    def labels(self) -> list[str]:
        return [*self.symbols, *filter(None, (self.writing, self.wiring))]


class PageResult(NamedTuple):
    request: PageRequest
    token: str  # the key of the document in the worker's session
    symbols: dict[str, SymbolRecord]
    domain: DomainSummary
    is_optimal: bool
    faults: tuple[Remark, ...]
    changes: tuple[Remark, ...] | None  # None if there is no earlier result to compare with

    @property
    def handle(self) -> Handle:
        return self.request, self.token
