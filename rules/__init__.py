"""The answer-set programs that every domain shares."""

from functools import cache
from pathlib import Path


@cache
def read_rule_file(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


def list_rule_files() -> list[str]:
    directory = Path(__file__).parent
    return sorted(path.relative_to(directory).as_posix() for path in directory.rglob("*.lp"))
