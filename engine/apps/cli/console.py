"""Messages on standard error."""

import sys

from inklogic.core.printable import printable


def print_message(message: object) -> None:
    print(printable(str(message)), file=sys.stderr)


def print_error(error: object) -> None:
    """Print an error or a warning. Line breaks are escaped, except before an indented source excerpt."""
    print("inklogic: " + "\n    ".join(map(printable, str(error).split("\n    "))), file=sys.stderr)
