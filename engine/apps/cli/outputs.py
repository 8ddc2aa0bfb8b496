"""Writes a command's result to standard output or to files."""

import json
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol

from inklogic.core.errors import InklogicError
from inklogic.core.files import write_atomically
from inklogic.output.exports.formats import find_format_by_extension
from inklogic.output.exports.saving import check_output


class Serializable(Protocol):
    def to_dict(self) -> dict[str, Any]: ...


def write_output(text: str, output: Path | None, inputs: Sequence[str] = ()) -> None:
    """Write `text` to `output`, or print it. Neither ink nor a rule file is overwritten."""
    if output is None:
        print(text)
    elif output.suffix.lower() in (".shapes", ".lp") and output.exists():
        raise InklogicError(f"{output}: that file of rules exists, and is not overwritten")
    else:
        check_output(output, inputs)
        write_text_file(output, text)


def write_result(
    result: Serializable,
    options: Namespace,
    text: str,
    render_svg: Callable[[Any], str],
    page: int | None = None,
) -> None:
    """Write a result about `options.file` as text, JSON or SVG."""
    match choose_format(options, "text", "json", "svg"):
        case "json":
            text = json.dumps({"file": options.file} | ({"page": page} if page else {}) | result.to_dict())
        case "svg":
            text = render_svg(result)
    write_output(text, options.output, [options.file])


def choose_format(options: Namespace, default: str, *alternatives: str) -> str:
    """Return `--format`, or else the alternative that the output's extension names, or else `default`."""
    by_extension = options.output and find_format_by_extension(options.output)
    format_name: str = options.format or (by_extension if by_extension in alternatives else default)
    return format_name


def write_text_file(path: Path, text: str) -> None:
    write_atomically(path, (text + "\n").encode())


def assign_output_paths(directory: Path, files: Sequence[str], extension: str = "svg") -> dict[str, Path]:
    """Return a distinct path in `directory` for each input file. Equal stems get a numeric suffix."""
    paths: dict[str, Path] = {}
    used_stems: set[str] = set()
    for file in files:
        stem, suffix = Path(file).stem, 1
        while stem.casefold() in used_stems:
            suffix += 1
            stem = f"{Path(file).stem}-{suffix}"
        used_stems.add(stem.casefold())
        paths[file] = directory / f"{stem}.{extension}"
    return paths
