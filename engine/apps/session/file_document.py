"""A page of an ink file, whose corrections are in a file beside it."""

from typing import override

from inklogic.apps.session.document import CorrectionEdit, CorrectionUpdate, Document
from inklogic.core.files import lock_directory
from inklogic.core.sketch import Sketch
from inklogic.language.domain import Domain
from inklogic.learning.authoring.bundled import check_not_bundled
from inklogic.recognition.corrections.history import corrections_state
from inklogic.recognition.corrections.store import (
    Correction,
    load_corrections,
    require_corrections_path,
    save_corrections,
)
from inklogic.recognition.diagram import Diagram
from inklogic.recognition.pipeline import recognize


class FileDocument(Document[bytes | None]):
    """A version is the content of the corrections file, or None if there is no such file."""

    def __init__(self, sketch: Sketch, domain: Domain, method: str, diagram: Diagram | None = None) -> None:
        self.sketch, self.domain, self.method, self._diagram = sketch, domain, method, diagram

    @property
    @override
    def diagram(self) -> Diagram:
        if self._diagram is None:
            self._diagram = recognize(self.sketch, self.domain, self.method)
        return self._diagram

    @override
    def read_corrections(self) -> list[Correction]:
        return load_corrections(self.sketch)

    @override
    def update_corrections(self, update: CorrectionUpdate) -> CorrectionEdit[bytes | None]:
        directory, file = require_corrections_path(self.sketch).parent, str(self.sketch.file)
        check_not_bundled(file)
        with lock_directory(directory):
            before = corrections_state(file)
            save_corrections(self.sketch, update(self.read_corrections()))
            return CorrectionEdit(before, corrections_state(file))
