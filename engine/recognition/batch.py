"""Recognising many pages."""

from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from functools import cached_property, partial
from os import PathLike
from typing import Any

from inklogic import domains
from inklogic.core.errors import InklogicError
from inklogic.core.methods import JOINT, MEASURED, Method
from inklogic.core.picking import ALL_INK, Pick
from inklogic.core.sketch import Sketch
from inklogic.core.workers.streaming import capture_error, map_in_order
from inklogic.formats.sources import Ink, ink_files, load_sketch, read_pages
from inklogic.language.domain import DomainLike
from inklogic.recognition.corrections.store import Correction, load_corrections
from inklogic.recognition.diagram import Diagram
from inklogic.recognition.pipeline import run_pipeline
from inklogic.recognition.recognizer import Recognizer, load_recognizer

_Task = tuple[Sketch, list[Correction]]


class PageStream:
    """The picked pages of many inputs, each file read as late as can be. What fails leaves its error."""

    def __init__(self, inks: Iterable[Ink], selection: Pick) -> None:
        self.selection = selection
        self.inputs: list[Any] = []
        for ink in inks:
            found = capture_error(ink_files, ink) if isinstance(ink, str | PathLike) else ink
            self.inputs += found if isinstance(found, list) and found is not ink else [found]
        self._more_pages = 0

    def _pages_of(self, ink: Any) -> list[Any]:
        if not isinstance(ink, str):
            return [capture_error(load_sketch, ink)]
        pages = capture_error(partial(read_pages, selection=self.selection), ink)
        return pages if isinstance(pages, list) else [pages]

    @cached_property
    def first_pages(self) -> list[Sketch | InklogicError]:
        """Kept, since standard input cannot be read twice."""
        return [page for ink in self.inputs[:1] for page in self._pages_of(ink)]

    def __iter__(self) -> Iterator[Any]:
        for number, ink in enumerate(self.inputs):
            pages = self._pages_of(ink) if number else self.first_pages
            self._more_pages += len(pages) - 1
            yield from pages

    def __length_hint__(self) -> int:
        return len(self.inputs) + self._more_pages


class _Tasks(PageStream):
    """Corrections are loaded here, since a worker may not see the files."""

    def __iter__(self) -> Iterator[Any]:
        return (
            capture_error(lambda page: (page, load_corrections(page)), item) for item in super().__iter__()
        )


def recognize_all(
    inks: Iterable[Ink] | str | PathLike[str],
    domain: DomainLike = domains.DEFAULT,
    method: str = JOINT,
    *,
    selection: Pick = ALL_INK,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: bool = False,
    presegment: bool = False,
    credibility: str = MEASURED,
    transcribe: bool = True,
) -> Generator[Diagram | InklogicError]:
    """Yield a diagram for each page of `inks` (files, directories or strokes), in order, as it is done.

    An unreadable input yields its error instead. The work is done on every core, in `jobs` processes, or on
    `executor`, whose workers load the domain from its directory.
    """
    recognizer = load_recognizer(domain, Method(method, presegment, credibility, transcribe))
    tasks = _Tasks([inks] if isinstance(inks, str | PathLike) else inks, selection)
    with closing(
        map_in_order(partial(_recognize_task, recognizer), tasks, jobs, executor, progress)
    ) as results:
        for _, result in results:
            yield result


def _recognize_task(recognizer: Recognizer, task: _Task) -> Diagram:
    sketch, corrections = task
    return run_pipeline(sketch, recognizer, corrections)
