"""Edits the constraints of one form in the text of its `.shapes` file."""

from collections.abc import Iterable

from inklogic.language.forms import Constraint, Form
from inklogic.language.syntax import find_block_lines, get_indent_width
from inklogic.matching.perception.wording import format_constraint_line


def amend_form_text(
    text: str, form: Form, weights: Iterable[tuple[Constraint, float | str, str]], *statements: str
) -> str:
    """Return `text` with each constraint's weight and comment set, and `statements` appended to the form."""
    lines = text.splitlines()
    body = find_block_lines(lines, form.source.line)
    heading = form.source.line - 1
    if not body:  # as in `shape a is b`
        code, separator, comment = lines[heading].partition(" #")
        lines[heading] = f"{code.rstrip()}:{separator}{comment}"
    indent = lines[body[0]][: get_indent_width(lines[body[0]])] if body else "    "
    added, end = list(statements), max([heading, *body]) + 1
    for constraint, weight, comment in weights:
        clause, source = form.format_constraint(constraint), constraint.source
        is_in_body = source.file == form.source.file and source.line - 1 in body
        if is_in_body and source.text.split()[: len(clause.split())] == clause.split():
            lines[source.line - 1] = indent + format_constraint_line(clause, weight, comment)
        else:
            added.append(format_constraint_line(clause, weight, comment))
    lines[end:end] = [indent + line for line in added]
    return "\n".join([*lines, ""])
