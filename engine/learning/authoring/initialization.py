"""Creates the directory of a new domain."""

import shutil
import tempfile
from os import PathLike
from pathlib import Path

from inklogic import domains
from inklogic.core.errors import InklogicError
from inklogic.language.directories import (
    EXPORTS_FILE,
    FAULTS_DIRECTORY,
    HANDWRITING_FILE,
    list_text_files,
    require_file_inside,
    resolve_domain_directory,
)
from inklogic.language.domain import load_domain
from inklogic.models.evidence.parameters import PARAMETERS_FILE_NAME, TRACED_PARAMETERS_FILE_NAME

STARTER_FILE = "starter.txt"


def init(folder: str | PathLike[str], source: str | PathLike[str] | None = None) -> Path:
    """Start a domain in a new or empty directory: a small one, or a copy of `source`."""
    target = Path(folder)
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InklogicError(f"{target}: this exists already; name a new or empty directory")
    files = (
        {Path("shapes.shapes"): domains.DIRECTORY / STARTER_FILE}
        if source is None
        else _list_domain_files(source)
    )
    try:
        target.absolute().parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(
            prefix=".inklogic-", dir=target.absolute().parent
        ) as temporary_directory:
            staged = Path(temporary_directory) / "domain"
            for name, path in files.items():
                (staged / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, staged / name)
            if target.exists():  # it may be the working directory, which must stay
                for entry in staged.iterdir():
                    entry.replace(target / entry.name)
            else:
                staged.replace(target)
    except OSError as cause:
        raise InklogicError(f"{target}: cannot write: {cause.strerror}") from None
    return target


def _list_domain_files(source: str | PathLike[str]) -> dict[Path, Path]:
    directory, domain = resolve_domain_directory(source), load_domain(source)
    if any(not imported.is_relative_to(domains.DIRECTORY.resolve()) for imported in domain.directories[1:]):
        raise InklogicError(
            f"{source}: it imports a directory, which a copy might not find; "
            f"write 'import \"{directory}\"' instead"
        )
    paths = [path for extension in ("shapes", "lp", "md") for path in list_text_files(directory, extension)]
    paths += [*directory.glob(PARAMETERS_FILE_NAME), *directory.glob(TRACED_PARAMETERS_FILE_NAME)]
    paths += directory.glob("examples/*.inkml")
    paths += [*directory.glob(EXPORTS_FILE), *directory.glob(HANDWRITING_FILE)]
    paths += [*list_text_files(directory / FAULTS_DIRECTORY, "lp")]
    paths += [
        directory / example.file
        for form in domain.forms
        for example in form.examples
        if Path(example.source.file).parent == directory
    ]
    return {
        require_file_inside(path, directory).resolve().relative_to(directory.resolve()): path
        for path in paths
    }
