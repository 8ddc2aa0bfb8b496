"""Reads a domain's directory and the directories that it imports."""

import tomllib
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from inklogic import domains
from inklogic.core.arrays import Floats
from inklogic.core.errors import DomainError, InklogicError, LimitError
from inklogic.core.files import read_bytes
from inklogic.core.solver.client import Program, solve_programs
from inklogic.core.solver.safety import check_program
from inklogic.formats.labeled_inkml import read_inkml
from inklogic.language.imports import merge_import
from inklogic.language.names import format_suggestion
from inklogic.language.parser import parse_shapes
from inklogic.language.syntax import Definitions, Example, Import

MAX_FILE_MEGABYTES = 1
MAX_FILES, MAX_TOTAL_MEGABYTES = 2000, 8  # per extension and directory
EXPORTS_FILE = "exports.toml"
HANDWRITING_FILE = "handwriting.toml"
FAULTS_DIRECTORY = "faults"
MAX_IMPORTS = 32
STANDALONE_TIMEOUT_SECONDS = 10  # for grounding one .lp file without a page


class DomainContents(NamedTuple):
    definitions: Definitions
    programs: list[Program]
    directories: list[Path]  # the domain's own first


def resolve_domain_directory(domain: str | PathLike[str]) -> Path:
    """Return the directory of `domain`. A bare name means the bundled domain; else write ./name."""
    directory = (
        domains.DIRECTORY / domain
        if isinstance(domain, str) and domain in domains.list_domain_names()
        else Path(domain)
    )
    if not directory.is_dir():
        raise DomainError(
            f"{domain}: neither a directory nor a bundled domain ({', '.join(domains.list_domain_names())})"
        )
    return directory


def read_contents(directory: Path) -> DomainContents:
    return resolve_imports(DomainContents(read_definitions(directory), read_programs(directory), [directory]))


def resolve_imports(contents: DomainContents) -> DomainContents:
    """Return `contents` merged with the definitions and programs of its transitive imports."""

    def resolve(own: Definitions, chain: list[Path]) -> Definitions:
        for statement in list(own.imports):
            directory = _resolve_import_directory(statement, chain)
            if directory not in directories:
                directories.append(directory)
                programs.extend(read_programs(directory))
            visits.append(directory)
            if len(visits) > MAX_IMPORTS:
                raise statement.source.error(f"a domain may have at most {MAX_IMPORTS} imports in all")
            own = merge_import(own, resolve(read_definitions(directory), [*chain, directory]), statement)
        return own

    programs, directories, visits = list(contents.programs), list(contents.directories), list[Path]()
    return DomainContents(resolve(contents.definitions, [directories[0].resolve()]), programs, directories)


def _resolve_import_directory(statement: Import, chain: list[Path]) -> Path:
    name = statement.domain
    directory = domains.DIRECTORY / name if name in domains.list_domain_names() else chain[-1] / name
    if "\0" in name or not list_text_files(directory, "shapes"):
        raise statement.source.error(
            f"{name!r} is neither a bundled domain nor a domain's directory"
            f"{format_suggestion(name, domains.list_domain_names())}"
        )
    if directory.resolve() in chain:
        names = (path.name for path in (*chain, directory.resolve()))
        raise statement.source.error(f"{name!r} would import itself: {' -> '.join(names)}")
    return directory.resolve()


def read_definitions(directory: Path) -> Definitions:
    definitions = Definitions()
    for file in read_texts(directory, "shapes"):
        parse_shapes(file.text, file.name, definitions)
    return definitions


def read_programs(directory: Path) -> list[Program]:
    programs = read_texts(directory, "lp")
    for program in programs:
        check_program(program)
        solve_programs([program], STANDALONE_TIMEOUT_SECONDS)  # alone, so that an error names the right file
    return programs


def read_fault_programs(directory: Path) -> list[Program]:
    for path in list_text_files(directory / FAULTS_DIRECTORY, "lp"):
        require_file_inside(path, directory)
    programs = read_texts(directory / FAULTS_DIRECTORY, "lp")
    for program in programs:
        check_program(program)
    return programs


def read_example(example: Example) -> list[Floats]:
    directory = Path(example.source.file).parent
    try:
        strokes = [
            stroke
            for stroke in read_inkml(require_file_inside(directory / example.file, directory)).strokes
            if len(stroke)
        ]
    except InklogicError as error:
        raise example.source.error(str(error)) from None
    if not strokes:
        raise example.source.error(f"{directory / example.file}: there is no ink in this example")
    return strokes


def require_file_inside(path: Path, directory: Path) -> Path:
    """Return `path`, or raise DomainError unless it is a regular file that resolves inside `directory`."""
    if not (path.is_file() and path.resolve().is_relative_to(directory.resolve())):
        raise DomainError(f"{path}: not a regular file within the domain's directory")
    return path


def list_text_files(directory: Path, extension: str) -> list[Path]:
    return sorted(directory.glob(f"[!.]*.{extension}", case_sensitive=False))


def read_text(path: Path) -> Program:
    content = read_bytes(require_file_inside(path, path.parent), MAX_FILE_MEGABYTES, DomainError)
    try:
        return Program(str(path), "\n".join(content.decode("utf-8-sig").splitlines()))
    except UnicodeDecodeError:
        raise DomainError(f"{path}: not UTF-8 text; save it as UTF-8") from None


def read_toml(path: Path, version: int) -> dict[str, Any]:
    """Return the file's keys other than `version`, which must match. A missing file has no keys."""
    if not path.exists():
        return {}
    try:
        content = tomllib.loads(read_text(path).text)
    except tomllib.TOMLDecodeError as error:
        raise DomainError(f"{path}: {error}") from None
    if content.pop("version", None) != version:
        raise DomainError(f"{path}: it must begin with 'version = {version}', the only one that is known")
    return content


def read_texts(directory: Path, extension: str) -> list[Program]:
    paths = list_text_files(directory, extension)
    size = sum(path.stat().st_size for path in paths if path.is_file())
    if len(paths) > MAX_FILES or size > MAX_TOTAL_MEGABYTES * 2**20:
        raise LimitError(
            f"{directory}: its .{extension} files pass the limit of {MAX_FILES:,} files "
            f"or {MAX_TOTAL_MEGABYTES} MB in all"
        )
    return list(map(read_text, paths))
