"""The sketch view's key bindings."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from inklogic.tui.screens.base import ZOOM_BINDINGS
from inklogic.tui.screens.correcting import CorrectingView


class SketchView(CorrectingView):
    NAME = "sketch"
    HELP_TEXT = (
        "Click a symbol on the page or in the table. Drag on the page to recognise only that region. "
        "The wheel zooms; the arrows or the right button pan. Ctrl-click marks one stroke. "
        "Moving through the lower pane lights up the ink concerned."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "w", "why_not", "Why not", tooltip="Ask why this symbol, or the marked ink, is not another label"
        ),
        Binding("c", "label", "Correct", tooltip="Correct the label, or make the marked ink one symbol"),
        Binding("l", "layer", "Layer", tooltip="Colour by primitives, groups, links and nets, or errors"),
        Binding("m", "method", "Method", tooltip="Recognise by another method, and see what changes"),
        Binding("f", "files", "Files", tooltip="Show or hide the list of files"),
        Binding("x", "export", "Export", tooltip="Write the diagram to a file"),
        Binding("u", "undo", "Undo", tooltip="Undo the last correction"),
        Binding("s", "sort", "Sort", tooltip="Sort the symbols by doubt, or in order of drawing"),
        Binding("e", "source", "Rule", tooltip="Open the rule's source line"),
        Binding("t", "type('text')", "Text", tooltip="Type the symbol's text or name"),
        Binding("v", "type('value')", "Value", tooltip="Type the symbol's value"),
        Binding("k", "link", "Link", tooltip="Correct a link's ends, or the owner of writing"),
        Binding("j", "net", "Net", show=False, tooltip="Join two nets, or split one"),
        Binding("space", "mark", "Mark", tooltip="Mark the symbol's ink, to group or teach it"),
        Binding("g", "group", "Group", tooltip="Make one symbol of strokes, by their numbers"),
        Binding("a", "teach", "Teach", tooltip="Teach the marked ink, or the symbol's, as a shape"),
        Binding("o", "open", "Open", tooltip="Open a file or directory"),
        Binding("U", "undo(True)", "Redo", show=False, tooltip="Redo what was undone"),
        Binding(
            "X", "withdraw", "Withdraw", show=False, tooltip="List the page's corrections, and withdraw one"
        ),
        Binding("slash", "focus('#filter')", "Filter", show=False, tooltip="Filter the symbols"),
        Binding("i", "next_tab", "Next tab", show=False, tooltip="Turn to Why, Changes, Layer or Faults"),
        Binding("n", "step(1)", "Next symbol", show=False, tooltip="Select the next symbol"),
        Binding("p", "step(-1)", "Previous symbol", show=False, tooltip="Select the previous symbol"),
        Binding("right_square_bracket", "file(1)", "Next file", show=False, tooltip="Open the next file"),
        Binding(
            "left_square_bracket", "file(-1)", "Previous file", show=False, tooltip="Open the previous file"
        ),
        Binding(
            "right_curly_bracket", "page(1)", "Next page", show=False, tooltip="Open the file's next page"
        ),
        Binding(
            "left_curly_bracket", "page(-1)", "Previous page", show=False, tooltip="Open its previous page"
        ),
        *ZOOM_BINDINGS,
        Binding("r", "region", "Region", show=False, tooltip="Recognise only the ink that is in sight"),
        Binding("escape", "back", "Back", show=False, tooltip="Clear the filter, the marks or the region"),
    ]

    def action_teach(self) -> None:
        if self.renderer and (ink := self.selected_ink):
            self.app.call_later(self.app.teach_strokes, self.renderer.get_strokes(ink))
