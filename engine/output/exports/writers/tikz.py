"""A LaTeX document with one TikZ picture. Each figure is a node, and what belongs to it moves with it."""

from math import degrees

import numpy as np

from inklogic.core.arrays import Floats
from inklogic.output.exports.context import ExportContext
from inklogic.output.exports.neat.neatening import build_picture
from inklogic.output.exports.neat.picture import LINE_HEIGHT, Figure, Path, Picture, Style, TextBlock
from inklogic.output.exports.writers.latex import declare_missing_characters, escape_latex
from inklogic.output.exports.writers.paths import format_number, iterate_steps

POINTS_PER_PIXEL = 0.75
MAX_SIZE_POINTS = 12_000  # TeX has no length over 16,383 pt
STEPS_PER_LINE = 6
_PREAMBLE = r"""\documentclass[tikz,border=6pt]{standalone}
\usepackage[T1]{fontenc}
\usepackage{amssymb}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usetikzlibrary{arrows.meta,shapes.geometric}"""


def write_page(context: ExportContext) -> str:
    picture = build_picture(context)
    formatter = _TikzFormatter(picture)
    body = [
        line
        for figure_id, figure in picture.figures.items()
        for line in formatter.format_figure(figure_id, figure)
    ]
    for connector in picture.connectors:
        arrows = ["-".join("Stealth" * head for head in connector.heads)] * any(connector.heads)
        body.append(formatter.format_path(connector.line, connector.style, *connector.ends, options=arrows))
    for group in picture.ink_groups:
        owner = group.symbol.owner
        body += [
            formatter.format_path(Path(stroke.points), stroke.style, owner, owner, owner)
            for stroke in group.strokes
        ]
    body += map(formatter.format_text, picture.texts)
    colors = sorted(
        {style.color for _, _, style in picture.iterate_paths()} | {text.colour for text in picture.texts}
    )
    options = (
        f"x={formatter.scale:g}pt, y={-formatter.scale:g}pt, line cap=round, line join=round, inner sep=0pt"
    )
    return "\n".join(
        [
            _PREAMBLE,
            *declare_missing_characters(body),
            r"\begin{document}",
            *(rf"\definecolor{{ink{color[1:]}}}{{HTML}}{{{color[1:].upper()}}}" for color in colors),
            rf"\begin{{tikzpicture}}[{options}]",
            *body,
            r"\end{tikzpicture}",
            r"\end{document}",
        ]
    )


class _TikzFormatter:
    def __init__(self, picture: Picture) -> None:
        self.figures, (self.origin, high) = picture.figures, picture.bounds
        self.scale = min(POINTS_PER_PIXEL, MAX_SIZE_POINTS / max(1, *(high - self.origin)))

    def format_length(self, pixels: float) -> str:
        return f"{format_number(pixels * self.scale)}pt"

    def format_point(self, point: Floats, anchor: str | None = None) -> str:
        if anchor not in self.figures:
            return "({},{})".format(*map(format_number, (point - self.origin).tolist()))
        x, y = map(format_number, (point - self.figures[anchor].center).tolist())
        return f"([shift={{({x},{y})}}]{anchor}.center)"

    def format_pen(self, style: Style, is_filled: bool) -> list[str]:
        color = f"ink{style.color[1:]}"
        options = [f"draw={color}", f"line width={self.format_length(style.width)}"]
        return options + ["dashed"] * style.is_dashed + [f"fill={color}"] * is_filled

    def format_figure(self, figure_id: str, figure: Figure) -> list[str]:
        shape = figure.look.tikz if figure.is_canonical else None
        options = [shape, *self.format_pen(figure.style, figure.look.filled)] if shape else []
        options += [
            f"minimum {side}={self.format_length(n)}"
            for side, n in zip(("width", "height"), figure.size, strict=True)
        ]
        options += [f"rotate={format_number(-degrees(figure.angle))}"] if figure.angle else []
        node = rf"\node[{', '.join(options)}] ({figure_id}) at {self.format_point(figure.center)} {{}};"
        return [
            node,
            *(
                self.format_path(path, figure.style, figure_id, figure_id, figure_id)
                for path in figure.paths
                if not shape
            ),
        ]

    def format_path(
        self,
        path: Path,
        style: Style,
        start: str | None,
        end: str | None,
        within: str | None = None,
        options: list[str] | None = None,
    ) -> str:
        """Return a path anchored to figures: its ends to `start` and `end`, or all of it to `within`."""
        options = [*(options or []), *self.format_pen(style, path.is_filled)]
        if within in self.figures:
            options.append(f"shift={{({within}.center)}}")
            path, start, end = path.translate(self.origin - self.figures[within].center), None, None
        path_steps, tokens = list(iterate_steps(path)), [self.format_point(path.points[0], start)]
        for index, step in enumerate(path_steps, 1):
            operation = (
                "--"
                if len(step) == 1
                else f".. controls {self.format_point(step[0])} and {self.format_point(step[1])} .."
            )
            tokens.append(
                f"{operation} {self.format_point(step[-1], end if index == len(path_steps) else None)}"
            )
        lines = (" ".join(tokens[n : n + STEPS_PER_LINE]) for n in range(0, len(tokens), STEPS_PER_LINE))
        return rf"\draw[{', '.join(options)}] " + "\n    ".join(lines) + " -- cycle" * path.is_closed + ";"

    def format_text(self, text: TextBlock) -> str:
        size, spacing = (self.format_length(value) for value in np.multiply(text.font_size, [1, LINE_HEIGHT]))
        font = rf"font=\sffamily\fontsize{{{size}}}{{{spacing}}}\selectfont"
        content = r"\\".join(f"{{{escape_latex(line)}}}" for line in text.lines)
        position = self.format_point(text.center, text.owner)
        return rf"\node[text=ink{text.colour[1:]}, align={text.align}, {font}] at {position} {{{content}}};"
