"""Generates circuits, logic diagrams and family trees. Run it to write the bundled examples again."""

import numpy as np

from inklogic import Span, Symbol, domains
from tests.support.drawing import SketchBuilder


def _build_arc(x, y, width, height, start, stop):
    angles = np.radians(np.linspace(start, stop, 30))
    return np.column_stack([x + width * np.cos(angles), y + height * np.sin(angles)])


def _build_bars(*bars):
    return [[(x, -half), (x, half)] for x, half in bars]


ZIGZAG = [(-36, 0), (-30, -16), (-18, 16), (-6, -16), (6, 16), (18, -16), (30, 16), (36, 0)]
_RING, _BUBBLE = _build_arc(0, 0, 30, 30, -90, -460), _build_arc(43, 0, 9, 9, 180, -190)
_WAVE = np.column_stack([7 * np.sin(np.linspace(0, 2 * np.pi, 24)), np.linspace(-17, 17, 24)])
_FLAT = [[(-28, -32), (-28, 32)], _build_arc(-28, 0, 62, 32, -90, 90)]
_HOLLOW = [_build_arc(-42, 0, 24, 37, -60, 60), _build_arc(-30, 0, 64, 32, -90, 90)]
_SHIELD = _build_arc(-56, 0, 24, 37, -60, 60)
_TRIANGLE = [[(-20, -25), (-20, 25)], [(-20, -25), (34, 0), (-20, 25)]]

# Each symbol points right: its strokes, and where wires come to its ports.
PARTS = {
    "resistor": ([ZIGZAG], {"a": (-36, 0), "b": (36, 0)}),
    "capacitor": (_build_bars((-9, 28), (9, 28)), {"a": (-9, 0), "b": (9, 0)}),
    "battery": (_build_bars((-9, 32), (9, 13)), {"plus": (-9, 0), "minus": (9, 0)}),
    "ground": (_build_bars((0, 30), (13, 17), (25, 6)), {"lead": (0, 0)}),
    "diode": (
        [[(-20, -22), (-20, 22), (18, 0), (-20, -22)], *_build_bars((19, 24))],
        {"anode": (-20, 0), "cathode": (19, 0)},
    ),
    "ac_source": ([_RING, _WAVE[:, ::-1]], {"a": (-30, 0), "b": (30, 0)}),
    "current_source": (
        [_RING, [(-18, 0), (18, 0)], [(7, -10), (18, 0), (7, 10)]],
        {"from": (-30, 0), "to": (30, 0)},
    ),
    "voltage_source": (
        [_RING, [(-52, -32), (-32, -32)], [(-42, -42), (-42, -22)], [(42, -42), (42, -22)]],
        {"plus": (-30, 0), "minus": (30, 0)},
    ),
    "transistor": (
        [*_build_bars((0, 32)), [(0, -12), (38, -42)], [(0, 12), (38, 42)], [(22, 41), (38, 42), (33, 27)]],
        {"base": (0, 0), "collector": (38, -42), "emitter": (38, 42)},
    ),
    "jfet": (
        [*_build_bars((0, 40)), [(0, -20), (38, -20)], [(0, 20), (38, 20)], [(-17, -12), (0, 0), (-17, 12)]],
        {"gate": (-2, 0), "drain": (38, -20), "source": (38, 20)},
    ),
    "inductor": (
        [np.vstack([_build_arc(x, 0, 11, 20, 180, 360) for x in (-33, -11, 11, 33)])],
        {"a": (-44, 0), "b": (44, 0)},
    ),
    "switch": (
        [_build_arc(-34, 0, 6, 6, 0, 370), _build_arc(34, 0, 6, 6, 0, 370), [(-29, -3), (26, -30)]],
        {"a": (-40, 0), "b": (40, 0)},
    ),
    "lamp": ([_RING, [(-21, -21), (21, 21)], [(-21, 21), (21, -21)]], {"side": (-30, 0), "side ": (30, 0)}),
    "opamp": (
        [
            [(-45, -50), (-45, 50), (50, 0), (-45, -50)],
            [(-36, -22), (-18, -22)],
            [(-36, 22), (-18, 22)],
            [(-27, 13), (-27, 31)],
        ],
        {"minus": (-45, -22), "plus": (-45, 22), "out": (50, 0)},
    ),
}
GATES = {
    "and": (_FLAT, -28, 34),
    "nand": ([*_FLAT, _BUBBLE], -28, 52),
    "or": (_HOLLOW, -20, 34),
    "nor": ([*_HOLLOW, _BUBBLE], -20, 52),
    "xor": ([_SHIELD, *_HOLLOW], -34, 34),
    "xnor": ([_SHIELD, *_HOLLOW, _BUBBLE], -34, 52),
    "buffer": (_TRIANGLE, -20, 34),
    "not": ([*_TRIANGLE, _BUBBLE], -20, 52),
}
for _label, (_paths, _back, _nose) in GATES.items():
    _inputs = {"in": (_back, 0)} if _label in ("buffer", "not") else {"in": (_back, -15), "in ": (_back, 15)}
    PARTS[_label] = _paths, {**_inputs, "out": (_nose, 0)}


