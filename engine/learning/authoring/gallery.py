"""Draws what each shape description means."""

from dataclasses import dataclass
from itertools import cycle

from inklogic.core.arrays import Floats
from inklogic.core.colors import PALETTE
from inklogic.core.printable import printable
from inklogic.core.workers.jobs import open_job_runner
from inklogic.geometry.drawing.panel_grid import PanelGrid
from inklogic.language.domain import DomainLike, load_domain
from inklogic.language.forms import Form
from inklogic.learning.authoring.portrait_builder import draw_form_parts
from inklogic.output.braille import render_braille

BRAILLE_ROWS = 7
MIN_FORMS_FOR_POOL = 8


@dataclass(frozen=True, eq=False)
class Gallery:
    title: str
    drawings: list[tuple[Form, list[list[Floats]]]]  # the strokes of each part

    def __str__(self) -> str:
        return "\n\n".join(
            "\n".join(
                [
                    printable(f"{_format_caption(form)}  ({form.source})"),
                    *(
                        f"    {line}"
                        for line in render_braille([path for paths in parts for path in paths], BRAILLE_ROWS)
                    ),
                ]
            )
            for form, parts in self.drawings
        )

    def svg(self) -> str:
        sheet = PanelGrid(self.title, max(len(self.drawings), 1))
        for form, parts in self.drawings:
            panel = sheet.add_panel(_format_caption(form), [path for paths in parts for path in paths])
            for part, paths, color in zip(form.parts, parts, cycle(PALETTE)):
                for path in paths:
                    panel.draw_line(panel.to_pixels(path), color, 2)
                panel.draw_text(part.name, panel.to_pixels(paths[0][len(paths[0]) // 3]) + [0, -9], color)  # noqa: RUF005
        return sheet.to_svg()


def _format_caption(form: Form) -> str:
    return ", ".join([form.label, *form.names])


def show(domain: DomainLike, shape: str | None = None, progress: bool = False) -> Gallery:
    """Return drawings of every form of `shape`, or else of the first form of each shape."""
    loaded = load_domain(domain)
    if shape is None:
        forms = list({form.label: form for form in reversed(loaded.forms)}.values())[::-1]
    else:
        loaded.check_shape(shape)
        forms = [form for form in loaded.forms if form.label == shape]
    with open_job_runner(progress, processes=len(forms) > MIN_FORMS_FOR_POOL) as run_jobs:
        drawings = run_jobs("drawing", draw_form_parts, [(loaded, form) for form in forms])
    paths = ([part.paths for part in parts] for parts in drawings)
    return Gallery(loaded.directory.name, list(zip(forms, paths, strict=True)))
