"""Feedback as data, and the one function that renders it as text.

A judge writes a message as a string, or as a template string that interpolates `Mistake` objects.
So a verdict knows which mistakes it names, and no code has to parse a message.
"""

from collections.abc import Iterable
from string.templatelib import Interpolation, Template, convert

from apteach.exercises.mistakes.model import Diagnosis, Mistake

type Message = str | Mistake | Template
type Parts = tuple[str | Mistake, ...]


def flatten_message(message: object) -> Parts:
    """Expand nested templates, and format each value that is not a string or a `Mistake`."""
    match message:
        case Template():
            return tuple(part for item in message for part in flatten_message(item))
        case Interpolation(value, _, None, ""):
            return flatten_message(value)
        case Interpolation(value, _, conversion, format_spec):
            return (format(convert(value, conversion), format_spec),)
        case str() | Mistake():
            return (message,)
    return (str(message),)


def render_message(parts: Iterable[str | Mistake]) -> str:
    return "".join(part.question if isinstance(part, Mistake) else part for part in parts)


def join_messages(separator: str, messages: Iterable[Message]) -> Template:
    items: list[str | Interpolation] = []
    for message in messages:
        items += [separator, Interpolation(message)]
    return Template(*items[1:])


def join_alternatives(messages: Iterable[Message]) -> Template:
    return join_messages("\nOr: ", messages)


def describe_diagnoses(diagnoses: Iterable[Diagnosis]) -> list[Message]:
    """Return one message per diagnosis, for `join_alternatives`."""
    return [
        first if not others else t"Two mistakes at once would give that. {first} And: {others[0]}"
        for first, *others in diagnoses
    ]
