"""Check a calculation by hand one step at a time, and report the first wrong step."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from fractions import Fraction
from operator import itemgetter
from typing import NamedTuple

from apteach.exercises.checker.entries import list_readings
from apteach.exercises.checker.numbers import Number, parse_number
from apteach.exercises.checker.verdicts import (
    BlankAnswer,
    UnreadableAnswer,
    Verdict,
    Wrong,
    is_blank,
)
from apteach.exercises.mistakes.model import Exact, Mistake

_WRONG_ORDER = Mistake("wrong-order", "Those are the right numbers, but list them best first.")
_ALL_CORRECT = (
    "Every step is right, so only the arithmetic is left. Type the whole calculation as your "
    "answer, with unrounded fractions and brackets round any sum, and it is worked out for you."
)


class Step(NamedTuple):
    prompt: str
    expected: Sequence[Exact]
    hint: str | Sequence[str]  # one for all the numbers, or one for each

    def get_hint(self, index: int) -> str:
        return self.hint if isinstance(self.hint, str) else self.hint[index]


def check_steps(steps: Sequence[Step], entries: Sequence[object]) -> tuple[int, Verdict]:
    """Return the number of leading correct entries, and the verdict on the next one."""
    for index, step in enumerate(steps):
        try:
            _check_entry(step, entries[index] if index < len(entries) else ...)
        except BlankAnswer:
            is_list = len(step.expected) > 1
            syntax = "numbers or fractions with spaces between" if is_list else "one number"
            prompt = f"{step.prompt}: type {syntax}, then press Enter."
            message = f"Step {index + 1} of {len(steps)}. {prompt}"
            return index, Verdict("blank", (message,), is_partial=index > 0)
        except Wrong as wrong:
            return index, Verdict(wrong.code, (f"Step {index + 1}. {step.prompt}: ", *wrong.parts))
    return len(steps), Verdict("correct", (_ALL_CORRECT,))


def _check_entry(step: Step, entry: object) -> None:
    if is_blank(entry):
        raise BlankAnswer
    if isinstance(entry, str):
        entry = _split_numbers(entry, step.expected)
    tokens = list(entry) if isinstance(entry, Collection) else [entry]
    numbers = list(map(parse_number, tokens))
    for index, (number, expected) in enumerate(zip(numbers, step.expected, strict=False)):
        if _is_accepted(number, expected):
            continue
        if _are_accepted(sorted(numbers), sorted(step.expected)):
            raise Wrong(t"{_WRONG_ORDER} {step.get_hint(index)}")
        subject = tokens[index]
        if len(step.expected) > 1:
            subject = f"Your number {index + 1} ({subject})"
        raise Wrong(f"{subject} is not right. {step.get_hint(index)}")
    if len(numbers) != len(step.expected):
        quantity = "many" if len(numbers) > len(step.expected) else "few"
        raise Wrong(f"Right so far, but there are too {quantity} numbers.")


def _split_numbers(text: str, expected: Sequence[Exact]) -> list[str]:
    """Split `text` into numbers. `expected` decides whether "9,10" or "1 + 2" is one or two."""
    readings = list_readings(text, prefers_decimal_comma=any(value % 1 for value in expected))
    readings = [tokens[: len(expected) + 1] for tokens in readings]  # bounds the evaluations
    scored_readings = []
    for tokens in readings:
        with suppress(UnreadableAnswer):
            numbers = list(map(parse_number, tokens))
            if _are_accepted(numbers, expected):
                return tokens
            # For one number, the count decides: "3,5" is a wrong 3.5, not a 3 and a 5.
            acceptances = map(_is_accepted, numbers, expected, strict=False)
            accepted_count = sum(acceptances) if len(expected) > 1 else 0
            scored_readings.append(((accepted_count, len(tokens) == len(expected)), tokens))
    return max(scored_readings, key=itemgetter(0))[1] if scored_readings else readings[0]


def _are_accepted(numbers: Sequence[Number], expected: Sequence[Exact]) -> bool:
    return len(numbers) == len(expected) and all(map(_is_accepted, numbers, expected, strict=True))


def _is_accepted(number: Number, expected: Exact) -> bool:
    """A step also accepts a value that is rounded to two decimals."""
    is_rounded = number.decimals in (0, 1, 2) and abs(number.value - expected) <= Fraction(1, 200)
    return is_rounded or number.matches(expected)
