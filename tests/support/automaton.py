"""Generates the ink of the tutorial and of the state_machine domain. Run it to write those files again."""

import re
from pathlib import Path

import numpy as np

from inklogic import domains, recognize
from tests.support.drawing import SketchBuilder

DIRECTORY = Path(__file__).parents[2] / "docs" / "tutorial"


def _draw_arc(x, y, radius, start, stop):
    angles = np.radians(np.linspace(start, stop, 24))
    return np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)])


def draw_trap(page, x, y):
    """A box with a cross in it."""
    box = [(x - 45, y - 45), (x - 45, y + 45), (x + 45, y + 45), (x + 45, y - 45), (x - 45, y - 45)]
    diagonals = [page.pen((x - 45, y - offset), (x + 45, y + offset)) for offset in (45, -45)]
    return page.add("trap", [page.pen(*box), *diagonals])


def draw_automaton(seed=0, final_label="accepting_state", has_trap=True):
    page = SketchBuilder(seed)

    def draw_state(x, word):
        name = page.oval("state", x, 0, 52, 52)
        page.text(word, x, 0, name)
        return name

    def draw_arrow(label, source, target, path, word=None, position=None):
        tip = np.array(path[-1], dtype=float)
        back = 18 * (path[-2] - tip) / np.hypot(*(path[-2] - tip))
        one, other = (tip + back + side * back[::-1] * [-0.6, 0.6] for side in (1, -1))
        name = page.add(
            label, [page.pen(*path, step=3), page.pen(one, tip, other, step=3)], source=source, target=target
        )
        if word:
            page.text(word, *position, name)

    first, second = draw_state(0, "S"), draw_state(260, "T")
    last = page.add(final_label, [page.pen(*_draw_arc(520, 0, radius, 0, 372)) for radius in (62, 48)])
    page.text("U", 520, 0, last)
    draw_arrow("start_arrow", None, first, [(-190, 0), (-55, 0)])
    draw_arrow("transition", first, second, [(55, 0), (205, 0)], "A", (130, -28))
    draw_arrow("self_loop", second, second, _draw_arc(260, -88, 46, 122, 418), "D", (260, -165))
    draw_arrow("transition", second, last, [(315, 0), (455, 0)], "E", (385, -28))
    if has_trap:
        draw_arrow("transition", second, draw_trap(page, 260, 240), [(260, 56), (260, 192)], "H", (290, 120))
    return page


def draw_state_machine(seed=0):
    return draw_automaton(seed, "final_state", has_trap=False)


def read_tutorial_shapes():
    tutorial = (DIRECTORY.parent / "tutorial.md").read_text(encoding="utf-8")
    return re.search(r"```shapes\n(.*?)```", tutorial, re.DOTALL)[1]


def draw_underlined_word(word, rng):
    """Return two linked states, `word` beside or below one, and last its underline. `word` is 1 high."""
    page = SketchBuilder(int(rng.integers(1000)))
    for x in (0, 260):
        page.oval("state", x, 0, 52, 52)
    page.strokes += [page.pen((55, 0), (205, 0)), page.pen((187, -11), (205, 0), (187, 11), step=3)]
    points = (letter_height := rng.uniform(16, 28)) * np.concatenate(word)
    width, height = np.ptp(points, axis=0)
    left, bottom = [(325, 0), (-65 - width, 0), (260 - width, 68 + height)][rng.integers(3)]
    offset = [left - points[:, 0].min(), bottom - points[:, 1].max()]
    page.strokes += [letter_height * stroke + offset for stroke in word]
    y, overhang = bottom + rng.uniform(1, 7), rng.uniform(-3, 8)
    return [*page.strokes, page.pen((left - overhang, y), (left + width + overhang, y))]


def find_linked_underlines(words, domain, seed):
    """Return the indices of the `words` whose underline becomes part of a link."""
    rng, failures = np.random.default_rng(seed), []
    for index, word in enumerate(words):
        strokes = draw_underlined_word(word, rng)
        symbols = recognize(strokes, domain, transcribe=False).symbols
        linked = {span.stroke for symbol in symbols if symbol.label in domain.links for span in symbol.ink}
        assert 2 in linked, "the true arrow must be found"
        if len(strokes) - 1 in linked:
            failures.append(index)
    return failures


def draw_isolated_trap():
    page = SketchBuilder(seed=5)
    draw_trap(page, 0, 0)
    return page


if __name__ == "__main__":
    draw_automaton().save(DIRECTORY / "machine.inkml")
    draw_isolated_trap().save(DIRECTORY / "trap.inkml")
    draw_state_machine().save(domains.DIRECTORY / "state_machine/examples/generated.inkml", labelled=True)
