"""Error messages for file types that hold no readable ink."""

import re

from inklogic.core.errors import InkError

INPUT_HINT = "supply the drawing app's own file, a PDF, an SVG, a photo or a table of points"
_SIGNATURES = {
    rb"\x00\x00..ftyp": "a video; supply one frame as a photo",
    rb"\xe4\x52\x5c\x7b\x8c\xd8": "a OneNote section; export its page as a PDF",
}


class NotInkError(InkError):
    """A valid file of another kind. In a directory, it is skipped."""


def refuse_other_files(content: bytes) -> None:
    for signature, message in _SIGNATURES.items():
        if re.match(signature, content, re.DOTALL):
            raise NotInkError(f"this is {message}")
