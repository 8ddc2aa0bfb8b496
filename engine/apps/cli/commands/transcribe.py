"""The command that reads files of handwriting alone."""

import json
from argparse import Namespace

from inklogic.apps.cli.batch import PageBatch
from inklogic.core.printable import printable
from inklogic.core.sketch import Sketch
from inklogic.recognition.transcription.stage import transcribe


def _transcribe_to_output(sketch: Sketch, as_json: bool, with_name: bool) -> str:
    transcription = transcribe(sketch)
    if as_json:
        return json.dumps(
            {"file": sketch.file, **({"page": sketch.page} if sketch.page else {}), **transcription.to_dict()}
        )
    prefix = f"{sketch.name}: " * with_name
    return "\n".join(printable(prefix + line) for line in transcription.text.split("\n"))


def run_transcribe(options: Namespace) -> int:
    batch = PageBatch[str](options)
    for _, text in batch.run(
        _transcribe_to_output, as_json=options.format == "json", with_name=batch.has_several_pages
    ):
        print(text, flush=True)
    return int(batch.failed)
