"""The statements of a program as plain data, parsed by `clingo.ast` in the solver process."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

lazy from clingo import ast

from inklogic.core.solver.backend import ProgramError


class Atom(NamedTuple):
    predicate: str
    arguments: tuple[str, ...]  # as clingo prints them; a string keeps its quotes
    line: int
    is_head: bool


class Statement(NamedTuple):
    kind: Literal["const", "constraint", "rule", "other"]
    line: int
    start: int  # character offsets in the program's text; `end` is exclusive
    end: int
    name: str = ""  # of a constant
    is_override: bool = False  # whether a constant is marked [override]
    body: str = ""  # of an integrity constraint, as clingo prints it
    atoms: tuple[Atom, ...] = ()


def parse_statements(text: str, with_atoms: bool) -> list[Statement]:
    """Return the statements of `text` in source order. Collecting their atoms takes most of the time."""
    nodes: list[ast.AST] = []
    messages: list[str] = []
    try:
        ast.parse_string(text, nodes.append, logger=lambda _, message: messages.append(message))
    except RuntimeError as error:
        raise ProgramError(messages[0] if messages else str(error)) from None
    lines = text.split("\n")
    line_starts = [0]
    for line in lines:
        line_starts.append(line_starts[-1] + len(line) + 1)

    def get_offset(position: ast.Position) -> int:
        prefix = lines[position.line - 1].encode()[: position.column - 1]  # clingo's columns count bytes
        return line_starts[position.line - 1] + len(prefix.decode())

    statements = []
    for node in nodes[1:]:  # the first is the implicit `#program base`
        if node.ast_type == ast.ASTType.Comment:
            continue
        begin, end = node.location
        statement = Statement("other", begin.line, get_offset(begin), get_offset(end))
        if node.ast_type == ast.ASTType.Definition:
            statement = statement._replace(kind="const", name=node.name, is_override=not node.is_default)
        elif node.ast_type == ast.ASTType.Rule and str(node.head) == "#false":
            statement = statement._replace(kind="constraint", body="; ".join(map(str, node.body)))
        elif node.ast_type == ast.ASTType.Rule:
            statement = statement._replace(kind="rule")
        statements.append(statement._replace(atoms=tuple(_find_atoms(node))) if with_atoms else statement)
    return statements


def _find_atoms(node: ast.AST, is_head: bool = False, is_atom: bool = False) -> Iterator[Atom]:
    if is_atom and node.ast_type == ast.ASTType.Function:
        yield Atom(node.name, tuple(map(str, node.arguments)), node.location.begin.line, is_head)
        return
    is_atom = is_atom or node.ast_type == ast.ASTType.SymbolicAtom
    for key in node.child_keys:
        children = getattr(node, key)
        for child in [children] if isinstance(children, ast.AST) else children or ():
            yield from _find_atoms(child, key == "head" or (is_head and key != "condition"), is_atom)
