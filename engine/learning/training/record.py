"""Stores and resolves the locations of a fit's ink, relative to the domain's directory."""

import os
from collections.abc import Iterable
from pathlib import Path

from inklogic.core.errors import InklogicError
from inklogic.formats.labeled_inkml import FilePath
from inklogic.models.evidence.parameter_file import load_parameters
from inklogic.models.evidence.parameters import PARAMETERS_FILE_NAME, TrainingRecord


def build_training_record(
    directory: Path, labelled: Iterable[FilePath], handwriting: Iterable[FilePath]
) -> TrainingRecord:
    """Return the paths relative to `directory`, so that they stay valid when both are moved together."""

    def make_relative(path: FilePath) -> str:
        target, origin = Path(path).resolve(), directory.resolve()
        return Path(os.path.relpath(target, origin) if target.drive == origin.drive else target).as_posix()

    return TrainingRecord(tuple(map(make_relative, labelled)), tuple(map(make_relative, handwriting)))


def resolve_training_record(directory: Path) -> tuple[list[FilePath], list[FilePath]]:
    """Return the labelled and the handwriting paths of the last fit in `directory`."""
    file = directory / PARAMETERS_FILE_NAME
    record = load_parameters(file).training_record if file.exists() else TrainingRecord()
    if not record.labelled:
        raise InklogicError(f"{directory} has no record of an earlier fit's ink; name the labelled files")

    def resolve_path(relative: str) -> FilePath:
        if not (path := (directory / relative).resolve()).exists():
            raise InklogicError(f"{path}: the ink of the last fit is not there; name the labelled files")
        return path

    return list(map(resolve_path, record.labelled)), list(map(resolve_path, record.handwriting))
