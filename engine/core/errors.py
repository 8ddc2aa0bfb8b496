"""The exceptions for failures that a user can cause or fix."""


class InklogicError(Exception):
    """Its message is complete: it names the file, if there is one, and the cause."""


class InkError(InklogicError):
    """Ink that cannot be read."""


class DomainError(InklogicError):
    """A domain that cannot be loaded, or rules that cannot be run."""


class SourceError(DomainError):
    """An error on one line of a domain's file."""

    def __init__(
        self,
        file: str,
        line: int,
        message: str,
        suggestion: str = "",
        column: int | None = None,
        shown: str = "",
    ) -> None:
        super().__init__(file, line, message, suggestion, column, shown)
        self.file, self.line, self.column = file, line, column
        self.message, self.suggestion, self.shown = message, suggestion, shown

    def __str__(self) -> str:
        location = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        description = "; ".join(filter(None, (self.message, self.suggestion)))
        caret = f"\n    {self.shown}\n    {' ' * ((self.column or 1) - 1)}^" if self.shown else ""
        return f"{location}: {description}{caret}"


class LimitError(InklogicError):
    """Input that exceeds a stated limit."""
