"""Measures transcription on scans, end to end: python -m benchmarks.scan_text SCAN_DIRECTORY

Each labelled text is compared with the recognised text whose box overlaps it most. Labels with LaTeX that has
no one-line form, such as a fraction, are skipped.
"""

import json
import re
import sys
from pathlib import Path

import shapely

import inklogic
from benchmarks.handwriting import report_accuracy
from inklogic.core.transcription import Transcription
from inklogic.learning.training.handwriting_model.datasets import convert_latex


def convert_label(text):
    """Return a label's plain text, or None if it has none."""
    lines = [
        convert_latex(line.replace(r"\cdot", "*").replace(r"\%", "%")) for line in re.split(r"\\\\", text)
    ]
    return "".join(lines) if all(lines) else None


def transcribe_scan(path):
    """Yield the expected text, the transcription and no time for each label of a scan."""
    found = [symbol for symbol in inklogic.recognize(path, "flowchart").symbols if symbol.transcription]
    for entry in json.loads(path.with_suffix(".json").read_text())["symbols"]:
        if entry.get("text") and (expected := convert_label(entry["text"])):
            overlaps = [shapely.box(*entry["box"]).intersection(shapely.box(*s.box)).area for s in found]
            best = found[overlaps.index(max(overlaps))].transcription if any(overlaps) else Transcription()
            yield expected, best, 0


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print("labels, then exact, characters, confident and exact if confident, as percentages")
    paths = sorted(Path(sys.argv[1]).glob("*.jpg"))
    report_accuracy("scans", [row for path in paths for row in transcribe_scan(path)])
