"""The error for text that has no single reading."""

_MAX_QUOTED_LENGTH = 40


class NotationError(ValueError):
    """The message is feedback for a student, in full sentences."""


def quote_text(text: str) -> str:
    """Shorten and quote `text`. Unlike `repr`, this does not double a backslash."""
    text = " ".join(text.split())
    if len(text) > _MAX_QUOTED_LENGTH:
        text = f"{text[:_MAX_QUOTED_LENGTH]}..."
    return '"' + "".join(character if character.isprintable() else "?" for character in text) + '"'
