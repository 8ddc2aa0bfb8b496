"""Regenerate docs/tui.svg from the bundled examples: python -m tests.support.screenshot"""

import asyncio
import re
from html import escape, unescape
from pathlib import Path

from inklogic.tui.backend.process import Backends
from tests.support.user import User

WIDTH, HEIGHT = 12.2, 24.4
DOTS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))  # of each bit
TEXT = re.compile(r'<text class="([^"]+-r\d+)" x="([\d.]+)" y="([\d.]+)"[^>]*>([^<]*)</text>')


def position_text(match):
    """Position each word explicitly, and draw Braille as paths: few monospace fonts include it."""
    name, left, y, text = match[1], float(match[2]), float(match[3]), unescape(match[4])
    dots = "".join(
        f"M{left + WIDTH * (index + 0.1 + dot_x / 2):.0f} {y + HEIGHT * (dot_y / 4 - 0.7):.0f}h4v4h-4z"
        for index, character in enumerate(text)
        for bit, (dot_x, dot_y) in enumerate(DOTS)
        if "\u2800" < character <= "\u28ff" and ord(character) >> bit & 1
    )
    words = (
        f'<text class="{name}" x="{left + WIDTH * word.start():.1f}" y="{y:g}" '
        f'textLength="{WIDTH * len(word[0]):.1f}">{escape(word[0])}</text>'
        for word in re.finditer(r"[^\s\u2800-\u28ff]{1,20}", text)
    )
    return "".join([*words, f'<path class="{name}" d="{dots}"/>' * bool(dots)])


async def capture_screenshot(backends):
    async with User.open_app(backends, size=(132, 40)) as user:
        await user.press("f", "n", "n")
        return user.app.export_screenshot(title="inklogic tui")


if __name__ == "__main__":
    backends = Backends.create()
    try:
        svg = asyncio.run(capture_screenshot(backends))
    finally:
        backends.close()
    svg = re.sub(r"@font-face \{.*?\}|<!--.*?-->", "", svg, flags=re.DOTALL)  # these name other sites
    svg = TEXT.sub(position_text, svg).replace("Fira Code,", "Fira Code, DejaVu Sans Mono, Menlo, Consolas,")
    (Path(__file__).parents[2] / "docs" / "tui.svg").write_text(svg, encoding="utf-8")
