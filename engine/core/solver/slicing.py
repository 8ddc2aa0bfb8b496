"""Drops the rules that cannot apply to the given facts. clingo spends 70 µs on a rule even if it never fires.

The statements are found with regular expressions, because `clingo.ast` takes longer than a page saves.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from inklogic.core.solver.client import Program

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"|%[^\n]*')
_STATEMENT = re.compile(r"(?:[^.]+|\.\.)*+\.(?:\s*\[[^\]]*\])?")
_INNERMOST_ARGUMENTS = re.compile(r"\([^()]*\)")
_AGGREGATE_OR_CONDITION = re.compile(r"\{[^}]*\}|:[^;]*")
_NAME = re.compile(r"(?<![\w'#])_*[a-z][\w']*")
_DECLARATION = re.compile(r"\s*#(const|defined|show)\b")
_UNSLICEABLE = re.compile(r"%\*|#theory")  # block comments nest, and theory terms may contain periods


class _Statement(NamedTuple):
    text: str
    required: frozenset[str]  # predicates of the positive body; none for a statement that is always kept
    derived: frozenset[str]  # a superset of the predicates of the head


def slice_rules(facts: Program, rules: Sequence[Program]) -> list[Program]:
    """Return `facts` and `rules`, without each rule whose positive body has a predicate that nothing derives.

    The answer sets and the line numbers are unchanged.
    """
    rules = tuple(rules)
    given = frozenset(name for name in _collect_required(rules) if name in facts.text)
    return [facts, *_select_applicable(rules, given)]


@lru_cache(maxsize=32)
def _collect_required(rules: tuple[Program, ...]) -> frozenset[str]:
    return frozenset(
        name for program in rules for item in _split_statements(program) for name in item.required
    )


@lru_cache(maxsize=128)
def _select_applicable(rules: tuple[Program, ...], given: frozenset[str]) -> list[Program]:
    derivable, pending = set(given), [item for program in rules for item in _split_statements(program)]
    while applicable := [item for item in pending if item.required <= derivable]:
        pending = [item for item in pending if not item.required <= derivable]
        derivable.update(*(item.derived for item in applicable))
    return [
        program._replace(
            text="".join(
                item.text if item.required <= derivable else _blank_text(item.text)
                for item in _split_statements(program)
            )
        )
        for program in rules
    ]


def _blank_text(text: str) -> str:
    """Return white space after which the line and the column are as after `text`."""
    return "\n" * text.count("\n") + " " * len(text.rpartition("\n")[2])


@lru_cache(maxsize=128)
def _split_statements(program: Program) -> list[_Statement]:
    """Return statements whose texts add up to the program's."""
    if _UNSLICEABLE.search(program.text):
        return [_Statement(program.text, frozenset(), frozenset(_NAME.findall(program.text)))]
    code = _STRING_OR_COMMENT.sub(lambda match: "0 "[match[0][0] == "%"] * len(match[0]), program.text)
    statements, start = [], 0
    while match := _STATEMENT.match(code, start):
        outline, count = match[0], 1
        while count:
            outline, count = _INNERMOST_ARGUMENTS.subn("", outline)
        head, _, body = outline.removesuffix(".").partition(":-")
        literals = re.split("[,;]", _AGGREGATE_OR_CONDITION.sub("?", body))
        required = frozenset(filter(_NAME.fullmatch, map(str.strip, literals)))
        derived = frozenset(() if _DECLARATION.match(head) else _NAME.findall(head))
        statements.append(_Statement(program.text[start : match.end()], required, derived))
        start = match.end()
    return [*statements, _Statement(program.text[start:], frozenset(), frozenset())]
