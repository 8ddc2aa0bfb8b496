"""Text for messages. User input must not control a terminal."""


def printable(text: str) -> str:
    """Return `text` with its non-printable characters escaped."""
    return "".join(
        character if character.isprintable() else character.encode("unicode_escape").decode("ascii")
        for character in text
    )


def counted(count: int, noun: str) -> str:
    """Return "1 stroke" or "2 strokes"."""
    return f"{count} {noun}" + "s" * (count != 1)
