"""The state of one running app."""

import threading
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, cast

from inklogic.apps.session.file_signatures import FileSignature, read_domain_signature
from inklogic.learning.authoring.bundled import check_not_bundled
lazy from inklogic.apps.session.document import Document
lazy from inklogic.formats.sources import Ink
lazy from inklogic.language.domain import Domain, load_domain
lazy from inklogic.learning.teaching.teacher import teach

MAX_OPEN_DOCUMENTS = 3


class Session:
    """Caches domains and the most recently used documents. Use its documents from one thread at a time."""

    def __init__(self) -> None:
        self._domains: dict[str, tuple[FileSignature, Domain]] = {}
        self._domain_lock = threading.Lock()
        self._documents: dict[Hashable, Document[Any]] = {}

    def get_domain(self, location: str) -> Domain:
        """Return the domain with this bundled name or directory, loaded again if its files have changed."""
        with self._domain_lock:
            cached_signature, domain = self._domains.get(location, (None, None))
            directories = set(domain.directories if domain else [Path(location)])
            signature = read_domain_signature(directories)  # before loading, so that no save is missed
            if domain is None or signature != cached_signature:
                domain = load_domain(location)
                self._domains[location] = (
                    signature | read_domain_signature(set(domain.directories) - directories),
                    domain,
                )
            return domain

    def open_document[T: Document[Any]](self, key: Hashable, load: Callable[[], T]) -> T:
        """Return the document that is cached under `key`, or else cache the result of `load`."""
        document = self._documents[key] = cast(T | None, self._documents.pop(key, None)) or load()
        for stale_key in list(self._documents)[:-MAX_OPEN_DOCUMENTS]:
            del self._documents[stale_key]
        return document

    def teach_shape(self, directory: str | Path, label: str, drawing: Ink, **options: Any) -> tuple[str, str]:
        """Teach one drawing, with the options of `inklogic.teach`. Return its label and a summary."""
        check_not_bundled(directory)
        (lesson,) = teach(directory, [(label, drawing)], **options)
        return lesson.label, "; ".join([f"{lesson.label}: {lesson.change}", *lesson.notes])