class Schematic(SketchBuilder):
    def __init__(self, seed=0):
        super().__init__(seed, tremor=0.7)

    def part(self, label, x, y, degrees=0):
        """Returns where each port is."""
        paths, ports = PARTS[label]
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))

        def transform(points):
            return np.array(points) @ [[cos, sin], [-sin, cos]] + [x, y]

        self.add(label, [self.pen(*transform(path), step=2.5) for path in paths])
        return {name: transform(position) for name, position in ports.items()}

    def wire(self, *corners):
        return self.add("wire", [self.pen(*corners, step=3)])

    def junction(self, x, y):
        angles = np.linspace(0, 6 * np.pi, 30)
        radii = np.linspace(5, 1, 30)
        return self.add("wire", [np.column_stack([x + radii * np.cos(angles), y + radii * np.sin(angles)])])

    def unbroken(self, *pieces):
        """One stroke through several (label, corners)."""
        paths = [self.pen(*corners, step=2.5, tremor=0.3) for _, corners in pieces]
        stops = np.cumsum([len(path) for path in paths]).tolist()
        for (label, _), first, stop in zip(pieces, [0, *stops], stops, strict=False):
            self.symbols.append(
                Symbol(f"g{len(self.symbols) + 1}", label, (Span(len(self.strokes), first, stop - 1),))
            )
        self.strokes.append(np.vstack(paths))

    def with_leads(self, label, x, y, degrees=0):
        """Returns the free end of each port's lead."""
        ports, ends = self.part(label, x, y, degrees), {}
        ahead = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
        for name, position in ports.items():
            own_x, own_y = PARTS[label][1][name]
            direction = (
                ahead[::-1] * [-1, 1] * np.sign(own_y)
                if own_x > 0 and own_y
                else ahead * (1 if own_x > 0 else -1)
            )
            ends[name] = position + 75 * direction
            self.wire(*([position, ends[name]] if own_x > 0 else [ends[name], position]))
        return ends


def circuit(seed=0, drawing=None, x=0, y=0):
    """A battery, two resistors drawn in one stroke with their wires, a diode and a capacitor, with labels."""
    page = drawing or Schematic(seed)

    def offset_points(*points):
        return [(x + right, y + down) for right, down in points]

    battery = page.part("battery", x, y + 150, 90)
    page.unbroken(
        ("wire", [battery["plus"], *offset_points((0, 0), (84, 0))]),
        ("resistor", np.add(ZIGZAG, (x + 120, y))),
        ("wire", offset_points((156, 0), (324, 0))),
        ("resistor", np.add(ZIGZAG, (x + 360, y))),
        ("wire", offset_points((396, 0), (480, 0), (480, 141))),
    )
    capacitor = page.part("capacitor", x + 480, y + 150, 90)
    page.wire(capacitor["b"], *offset_points((480, 300), (0, 300)), battery["minus"])
    page.wire(*offset_points((240, 0), (240, 130)))
    page.wire(page.part("diode", x + 240, y + 150, 90)["cathode"], *offset_points((240, 300)))
    page.wire(*offset_points((120, 300), (120, 360)))
    page.part("ground", x + 120, y + 360, 90)
    for word, (right, down) in (("RS", (120, -50)), ("RE", (360, -50)), ("DA", (310, 150))):
        page.text(word, x + right, y + down)
    return page


