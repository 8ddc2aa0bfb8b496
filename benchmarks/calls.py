"""CPU time of the API calls on a page, at two sizes: python -m benchmarks.calls INK_DIRECTORY [DOMAIN...]

The pages are tiled from `train` sketches. `benchmarks.timing` has the commands, and the calls on a domain.
"""

import pickle
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import inklogic
from benchmarks.scaling import tile_sketches
from benchmarks.timer import get_cpu_seconds

SIZES, DOMAINS = (50, 600), ("flowchart", "family_tree", "circuit", "logic")


def list_calls(diagram, directory):
    """Return the calls on `diagram` by title."""
    domain, sketch, file = diagram.domain, diagram.sketch, directory / "page.inkml"
    file.write_text(inklogic.labelled_inkml(diagram), encoding="utf-8")
    shape = next(symbol for symbol in diagram.symbols if symbol.label in domain.symbol_labels)
    other_label = min(domain.symbol_labels - {shape.label} - domain.links.keys())
    calls = {
        "recognize": partial(inklogic.recognize, sketch, domain),
        "recognize_auto": partial(inklogic.recognize_auto, sketch),
        "read_page": partial(inklogic.read_page, file),
        "segment": partial(inklogic.segment, sketch),
        "facts": partial(inklogic.facts, sketch, domain),
        "faults and to_dict": diagram.to_dict,
        "pickle": partial(pickle.dumps, diagram),
        "why": partial(inklogic.why, diagram, shape.id),
        "why, with a label": partial(inklogic.why, diagram, shape.id, other_label),
        "doubts": partial(inklogic.doubts, diagram),
        "correct_diagram": partial(inklogic.correct_diagram, diagram, shape.id, label=other_label),
        "diagram_svg": partial(inklogic.diagram_svg, diagram),
        "page_primitives": partial(inklogic.page_primitives, diagram),
        "to_networkx": partial(inklogic.to_networkx, diagram),
    }
    if diagram.nets:
        calls["why_net"] = partial(inklogic.why_net, diagram, diagram.nets[0].id)
    return calls | {
        f"export {name}": partial(inklogic.export, diagram, name) for name in inklogic.export_formats(domain)
    }


def generate_rows(ink, domains=DOMAINS):
    """Yield a title and the milliseconds at each size. The first includes imports."""
    for name in domains:
        domain, results = inklogic.load_domain(name), {}
        for size in SIZES:
            diagram = inklogic.recognize(tile_sketches(ink / name / "train", size), domain)
            with TemporaryDirectory() as directory:
                for title, call in list_calls(diagram, Path(directory)).items():
                    start = get_cpu_seconds()
                    call()
                    milliseconds = 1000 * (get_cpu_seconds() - start)
                    results.setdefault(title, []).append(
                        f"{milliseconds:.0f} ms for {len(diagram.sketch.strokes)}"
                    )
        yield from ((f"{title}, {name}", f"{', '.join(times)} strokes") for title, times in results.items())


if __name__ == "__main__":
    for row in generate_rows(Path(sys.argv[1]), sys.argv[2:] or DOMAINS):
        print(*row, sep=": ", flush=True)
