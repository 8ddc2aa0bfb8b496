"""Parses the text of a `.shapes` file into definitions."""

import re
import threading
from contextlib import suppress
from difflib import SequenceMatcher
from functools import cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken
from lark.indenter import DedentError, Indenter
from platformdirs import user_cache_path

from inklogic.core.errors import SourceError
from inklogic.geometry.primitives.primitive import ARRANGEMENTS, KINDS
from inklogic.geometry.primitives.repeats import MIN_REPEAT_COUNT
from inklogic.language.names import format_suggestion
from inklogic.language.syntax import (
    MODIFIERS,
    Alias,
    Clause,
    Definitions,
    Example,
    Expectation,
    FormAlternative,
    GroupStatement,
    Import,
    Label,
    Link,
    Nest,
    Reference,
    Repeat,
    Shape,
    Source,
    Statement,
    Subshape,
    Tolerance,
    WritingStatement,
)

VERSION = 1
MAX_NUMBER = 100
EXPECTATION_COST = "1"
MIN_KEYWORD_SIMILARITY = 0.5
MAX_REPAIRED_LENGTH = 200  # in characters of a line, and in lines of a statement
_TERMINAL_NAMES = {
    "_NEWLINE": "the end of the line",
    "_INDENT": "an indented line",
    "_DEDENT": "the end of the block",
    "$END": "the end of the file",
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "a name in double quotes",
}


class _BlockIndenter(Indenter):
    NL_type = "_NEWLINE"
    INDENT_type = "_INDENT"
    DEDENT_type = "_DEDENT"
    OPEN_PAREN_types: list[str] = []  # noqa: RUF012
    CLOSE_PAREN_types: list[str] = []  # noqa: RUF012
    tab_len = 4
    line = 0  # lark's own error for a bad indent has none

    def handle_NL(self, token: Token) -> Any:
        self.line = token.end_line or 0
        return super().handle_NL(token)


_INDENTER = _BlockIndenter()
_PARSER_LOCK = threading.Lock()  # the indenter keeps state


@cache
def _load_parser() -> Lark:
    """Return the parser. lark caches its tables, which saves 45 ms, and ignores an unusable cache."""
    cache_file = None
    with suppress(OSError, RuntimeError):  # a read-only or unknown home directory
        cache_file = str(user_cache_path("inklogic", ensure_exists=True) / "grammar.cache")
    return Lark.open(
        "grammar.lark", rel_to=__file__, parser="lalr", postlex=_INDENTER, cache=cache_file or False
    )


def parse_shapes(text: str, file: str, definitions: Definitions) -> None:
    """Append the statements of `text` to `definitions`; errors name `file`."""
    builder = _DefinitionBuilder(text, file)
    try:
        with _PARSER_LOCK:
            tree = _load_parser().parse(text + "\n")
    except DedentError:
        raise SourceError(
            file, _INDENTER.line, "this indent matches no earlier line", "line it up with its block"
        ) from None
    except UnexpectedInput as error:
        raise builder.describe_syntax_error(error) from None
    for item in tree.children:
        builder.add(item, definitions)


def _describe_terminal(terminal: str) -> str:
    return _TERMINAL_NAMES.get(terminal) or repr(_load_parser().get_terminal(terminal).pattern.value)


def _suggest_fix(expected: set[str]) -> str:
    if "_NEWLINE" in expected:
        return "remove it"
    return f"insert {_describe_terminal(min(expected)) if len(expected) == 1 else 'one of those'} here"


def _list_keywords() -> list[str]:
    """Return the grammar's keywords, "shape" first so that it wins ties."""
    words = {terminal.pattern.value for terminal in _load_parser().terminals}
    return sorted(filter(str.isalpha, words), key=lambda word: (word != "shape", word))


def _is_valid_prefix(lines: list[str]) -> bool:
    """Return whether `lines` parse, apart from a block that the last of them opens."""
    try:
        with _PARSER_LOCK:
            _load_parser().parse("\n".join([*lines, ""]))
    except UnexpectedToken as error:
        return "_INDENT" in error.expected
    except UnexpectedInput, DedentError:
        return False
    return True


def _parse_label(token: Token) -> str:
    return str(token).strip('"')


def _parse_labels(names: Any) -> tuple[str, ...]:
    return tuple(map(_parse_label, names.children))


