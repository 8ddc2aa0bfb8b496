"""The domains that stored pages may use, and the directories that they teach into."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from inklogic import domains
from inklogic.apps.session.session import Session
from inklogic.apps.session.store import PageStore
from inklogic.core.errors import InklogicError
from inklogic.core.files import write_atomically
from inklogic.language.expander import UNRECOGNIZED
from inklogic.language.parser import VERSION

IMPORT_FILE = "bundled.shapes"


class DomainCatalog:
    """An allowlist of locations: bundled names, and the directories that a server has been given or made."""

    def __init__(self, session: Session, store: PageStore, default: str, parent_directory: Path) -> None:
        """`parent_directory` holds the extensions of bundled domains."""
        self._session, self._store, self._parent_directory = session, store, parent_directory.resolve()
        directory = session.get_domain(default).directory.resolve()  # a bundled one may be given by its path
        self.default = directory.name if directory.parent == domains.DIRECTORY.resolve() else str(directory)
        extensions = (self.get_teaching_directory(name) for name in domains.list_domain_names())
        for location in (self.default, *(str(directory) for directory in extensions if directory.exists())):
            self.add(location)

    def add(self, location: str) -> None:
        if location not in domains.list_domain_names():
            with self._store.begin() as transaction:
                transaction.add_domain(location)

    def list_locations(self) -> list[str]:
        """Return every allowed location, the user's first, including directories that no longer exist."""
        with self._store.begin() as transaction:
            return [*transaction.list_domains(), *domains.list_domain_names()]

    def find_page_domain(self, page_id: int) -> str:
        """Return the location of a page's domain.

        A page from format version 1 has none until it is next changed. It gets the first domain that has
        every label in its corrections, starting with the default's extension and the default.
        """
        with self._store.begin() as transaction:
            page = transaction.get_page(page_id)
            if page.domain or not page.revision:
                return page.domain or self.default
            labels = {correction.label for correction in transaction.read_corrections(page_id)}
        for location in (
            str(self.get_teaching_directory(self.default)),
            self.default,
            *self.list_locations(),
        ):
            with suppress(InklogicError):
                domain = self._session.get_domain(location)
                if labels <= {None, UNRECOGNIZED, *domain.symbol_labels, *domain.bulk_labels}:
                    return location
        return self.default

    def get_teaching_directory(self, location: str) -> Path:
        """Return the domain's own directory or, for a bundled domain, that of its extension `my-NAME`."""
        if location not in domains.list_domain_names():
            return Path(location)
        names = (f"my-{location}" if number == 1 else f"my-{location}-{number}" for number in count(1))
        directories = (self._parent_directory / name for name in names)
        return next(path for path in directories if not path.exists() or (path / IMPORT_FILE).is_file())

    @contextmanager
    def open_for_teaching(self, location: str) -> Iterator[Path]:
        """Yield the directory to teach into. A new extension is created only if the block succeeds."""
        target = self.get_teaching_directory(location)
        if target.exists():
            yield target
        else:
            statements = f"version {VERSION}\n\nimport {json.dumps(location)}\n"
            try:
                with tempfile.TemporaryDirectory(
                    prefix=".inklogic-", dir=self._parent_directory
                ) as temporary:
                    staging = Path(temporary) / target.name
                    write_atomically(staging / IMPORT_FILE, statements.encode())
                    yield staging
                    staging.rename(target)
            except OSError as cause:
                raise InklogicError(f"{target}: cannot write: {cause.strerror}") from None
        self.add(str(target))
