"""Generated pages with typed text and coloured pens."""

from inklogic import Sketch
from inklogic.core.sketch import Caption, Pen
from tests.support.drawing import SketchBuilder
from tests.support.schematics import Schematic

RED, BLUE = "#e03131", "#1971c2"


def caption(text, x, y, width=50):
    return Caption(text, x - width / 2, y - 9, x + width / 2, y + 9)


def sketch(page, *captions, pens=()):
    return Sketch(tuple(page.strokes), pens=tuple(pens), captions=captions)


def chart(step="Mix", branch="yes", note="a note"):
    """A red, dashed step, a blue arrow to a decision, and an arrow from that to data with handwriting."""
    page = SketchBuilder()
    page.process(200, 100)
    page.arrow((200, 138), (203, 242))
    pens = [Pen(RED, 4, is_dashed=True)] * 2 + [Pen(BLUE, 3)] * 2
    page.decision(208, 300)
    page.arrow((296, 300), (435, 308))
    page.data(520, 310)
    page.text("READ", 520, 310)
    pens += [Pen()] * (len(page.strokes) - len(pens))
    return sketch(page, caption(step, 200, 100), caption(branch, 360, 280), caption(note, 700, 0), pens=pens)


def divider(source="battery", degrees=90, texts=("12 V", "R1 = 2 kΩ", "R2\n1k", "out"), lower="resistor"):
    """A source on the left, and two parts in series on the right. At 90 degrees its first port is on top."""
    page = Schematic()
    top, bottom = sorted(page.part(source, 0, 200, degrees).values(), key=lambda position: position[1])
    one, other = (
        list(page.part(label, 300, y, 90).values()) for label, y in (("resistor", 100), (lower, 300))
    )
    page.wire(top, (0, 0), (300, 0), one[0])
    page.wire(one[1], other[0])
    page.wire((300, 200), (460, 200))
    page.wire(other[1], (300, 400), (0, 400), bottom)
    page.wire((150, 400), (150, 460))
    page.part("ground", 150, 460, 90)
    positions = (-75, 200), (350, 100), (350, 300), (495, 200)
    return sketch(
        page, *(caption(text, *position) for text, position in zip(texts, positions, strict=True) if text)
    )


def half_adder(names=("A", "B", "S", "C")):
    page = Schematic()
    upper, lower = page.part("xor", 240, 0), page.part("and", 240, 160)
    page.wire((0, -15), upper["in"])
    page.wire((0, 60), (140, 60), (140, 15), upper["in "])
    page.wire((90, -15), (90, 145), lower["in"])
    page.wire((45, 60), (45, 175), lower["in "])
    page.wire(upper["out"], (380, 0))
    page.wire(lower["out"], (380, 160))
    positions = (-18, -15), (-18, 60), (398, 0), (398, 160)
    return sketch(
        page, *(caption(name, *position, 16) for name, position in zip(names, positions, strict=True))
    )