def _parse_references(node: Any) -> tuple[Reference, ...]:
    return tuple(tuple(map(str, reference.children)) for reference in node.children)


class _DefinitionBuilder:
    def __init__(self, text: str, file: str) -> None:
        self.lines, self.file = text.split("\n"), file

    def source(self, node: Tree[Any]) -> Source:
        line = next(node.scan_values(lambda value: isinstance(value, Token))).line
        return Source(self.file, line, self.lines[line - 1].strip())

    def describe_syntax_error(self, error: UnexpectedInput) -> SourceError:
        message, line, column = "unexpected character", error.line, error.column
        suggestion = "remove it, or put the name in double quotes"
        if isinstance(error, UnexpectedToken):
            expected = " or ".join(sorted(map(_describe_terminal, error.accepts or error.expected)))
            is_layout = error.token.type[0] in "_$"
            found = _describe_terminal(error.token.type) if is_layout else repr(str(error.token))
            message = f"expected {expected}, found {found}"
            suggestion = self.suggest_keyword(error) or _suggest_fix(error.accepts or error.expected)
            if error.token.type == "_INDENT":
                line, column, suggestion = error.token.end_line or line, 1, "line it up with its block"
            if heading_error := self.find_heading_error(line, error):
                return heading_error
        line = min(max(line, 1), len(self.lines))
        source_line = self.lines[line - 1].replace("\t", " ")
        return SourceError(self.file, line, message, suggestion, column, source_line)

    def suggest_keyword(self, error: UnexpectedToken) -> str:
        """Return a suggestion of the most similar keyword that repairs the line, in place of one word."""
        index = min(error.line, len(self.lines)) - 1
        line = self.lines[index][:MAX_REPAIRED_LENGTH]
        start = next((row for row in range(index, -1, -1) if self.lines[row][:1].strip() not in ("", "#")), 0)
        repairs = [
            (SequenceMatcher(None, word[0], keyword).ratio(), keyword, word)
            for word in re.finditer(r"[^\W\d][\w-]*", line)
            if word.start() in (error.column - 1, len(line) - len(line.lstrip()))
            for keyword in _list_keywords()
        ]
        for similarity, keyword, word in sorted(repairs, key=lambda repair: -repair[0]):
            is_required_here = word.start() == error.column - 1 and (
                not word.start() or "_NEWLINE" not in error.expected
            )
            repaired = line[: word.start()] + keyword + line[word.end() :]
            if (similarity >= MIN_KEYWORD_SIMILARITY or is_required_here) and _is_valid_prefix(
                [*self.lines[start:index][:MAX_REPAIRED_LENGTH], repaired]
            ):
                return f"did you mean {keyword!r}?"
        return ""

    def find_heading_error(self, line: int, error: UnexpectedToken) -> SourceError | None:
        """Return an error at the heading if its block or its colon is missing, else None."""
        is_missing = "_INDENT" in (error.accepts or error.expected)
        code = [text.partition("#")[0].rstrip() for text in self.lines]
        above = [
            index
            for index, text in enumerate(code[: line - (error.token.type[0] not in "_$" or not is_missing)])
            if text
        ]
        if is_missing and (headings := [index for index in above if code[index].endswith(":")]):
            heading, message, suggestion = (
                headings[-1],
                "expected an indented block",
                "indent the lines under it",
            )
        elif error.token.type == "_INDENT" and above and code[above[-1]].split()[0] in ("shape", "part"):
            heading, message, suggestion = above[-1], "expected ':' before the block", "end the line with ':'"
        else:
            return None
        source_line = self.lines[heading].replace("\t", " ")
        return SourceError(self.file, heading + 1, message, suggestion, len(code[heading]), source_line)

    def parse_number(self, token: str, node: Tree[Any]) -> float:
        if float(token) > MAX_NUMBER:
            raise self.source(node).error(f"{token} is above the limit of {MAX_NUMBER}")
        return float(token)

    def add(self, node: Any, definitions: Definitions) -> None:
        source = self.source(node)
        match node.data, node.children:
            case "version", [number] if float(number) != VERSION:
                raise source.error(
                    f"this is version {number} of the language; this inklogic reads version {VERSION}"
                )
            case "shape", [keyword, name, parent, modifier_list, *body]:
                statements = tuple(self.parse_statement(child) for child in body if child.data != "form")
                forms = tuple(self.parse_alternative(child) for child in body if child.data == "form")
                if not _parse_label(name).strip():
                    raise source.error("a shape's name cannot be blank")
                modifiers = frozenset(
                    self.parse_choice(words.children, MODIFIERS, node) for words in modifier_list.children
                )
                heading = (
                    _parse_label(name),
                    keyword == "shape",
                    name.type == "STRING",
                    parent and _parse_label(parent),
                )
                definitions.shapes.append(Shape(source, *heading, modifiers, statements, forms))
            case "link", [name, start, finish]:
                ends = {"source": _parse_labels(start), "target": _parse_labels(finish)}
                definitions.links.append(Link(source, _parse_label(name), ends))
            case "writing", [name, *placements]:
                rules = tuple((str(rule.children[0]), _parse_label(rule.children[1])) for rule in placements)
                definitions.writings.append(WritingStatement(source, _parse_label(name), rules))
            case "import", [name, *names]:
                definitions.imports.append(
                    Import(source, _parse_label(name), tuple(map(_parse_label, filter(None, names))))
                )
            case "expect", [kinds, rule, weight]:
                cost = None if weight == "required" else self.parse_number(weight or EXPECTATION_COST, node)
                definitions.expectations.append(
                    Expectation(source, _parse_labels(kinds), *self.parse_expectation(rule), cost)
                )
            case "wiring", [name]:
                definitions.wirings.append(Label(source, _parse_label(name)))
            case "bare_label", [name]:
                definitions.labels.append(Label(source, _parse_label(name)))
            case "nest", [inner, _, outer]:
                definitions.nests.append(Nest(source, _parse_labels(inner), _parse_labels(outer)))

    def parse_expectation(self, rule: Any) -> tuple[str, int, str, tuple[str, ...]]:
        *words, others = rule.children
        if rule.data == "neighbor":
            bound, count = ("at most", 0) if words[0] else ("at least", 1)
            return bound, count, " ".join(words[1:]), _parse_labels(others)
        if not words[-2].isdecimal():
            raise self.source(rule).error(f"{str(words[-2])!r} is no count", "use a whole number")
        return (
            " ".join(words[:-2]),
            int(self.parse_number(words[-2], rule)),
            str(words[-1]),
            _parse_labels(others),
        )

    def parse_choice(self, words: list[str], choices: tuple[str, ...], node: Any) -> str:
        if (chosen := " ".join(words)) not in choices:
            raise self.source(node).error(
                f"expected {' or '.join(map(repr, choices))}, found {chosen!r}",
                format_suggestion(chosen, choices)[2:],
            )
        return chosen

    def parse_alternative(self, node: Any) -> FormAlternative:
        name, cost, *body = node.children
        return FormAlternative(
            self.source(node),
            name[1:-1],
            self.parse_number(cost or "0", node),
            tuple(map(self.parse_statement, body)),
        )

    def parse_statement(self, node: Any) -> Statement:
        source = self.source(node)
        match node.data, node.children:
            case "tolerance", [number]:
                return Tolerance(self.parse_number(number, node))
            case "alias", [keyword, name, reference]:
                return Alias(source, keyword == "port", str(name), tuple(map(str, reference.children)))
            case "subshape", [shape, *form, names]:
                return Subshape(
                    source, _parse_label(shape), tuple(map(_parse_label, form)), _parse_references(names)
                )
            case "repeat", [number, kind, name, words]:
                if not number.isdecimal() or self.parse_number(number, node) < MIN_REPEAT_COUNT:
                    raise source.error(f"a repeated part needs a whole number, {MIN_REPEAT_COUNT} or above")
                kind, arrangement = (
                    self.parse_choice([kind], KINDS[:3], node),
                    self.parse_choice(words.children, ARRANGEMENTS, node),
                )
                return Repeat(source, int(number), f"{kind}, {arrangement}", str(name))
            case "group", [keyword, name, members]:
                self.parse_choice([keyword], ("group", "point", "port"), node)
                return GroupStatement(source, str(name), _parse_references(members))
            case "example", [keyword, file]:
                self.parse_choice([keyword], ("example",), node)
                return Example(source, _parse_label(file))
        negation, word, references, weight = node.children
        required = weight == "required"
        relevance = None if weight is None or required else self.parse_number(weight, node)
        return Clause(
            source, negation is not None, str(word), _parse_references(references), relevance, required
        )
