"""The pad's pages, in SQLite. A commit is durable when it returns, and servers may share the file."""

import json
import secrets
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.core.errors import InklogicError
from inklogic.core.limits import check_ink_size
from inklogic.core.sketch import Binding, Caption, Pen, Sketch
from inklogic.recognition.corrections.store import Correction, parse_corrections, serialize_corrections

FILE_NAME = "pad.sqlite3"
BUSY_TIMEOUT_SECONDS = 30
TRASH_SECONDS = 30 * 24 * 3600
# MIGRATIONS[n] upgrades format version n. The browser derives ids from its clock, so it can work offline.
MIGRATIONS = (
    """
    CREATE TABLE settings (name TEXT PRIMARY KEY, value);
    CREATE TABLE pages (id INTEGER PRIMARY KEY, revision INT, changed REAL, corrections INT);
    CREATE TABLE strokes (page INT, id INT, size INT, points TEXT, PRIMARY KEY (page, id));
    CREATE TABLE corrections (id INTEGER PRIMARY KEY AUTOINCREMENT, page INT, content BLOB);
    CREATE TABLE tabs (id INTEGER PRIMARY KEY, changes INT)
    """,
    """
    ALTER TABLE pages ADD COLUMN domain TEXT;
    ALTER TABLE pages ADD COLUMN name TEXT;
    ALTER TABLE pages ADD COLUMN deleted REAL;
    ALTER TABLE pages ADD COLUMN source TEXT;
    ALTER TABLE strokes ADD COLUMN version INT DEFAULT 0;
    ALTER TABLE strokes ADD COLUMN pen TEXT;
    ALTER TABLE strokes ADD COLUMN text TEXT;
    ALTER TABLE corrections ADD COLUMN parent INT DEFAULT 0;
    CREATE TABLE domains (location TEXT PRIMARY KEY)
    """,
)


class StorageError(InklogicError):
    """The database failed. Nothing was changed, so the request can be retried."""


class PageRecord(NamedTuple):
    id: int
    revision: int = 0  # incremented by every change
    changed: float = 0  # Unix time
    corrections: int = 0  # the current version; 0 for none
    domain: str | None = None  # None in pages from format version 1
    name: str | None = None
    deleted: float | None = None  # Unix time
    source: str | None = None  # for an imported page, the result of `serialize_source`


class PageElement(NamedTuple):
    """A stroke or, with `text`, a caption whose points are two corners of its box."""

    id: int  # sorts in drawing order
    version: int  # differs whenever the points do
    points: Floats  # (n, 2) or (n, 3)
    pen: Pen = Pen()
    text: str | None = None


def serialize_source(is_traced: bool, bindings: Iterable[Binding]) -> str:
    """Return what recognition uses of an imported file, besides its elements, as JSON."""
    return json.dumps([is_traced, list(bindings)])


def build_sketch(elements: Iterable[PageElement], source: str | None = None) -> tuple[Sketch, list[int]]:
    """Return the sketch, and the element id of each of its strokes."""
    strokes, captions = [], []
    for element in elements:
        if element.text is None:
            strokes.append(element)
        else:
            (left, top), (right, bottom) = element.points[[0, -1], :2].tolist()
            captions.append(Caption(element.text, left, top, right, bottom, element.pen.colour))
    pens = tuple(stroke.pen for stroke in strokes)
    points = tuple(stroke.points for stroke in strokes)
    sketch = Sketch(points, pens=pens if set(pens) - {Pen()} else (), captions=tuple(captions))
    if source:
        is_traced, rows = json.loads(source)
        bindings = tuple(Binding(*(field and tuple(field) for field in row)) for row in rows)
        sketch = replace(sketch, is_traced=is_traced, bindings=bindings)
    return sketch, [stroke.id for stroke in strokes]