def logic(seed=0, drawing=None, x=0, y=0, first="xor"):
    """Two gates share both inputs, by a dotted junction, a plain one and a crossing; a third joins them."""
    page = drawing or Schematic(seed)

    def offset_points(*points):
        return [(x + right, y + down) for right, down in points]

    page.text("A", x - 25, y - 18)
    page.text("H", x - 25, y + 62)
    upper, lower = page.part(first, x + 240, y), page.part("and", x + 240, y + 160)
    page.wire(*offset_points((0, -15)), upper["in"])
    page.wire(*offset_points((0, 60), (140, 60), (140, 15)), upper["in "])
    page.wire(*offset_points((90, -15), (90, 145)), lower["in"])
    page.junction(x + 90, y - 15)
    page.wire(*offset_points((45, 60), (45, 175)), lower["in "])
    last = page.part("nor", x + 440, y + 80)
    page.wire(upper["out"], *offset_points((350, 0), (350, 65)), last["in"])
    page.wire(lower["out"], *offset_points((350, 160), (350, 95)), last["in "])
    page.wire(last["out"], *offset_points((570, 80)))
    page.text("Y", x + 600, y + 80)
    return page


def family_tree(seed=0, drawing=None, x=0, y=0):
    """A marriage with two children, and a divorce with one."""
    page = drawing or SketchBuilder(seed)

    def draw_person(label, word, right, down):
        corners = [(x + right + 60 * a, y + down + 38 * b) for a, b in ((-1, -1), (-1, 1), (1, 1), (1, -1))]
        name = (
            page.polygon(label, corners) if label == "male" else page.oval(label, x + right, y + down, 66, 40)
        )
        page.text(word, x + right, y + down, name)
        return name

    def draw_link(label, source, target, *path):
        points = [np.array([x + right, y + down]) for right, down in path]
        strokes = [page.pen(*points, step=3)]
        if label == "child_link":
            back = 22 * (points[0] - points[1]) / np.hypot(*(points[0] - points[1]))
            one, other = (points[1] + back + side * back[::-1] * [-0.6, 0.6] for side in (1, -1))
            strokes.append(page.pen(one, points[1], other, step=3))
        page.add(label, strokes, source=source, target=target)

    father, mother = draw_person("male", "TOM", 0, 0), draw_person("female", "ANN", 260, 0)
    draw_link("marriage", father, mother, (62, 0), (192, 0))
    former = draw_person("male", "SAM", 540, 0)
    draw_link(
        "divorce",
        mother,
        former,
        (330, 5),
        (355, -18),
        (380, 18),
        (405, -18),
        (430, 18),
        (455, -18),
        (477, 5),
    )
    son, daughter, other = (
        draw_person("male", "ROY", 0, 240),
        draw_person("female", "MAY", 240, 240),
        draw_person("female", "SUE", 470, 240),
    )
    draw_link("child_link", father, son, (-10, 42), (-10, 198))
    draw_link("child_link", mother, son, (225, 38), (45, 198))
    draw_link("child_link", father, daughter, (35, 42), (195, 205))
    draw_link("child_link", mother, daughter, (258, 44), (250, 196))
    draw_link("child_link", mother, other, (295, 38), (430, 204))
    draw_link("child_link", former, other, (535, 42), (490, 198))
    return page


PAGES = {"circuit": circuit, "logic": logic, "family_tree": family_tree}

if __name__ == "__main__":
    for domain, draw in PAGES.items():
        (domains.DIRECTORY / domain / "examples").mkdir(exist_ok=True)
        draw().save(domains.DIRECTORY / domain / "examples" / "generated.inkml", labelled=True)
