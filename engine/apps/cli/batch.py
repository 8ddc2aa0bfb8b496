"""Processes many files or pages in order. A failure is reported, and the batch continues."""

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Any

from inklogic import domains
from inklogic.apps.cli.console import print_error
from inklogic.apps.cli.inputs import get_selection, report_notices
from inklogic.core.errors import InklogicError
from inklogic.core.methods import Method
from inklogic.core.sketch import Sketch
from inklogic.core.workers.streaming import capture_error, map_in_order
from inklogic.formats.labeled_inkml import list_inkml_files
from inklogic.formats.sources import Ink
from inklogic.language.domain import Domain, DomainLike, load_domain
from inklogic.models.domain_parameters import get_method_parameters
from inklogic.recognition.batch import PageStream
from inklogic.recognition.diagram import Diagram
from inklogic.recognition.pipeline import recognize
lazy from inklogic.matching.embedding.prototypes import get_prototypes


def get_method(options: Namespace) -> Method:
    return Method(
        options.method, options.presegment, options.credibility, getattr(options, "transcribe", True)
    )


def recognize_page(ink: Ink, domain: DomainLike | None, method: Method) -> Diagram:
    diagram = recognize(
        ink,
        domain,
        method.name,
        presegment=method.presegment,
        credibility=method.credibility,
        transcribe=method.transcribe,
    )
    report_unapplied_corrections(diagram)
    return diagram


def report_unapplied_corrections(diagram: Diagram) -> None:
    for correction in diagram.misfits:
        print_error(f"{diagram.sketch.name}: {correction}")


def load_checked_domain(options: Namespace, method: Method) -> Domain:
    """Return the domain with its parameters loaded, so that an error in them is reported only once."""
    domain = load_domain(options.domain or domains.DEFAULT)
    if method.uses_evidence:
        _ = get_method_parameters(domain, method), get_prototypes(domain)
    return domain


class _Batch:
    failed = False
    jobs: int | None

    def attempt[Outcome](self, function: Callable[[Any], Outcome], item: Any) -> Outcome | None:
        """Return `function(item)`, run in this process, or None after reporting its error."""
        outcome: Outcome | None = self._report_error(capture_error(function, item))
        return outcome

    def _report_error(self, outcome: Any) -> Any:
        if not isinstance(outcome, InklogicError):
            return outcome
        print_error(outcome)
        self.failed = True
        return None

    def _map_items(self, function: Callable[[Any], Any], items: Any) -> Iterator[Any]:
        with closing(map_in_order(function, items, self.jobs, progress=True)) as results:
            for item, outcome in results:
                if isinstance(item, Sketch):
                    report_notices(item)
                if (result := self._report_error(outcome)) is not None:
                    yield item, result


class LabelledBatch[Result](_Batch):
    """A batch of labelled InkML files."""

    def __init__(self, paths: Sequence[str], jobs: int | None) -> None:
        self.jobs = jobs
        self.files = [file for path in paths for file in self.attempt(list_inkml_files, path) or []]

    def run(self, function: Callable[..., Result], **settings: Any) -> Iterator[tuple[str, Result]]:
        return self._map_items(partial(function, **settings), self.files)


class PageBatch[Result](_Batch):
    """A batch of the selected pages of files in any format."""

    def __init__(self, options: Namespace) -> None:
        self.jobs = getattr(options, "jobs", 1)
        self._pages = PageStream(options.files, get_selection(options))
        self.files: list[str] = [
            file for file in map(self._report_error, self._pages.inputs) if file is not None
        ]
        self._pages.inputs = self.files

    @property
    def has_several_pages(self) -> bool:
        return len(self.files) > 1 or len(self._pages.first_pages) > 1

    def run(self, function: Callable[..., Result], **settings: Any) -> Iterator[tuple[Sketch, Result]]:
        return self._map_items(partial(function, **settings), self._pages)
