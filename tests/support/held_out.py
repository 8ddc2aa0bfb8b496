"""The bundled domains with parameters that were not fitted on the writers of `dev`."""

from pathlib import Path

HELD_OUT = {directory.name: directory for directory in sorted(Path(__file__).parents[1].glob("held_out/*/"))}
