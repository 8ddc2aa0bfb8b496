"""CPU time of each interface on generated pages of growing size: python -m benchmarks.timing"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import inklogic
from benchmarks.timer import measure_cpu_seconds
from tests.support import military, schematics, symbols, thesis
from tests.support.drawing import SketchBuilder, draw_flow_chart


def print_time(name, repeats, function, *arguments):
    seconds = measure_cpu_seconds(function, *arguments, repeats=repeats)
    print(f"{name:48}{1000 * seconds:8.0f} ms", flush=True)


def draw_charts(count):
    page = SketchBuilder(seed=7)
    for index in range(count):
        draw_flow_chart(drawing=page, x=800 * (index % 12), y=1000 * (index // 12))
    return page


def run_command(*arguments):
    subprocess.run([sys.executable, "-m", "inklogic", *arguments], check=True, capture_output=True)


def draw_military_page(count):
    page, labels = SketchBuilder(seed=7, tremor=1.4), list(military.SYMBOLS)
    for index in range(count):
        military.draw_symbol(page, labels[index % len(labels)], 300 * (index % 12), 220 * (index // 12))
    return page


def teach_new_domain(directory, strokes):
    inklogic.teach(tempfile.mkdtemp(dir=directory), [("symbol", strokes)])


def time_teaching(directory):
    twenty = symbols.draw_paths(*np.reshape(thesis.COMPOSITE, (-1, 2, 2)))
    random = np.random.default_rng(0)
    scribble = [
        np.linspace(start, start + random.normal(0, 25, 2), 8) for start in random.uniform(0, 600, (300, 2))
    ]
    print_time("API teach, 20 primitives", 9, teach_new_domain, directory, twenty)
    print_time("API teach, a scribble of 300 strokes", 3, teach_new_domain, directory, scribble)
    domain, query = (
        inklogic.load_domain("military"),
        military.generate_strokes("engineer", seed=5, tremor=1.5),
    )
    for method in ("joint", "conceptual"):
        print_time(f"API classify among 13 shapes, {method}", 9, inklogic.classify, query, domain, method)
    for count in (13, 130):
        strokes = draw_military_page(count).strokes
        print_time(f"API recognize, military, {len(strokes)} strokes", 3, inklogic.recognize, strokes, domain)
    file = symbols.save_strokes(Path(directory) / "twenty.inkml", twenty)
    print_time("command describe, 20 primitives", 3, run_command, "describe", file)
    print_time(
        "command teach, 20 primitives",
        3,
        run_command,
        "teach",
        "--replace",
        "--domain",
        Path(directory) / "taught",
        file,
    )
    print_time(
        "command near-misses, 20 primitives",
        3,
        run_command,
        "near-misses",
        "--domain",
        Path(directory) / "taught",
        "twenty",
    )
    print_time("command classify among 13 shapes", 3, run_command, "classify", "--domain", "military", file)


def time_schematics():
    for name, draw in schematics.PAGES.items():
        domain = inklogic.load_domain(name)
        for count in (1, 32):
            page = schematics.Schematic(seed=7)
            for index in range(count):
                draw(drawing=page, x=900 * (index % 6), y=600 * (index // 6))
            print_time(
                f"API recognize, {name}, {len(page.strokes)} strokes",
                3,
                inklogic.recognize,
                page.strokes,
                domain,
            )


def time_domain_commands(directory):
    file = draw_charts(1).save(Path(directory) / "corrected.inkml")
    for command_line in (
        ["segment", file],
        ["doubts", "--domain", "flowchart", file],
        ["correct", "--domain", "flowchart", file, "s3", "--label", "process"],
    ):
        print_time(f"command {command_line[0]}, 62 strokes", 3, run_command, *command_line)
    for verb in ("check", "show", "analyze"):
        print_time(f"command {verb} circuit", 1, run_command, verb, "circuit")


if __name__ == "__main__":
    domain = inklogic.load_domain("flowchart")
    diagram = inklogic.recognize(draw_charts(1).strokes, domain)
    for count in (1, 16, 160):
        strokes = draw_charts(count).strokes
        print_time(f"API recognize, {len(strokes)} strokes", 3, inklogic.recognize, strokes, domain)
    print_time(
        "API recognize, conceptual, 62 strokes",
        5,
        inklogic.recognize,
        draw_charts(1).strokes,
        domain,
        "conceptual",
    )
    whiteboard = inklogic.load_domain("whiteboard")
    for count in (1, 16):
        strokes = draw_charts(count).strokes
        print_time(
            f"API recognize, whiteboard, {len(strokes)} strokes", 3, inklogic.recognize, strokes, whiteboard
        )
    time_schematics()
    print_time("API why, 62 strokes", 9, inklogic.why, diagram, "s3")
    with tempfile.TemporaryDirectory() as directory:
        time_teaching(directory)
        time_domain_commands(directory)
        small, large = (draw_charts(count).save(Path(directory) / f"{count}.inkml") for count in (1, 16))
        print_time("command --help", 5, run_command, "--help")
        for verb, *rest in (["recognize"], ["recognize", "--format", "svg"], ["why", "s3"], ["facts"]):
            for path, size in ((small, 62), (large, 992)):
                print_time(
                    f"command {' '.join([verb, *rest])}, {size} strokes",
                    3,
                    run_command,
                    verb,
                    path,
                    *rest,
                    "--domain",
                    "flowchart",
                )