class PageTransaction:
    """Reads and writes inside one transaction of a PageStore."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._execute = connection.execute

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Roll back the block's writes if it raises an InklogicError."""
        self._execute("SAVEPOINT change")
        try:
            yield
        except InklogicError:
            self._execute("ROLLBACK TO change")
            raise
        finally:
            self._execute("RELEASE change")

    def _fetch_value(self, query: str, *parameters: object) -> Any:
        row = self._execute(query, parameters).fetchone()
        return row and row[0]

    def get_setting(self, name: str) -> Any:
        return self._fetch_value("SELECT value FROM settings WHERE name = ?", name)

    def set_setting(self, name: str, value: int | str) -> None:
        self._execute("REPLACE INTO settings VALUES (?, ?)", [name, value])

    def get_change_count(self, tab_id: int) -> int:
        """Return the sequence number of the last change that a browser tab has delivered."""
        return self._fetch_value("SELECT changes FROM tabs WHERE id = ?", tab_id) or 0

    def set_change_count(self, tab_id: int, count: int) -> None:
        self._execute("REPLACE INTO tabs VALUES (?, ?)", [tab_id, count])

    def list_domains(self) -> list[str]:
        return [location for (location,) in self._execute("SELECT location FROM domains ORDER BY location")]

    def add_domain(self, location: str) -> None:
        self._execute("INSERT OR IGNORE INTO domains VALUES (?)", [location])

    def list_pages(self) -> list[tuple[PageRecord, int]]:
        """Return the pages that have ink or a name, newest first, each with its element count."""
        rows = self._execute(
            "SELECT *, (SELECT count(*) FROM strokes WHERE page = pages.id) AS element_count FROM pages"
            " WHERE element_count OR name != '' ORDER BY id DESC"
        )
        return [(PageRecord(*row[:-1]), row[-1]) for row in rows]

    def get_page(self, page_id: int) -> PageRecord:
        """Return the page's record, which is blank if the page was never changed."""
        row = self._execute("SELECT * FROM pages WHERE id = ?", [page_id]).fetchone()
        return PageRecord(*row) if row else PageRecord(page_id)

    def update_page(self, page_id: int, **fields: Any) -> None:
        page = self.get_page(page_id)
        page = page._replace(revision=page.revision + 1, changed=time.time(), **fields)
        self._execute("REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?)", page)

    def purge_trash(self, deleted_before: float) -> None:
        """Permanently erase the pages that were deleted before this Unix time."""
        for table, column in (("strokes", "page"), ("corrections", "page"), ("pages", "id")):
            self._execute(
                f"DELETE FROM {table} WHERE {column} IN (SELECT id FROM pages WHERE deleted < ?)",
                [deleted_before],
            )

    def read_elements(
        self, page_id: int, cache: Mapping[int, PageElement] | None = None
    ) -> dict[int, PageElement]:
        """Return the elements by id, in order. Those that are current in `cache` are not parsed again."""
        versions = self._execute("SELECT id, version FROM strokes WHERE page = ? ORDER BY id", [page_id])
        elements = {}
        for element_id, version in versions.fetchall():
            element = cache.get(element_id) if cache else None
            if element is None or element.version != version:
                query = "SELECT points, pen, text FROM strokes WHERE page = ? AND id = ?"
                points, pen, text = self._execute(query, [page_id, element_id]).fetchone()
                coordinates = np.array(json.loads(points), dtype=float)
                element = PageElement(element_id, version, coordinates, Pen(*json.loads(pen or "[]")), text)
            elements[element_id] = element
        return elements

    def replace_elements(self, page_id: int, erased_ids: Iterable[int], added: list[PageElement]) -> None:
        """Erase and add elements. Raise LimitError, after writing, if the page has become too large."""
        for element_id in erased_ids:
            self._execute("DELETE FROM strokes WHERE page = ? AND id = ?", [page_id, element_id])
        for element_id, version, points, pen, text in added:
            row = [
                page_id,
                element_id,
                len(points),
                json.dumps(points.tolist()),
                version,
                json.dumps(pen),
                text,
            ]
            self._execute("REPLACE INTO strokes VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        if added:
            query = "SELECT count(*), total(size) FROM strokes WHERE page = ?"
            stroke_count, point_count = self._execute(query, [page_id]).fetchone()
            check_ink_size(stroke_count, point_count, "the page is ")

    def read_corrections(self, page_id: int) -> list[Correction]:
        version = self.get_page(page_id).corrections
        content = self._fetch_value(
            "SELECT content FROM corrections WHERE id = ? AND page = ?", version, page_id
        )
        return parse_corrections(content, "the pad's corrections").get(1, []) if content else []

    def write_corrections(self, page_id: int, version: int, corrections: list[Correction]) -> None:
        """Make `corrections` current under the new id `version`. Earlier versions are kept for undo."""
        row = [version, page_id, serialize_corrections({1: corrections}), self.get_page(page_id).corrections]
        self._execute("REPLACE INTO corrections VALUES (?, ?, ?, ?)", row)
        self.update_page(page_id, corrections=version)

    def get_parent_version(self, page_id: int, version: int) -> int | None:
        """Return the version of the corrections that `version` replaced, or None if it is unknown."""
        query = "SELECT parent FROM corrections WHERE id = ? AND page = ?"
        parent: int | None = self._fetch_value(query, version, page_id)
        return parent


class PageStore:
    def __init__(self, directory: Path) -> None:
        self._path, self._lock = directory / FILE_NAME, threading.Lock()
        try:
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.touch(mode=0o600)
            self._connection = sqlite3.connect(
                self._path, timeout=BUSY_TIMEOUT_SECONDS, isolation_level=None, check_same_thread=False
            )
            self._connection.execute("PRAGMA secure_delete = ON")
        except (OSError, sqlite3.Error) as cause:
            raise StorageError(f"{self._path}: cannot store the pad's pages here: {cause}") from None
        with self.begin() as transaction:
            self._migrate()
            transaction.purge_trash(time.time() - TRASH_SECONDS)
            self.token: str = transaction.get_setting("token") or secrets.token_urlsafe(24)
            transaction.set_setting("token", self.token)

    def _migrate(self) -> None:
        (version,) = self._connection.execute("PRAGMA user_version").fetchone()
        if version > len(MIGRATIONS):
            raise StorageError(
                f"{self._path}: format version {version}; this inklogic reads up to {len(MIGRATIONS)}"
            )
        for migration in MIGRATIONS[version:]:
            for statement in migration.split(";"):  # executescript would commit the transaction
                self._connection.execute(statement)
        self._connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    @contextmanager
    def begin(self) -> Iterator[PageTransaction]:
        try:
            with self._lock, self._connection:
                self._connection.execute("BEGIN IMMEDIATE")
                yield PageTransaction(self._connection)
        except sqlite3.Error as cause:
            raise StorageError(f"{self._path}: {cause}") from None

    def close(self) -> None:
        self._connection.close()
