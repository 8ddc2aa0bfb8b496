"""The corrections file beside an ink file. Strokes are identified by digest, so their order may change."""

import hashlib
import json
import operator
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from inklogic import domains
from inklogic.core.errors import InklogicError
from inklogic.core.files import read_bytes, write_atomically
from inklogic.core.sketch import Sketch, Span
from inklogic.formats.sources import STANDARD_INPUT
from inklogic.language.domain import Domain

VERSION = 3
READABLE_VERSIONS = (2, 3)  # an entry of version 2 names no domain
CORRECTIONS_SUFFIX = ".corrections.json"
MAX_CORRECTIONS_MEGABYTES = 16
ROLES = ("source", "target", "owner")
INK_FIELDS = ("ink", *ROLES, "join", "split")

# For each span: (stroke digest, index among the strokes with that digest, first point, last point).
type InkReference = tuple[tuple[str, int, int, int], ...]


@dataclass(frozen=True)
class Correction:
    """A field that is None is unconstrained. An empty source, target or owner means that there is none."""

    ink: InkReference
    label: str | None = None
    source: InkReference | None = None
    target: InkReference | None = None
    owner: InkReference | None = None
    text: str | None = None
    value: str | None = None
    domain: str | None = None  # the bundled name or absolute directory of the domain that it was made in
    assumed_domain: str | None = None  # set instead of `domain` if the user specified none
    # Ink that is on the same net as `ink`, or on another. The ports are set for symbols that are not wires.
    join: InkReference | None = None
    split: InkReference | None = None
    port: str | None = None
    other_port: str | None = None

    @property
    def endpoints(self) -> frozenset[tuple[InkReference, str | None]]:
        """The two sides of a join or a split. Empty for any other correction."""
        other = self.join or self.split
        return frozenset([(self.ink, self.port), (other, self.other_port)] if other else [])

    @property
    def ink_references(self) -> dict[str, InkReference]:
        """The reference in `ink`, and in each role that is set, by field name."""
        return {name: value for name in INK_FIELDS if (value := getattr(self, name)) is not None}

    @property
    def typed_part(self) -> Correction | None:
        """A correction with only this one's text and value, or None if it has neither."""
        typed = replace(self, label=None, source=None, target=None, owner=None)
        return None if self.text is None and self.value is None else typed

    def applies_to(self, domain: Domain) -> bool:
        """Return False if it assumed another domain, since the user may have meant the ids of `domain`."""
        return self.assumed_domain is None or domains.DIRECTORY / self.assumed_domain in domain.directories


class StrokeDigests:
    """Converts between a sketch's spans and position-independent ink references."""

    def __init__(self, sketch: Sketch) -> None:
        self.stored = sketch.stored or sketch.strokes
        self._digests = [
            hashlib.sha256((stroke[:, :2] + 0.0).astype("<f8").tobytes()).hexdigest()[:16]
            for stroke in self.stored
        ]
        self._strokes_by_digest: dict[str, list[int]] = defaultdict(list)
        for index, digest in enumerate(self._digests):
            self._strokes_by_digest[digest].append(index)

    def create_reference(self, spans: Iterable[Span]) -> InkReference:
        return tuple(
            (self._digests[stroke], self._strokes_by_digest[self._digests[stroke]].index(stroke), first, last)
            for stroke, first, last in sorted(spans)
        )

    def resolve_reference(self, reference: InkReference) -> tuple[Span, ...] | None:
        """Return the spans of `reference`, or None if any of its strokes was changed or erased."""
        spans = []
        for digest, occurrence, first, last in reference:
            strokes = self._strokes_by_digest.get(digest, [])
            if occurrence >= len(strokes) or last >= len(self.stored[strokes[occurrence]]):
                return None
            spans.append(Span(strokes[occurrence], first, last))
        return tuple(spans)

    def find_remaining_spans(self, reference: InkReference) -> tuple[Span, ...]:
        """Return the spans of `reference` whose strokes are unchanged."""
        return tuple(span for entry in reference for span in self.resolve_reference((entry,)) or ())

    def find_strokes(self, correction: Correction) -> set[int]:
        references = correction.ink_references.values()
        return {span.stroke for reference in references for span in self.find_remaining_spans(reference)}


