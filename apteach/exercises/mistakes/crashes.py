"""The likely mistake when a student's function raises, or returns no usable result."""

from collections.abc import Mapping
from enum import Enum, auto

from apteach.exercises.mistakes.model import Mistake


class Failure(Enum):
    """A call that raised no exception, yet has no usable result."""

    MUTATED_ARGUMENT = auto()
    RETURNED_NONE = auto()
    RETURNED_ITERABLE = auto()
    RETURNED_TUPLE = auto()


type CrashMistakes = Mapping[str | Failure, Mistake]  # a str is a substring of an exception's text

_SWAPPED = "Are two arguments swapped in a call?"
_CRASH_MISTAKES: CrashMistakes = {
    "is not callable": Mistake(
        "missing-operator", "Is a * missing before a bracket, or do you have ( ) for [ ]?"
    ),
    "for ^": Mistake("xor-for-power", "Did you mean ** for a power?"),
    "by zero": Mistake(
        "division-by-zero", "Does a rank or a counter start at 0? Ranks start at 1."
    ),
    "out of range": Mistake(
        "index-out-of-range",
        "Is an index one too high, or a slice's colon missing? The item at rank k is "
        "labels[k - 1], and the first k are labels[:k].",
    ),
    "out of bounds": Mistake(
        "index-out-of-range", "Is an index one too high? The item at rank k has index k - 1."
    ),
    "'list' object has no attribute": Mistake(
        "list-used-as-array", "Your function is given a plain Python list."
    ),
    "not subscriptable": Mistake("number-used-as-list", f"Is a number used as a list? {_SWAPPED}"),
    "slice indices": Mistake("list-used-as-index", f"Is a list used as a number? {_SWAPPED}"),
    "not iterable": Mistake(
        "number-iterated", "Is one number given to sum() or to a for? Those need a list or a range."
    ),
    "'float' object cannot be": Mistake(
        "float-in-range", "range() needs whole numbers, and / always gives a float."
    ),
    "'list' object cannot be": Mistake(
        "list-in-range", "range() needs a number. Did you mean len(labels)?"
    ),
    "for /: 'list'": Mistake("missing-sum", "Is a sum() missing? A list cannot be divided."),
    "for /: 'generator'": Mistake(
        "missing-sum", "Is a sum() missing, or its closing bracket misplaced?"
    ),
    "is not defined": Mistake(
        "undefined-name", "Is that name misspelt, not imported, or set in code that has not run?"
    ),
    "local variable": Mistake(
        "unbound-variable", "Does your total get a starting value before the loop?"
    ),
    "positional argument": Mistake(
        "argument-count", "Is an argument missing from a call, or is there one too many?"
    ),
    "to unpack": Mistake("unpacking", "Does your for match what each entry holds?"),
    "pos_label": Mistake(
        "swapped-arguments",
        "Are labels and scores swapped? average_precision takes the labels first.",
    ),
    "must be 1-D": Mistake(
        "nested-list", "Do you pass a list of lists? append() adds one entry, where += joins lists."
    ),
    "length": Mistake("unequal-lengths", "Do the labels and the scores come from the same items?"),
    Failure.RETURNED_NONE: Mistake(
        "missing-return", "If you print the result, return it instead. Is the return inside an if?"
    ),
    Failure.RETURNED_ITERABLE: Mistake(
        "returns-terms", "Do you return the terms? Add them up first."
    ),
    Failure.RETURNED_TUPLE: Mistake(
        "returns-tuple", "Is there a comma in your return, perhaps for a decimal point?"
    ),
}


def find_crash_mistake(cause: str | Failure, overrides: CrashMistakes) -> Mistake | None:
    """`cause` is an exception's text or a `Failure`. `overrides` is searched first."""
    for key, mistake in [*overrides.items(), *_CRASH_MISTAKES.items()]:
        if key is cause or (isinstance(key, str) and isinstance(cause, str) and key in cause):
            return mistake
    return None
