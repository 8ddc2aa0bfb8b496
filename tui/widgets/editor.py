"""A text area with syntax highlighting and inline fault messages."""

import re
from collections.abc import Sequence

from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.widgets import TextArea

from inklogic import printable
from inklogic.tui.backend.domains import Diagnostic
from inklogic.tui.tones import ERROR, WARNING, WRITING, get_hue, get_style

_TONES = {
    "comment": WRITING,
    "string": get_hue(2),
    "keyword": get_hue(5),
    "kind": get_hue(6),
    "number": get_hue(1),
    "name": get_hue(0),
}
_SHAPES = re.compile(
    r"""(?P<comment>\#.*) | (?P<string>"[^"]*"?)
    | (?<![\w.-]) (?: (?P<number>[0-9]*\.?[0-9]+|required)
        | (?P<keyword>version|shape|part|form|is|label|link|from|to|writing|wiring|nest|import|expect
            |port|point|tolerance|group|example|optional|not|or|more|cost|loosely|mirrored|any\ orientation)
        | (?P<kind>line|arc|ellipse|curve) ) (?![\w.-])
    | (?:(?<=\ \ )|(?<=\t)|(?<=not\ )) (?P<name>[^\W\d][\w-]*) (?=\ )""",
    re.VERBOSE,
)
_PROGRAM = re.compile(
    r"""(?P<comment>%.*) | (?P<string>"[^"]*"?) | (?P<keyword>\#\w+|\bnot\b|:-|:~)
    | \b (?: (?P<number>[0-9]+) | (?P<kind>[A-Z_]\w*) | (?P<name>[a-z]\w*)(?=\() )""",
    re.VERBOSE,
)


def highlight_line(line: str, is_dark: bool, is_program: bool = False) -> Text:
    line = re.sub(
        r"[\x00-\x08\x0a-\x1f\x7f-\x9f]", "\ufffd", line
    )  # same length, so that cursor columns stay valid
    text = Text(line, end="", no_wrap=True)
    for match in (_PROGRAM if is_program else _SHAPES).finditer(line):
        text.stylize(get_style(_TONES[str(match.lastgroup)], is_dark), *match.span())
    return text


class RuleEditor(TextArea):
    is_program = False
    faults: Sequence[Diagnostic] = ()

    def on_key(self, event: events.Key) -> None:
        """Indent a new line like the one before it, and one level more after a colon."""
        if event.key == "enter" and not self.read_only:
            event.prevent_default().stop()
            start, end = sorted(self.selection)
            before = self.document.get_line(start[0])[: start[1]]
            indent = before[: len(before) - len(before.lstrip())]
            if before.partition("#")[0].rstrip().endswith(":"):
                indent += "\t" if "\t" in indent else " " * self.indent_width
            self.replace(f"\n{indent}", start, end, maintain_selection_offset=False)

    def mark(self, faults: Sequence[Diagnostic]) -> None:
        self.faults = faults
        self.notify_style_update()  # clears the cache of rendered lines
        self.refresh()

    def validate_virtual_size(self, size: Size) -> Size:
        """Extend the width to the widget's, because a fault message can be longer than every line."""
        return size.with_width(max(size.width, self.size.width - 1))

    def get_line(self, line_index: int) -> Text:
        is_dark = self.app.current_theme.dark
        text = highlight_line(self.document.get_line(line_index), is_dark, self.is_program)
        if fault := next((fault for fault in self.faults if fault.line == line_index + 1), None):
            style = get_style(ERROR if fault.is_error else WARNING, is_dark)
            text.stylize(style + Style(underline=True), fault.column - 1)
            text.append(f"  ◀ {printable(fault.message)}", style + Style(italic=True))
        return text