def get_corrections_path(ink_file: str) -> Path:
    return Path(ink_file + CORRECTIONS_SUFFIX)


def require_corrections_path(sketch: Sketch) -> Path:
    """Return the path of the sketch's corrections file. Raise InklogicError if it has no ink file."""
    if sketch.file in (None, STANDARD_INPUT):
        raise InklogicError("corrections are kept beside the ink's file, so save the ink first")
    return get_corrections_path(str(sketch.file))


def load_corrections(sketch: Sketch) -> list[Correction]:
    """Return the stored corrections of the sketch's page. The only page of a file counts as page 1."""
    if sketch.file in (None, STANDARD_INPUT):
        return []
    return _read_corrections_file(require_corrections_path(sketch)).get(sketch.page or 1, [])


def get_stored_domain(sketch: Sketch) -> str | None:
    """Return the domain of the page's latest correction that names one, or None."""
    stored = (correction.domain for correction in reversed(load_corrections(sketch)))
    name = next(filter(None, stored), None)
    if name and name not in domains.list_domain_names() and not Path(name).is_dir():
        raise InklogicError(
            f"{sketch.name}: its corrections were made in the domain {name}, which does not exist;"
            " specify the domain"
        )
    return name


def save_corrections(sketch: Sketch, corrections: Sequence[Correction]) -> None:
    path = require_corrections_path(sketch)
    write_atomically(
        path, serialize_corrections({**_read_corrections_file(path), sketch.page or 1: corrections})
    )


def _read_corrections_file(path: Path) -> dict[int, list[Correction]]:
    if not os.path.lexists(path):
        return {}
    return parse_corrections(read_bytes(path, MAX_CORRECTIONS_MEGABYTES, InklogicError), str(path))


def parse_corrections(content: bytes, name: str) -> dict[int, list[Correction]]:
    """Return the corrections by page number, from 1. `name` identifies `content` in error messages."""
    pages: dict[int, list[Correction]] = {}
    try:
        parsed = json.loads(content)
        if parsed["version"] not in READABLE_VERSIONS:
            raise InklogicError(
                f"{name}: format version {parsed['version']!r}; this inklogic reads versions 2 and {VERSION}"
            )
        for entry in parsed["corrections"]:
            pages.setdefault(operator.index(entry.pop("page", 1)), []).append(_parse_correction(entry))
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as cause:
        raise InklogicError(f"{name}: not a valid corrections file ({cause}); repair or remove it") from None
    return pages


def _parse_correction(entry: dict[str, Any]) -> Correction:
    values: dict[str, Any] = {}
    for name, value in entry.items():
        if name not in {field.name for field in fields(Correction)}:
            raise ValueError(f"unknown field {name!r}")
        if name in INK_FIELDS:
            values[name] = tuple(
                (str(digest), *map(operator.index, (occurrence, first, last)))
                for digest, occurrence, first, last in value
            )
            if any(min(occurrence, first) < 0 or last < first for _, occurrence, first, last in values[name]):
                raise ValueError(f"{name} has an invalid span")
        elif isinstance(value, str):
            values[name] = value
        else:
            raise ValueError(f"{name} is not a string")
    if not values["ink"]:
        raise ValueError("a correction has no ink")
    return Correction(**values)


def serialize_corrections(pages: Mapping[int, Sequence[Correction]]) -> bytes:
    entries = (
        {"page": page} | {name: value for name, value in asdict(correction).items() if value is not None}
        for page in sorted(pages)
        for correction in pages[page]
    )
    lines = ",".join(f"\n  {json.dumps(entry)}" for entry in entries)
    return f'{{"version": {VERSION}, "corrections": [{lines}\n]}}\n'.encode()
