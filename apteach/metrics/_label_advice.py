"""Diagnose labels that are not 0/1, False/True or -1/+1, and a mistyped pos_label."""

import re
import unicodedata
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

_IGNORE_CODES = {99, 255, 999, 9999, 65535}  # usual in masks and surveys, as is any negative code
_MAX_INSPECTED_VALUES = 1000


def get_label_advice(
    labels: NDArray[Any], *, scores: NDArray[Any] | None = None, is_matrix: bool = False
) -> str:
    """Return the likely cause and its fix. `is_matrix` is for `mean_average_precision`."""
    values = _list_distinct(labels)
    numbers: list[Any] = [value for value in values if isinstance(value, Real) and value == value]
    is_fractional = any(number % 1 for number in numbers)
    has_binary_scores = scores is not None and _list_distinct(scores) in ([0, 1], [-1, 1])
    if is_fractional or (has_binary_scores and len(numbers) > 3):
        return (
            "Are labels and scores swapped? The labels come first. "
            "If these are soft labels, threshold them: np.asarray(labels) >= 0.5."
        )
    if set(values) == {-1, 0, 1}:
        return (
            "If -1 marks unlabelled items, or 0 PASCAL VOC's difficult ones, drop those items from "
            "every input; mean_average_precision does so with ignore=-1 or ignore=0. "
            "Only if both -1 and 0 are irrelevant, pass np.asarray(labels) == 1."
        )
    if (code := _find_ignore_code(values, numbers)) is not None:
        fix = f"keep only the items where np.asarray(labels, object) != {code!r}, in every input"
        if is_matrix:
            fix = f"pass ignore={code!r}"
        return f"If {code!r} marks items to ignore, {fix}. Do not count them as irrelevant."
    if len(numbers) > 2:
        grades = sorted(numbers)[1:]
        threshold = next((grade for grade in grades if grade > 0), grades[-1])
        advice = (
            "If these are relevance grades, threshold them at the lowest relevant grade, such as "
            f"np.asarray(labels) >= {threshold:g}."
        )
        if is_matrix:
            return advice
        return f"{advice} If they are classes, pos_label= makes exactly one of them relevant."
    example = f"np.asarray(labels) == {max(numbers) if numbers else values[0]!r}"
    advice = f"Expected 0/1, False/True or -1/+1. Select the relevant class, as in {example}."
    return advice if is_matrix else f"{advice} Most functions also take it as pos_label=."


def _list_distinct(values: NDArray[Any]) -> list[Any]:
    if values.dtype.kind in "biuf":
        return np.unique(values)[:_MAX_INSPECTED_VALUES].tolist()
    return list(dict.fromkeys(values.ravel().tolist()))


def _find_ignore_code(values: list[object], numbers: list[float]) -> object:
    """Return a value that is an outlier among labels such as 0/1 or grades, or None."""
    if not {0, 1} & set(numbers):
        return None
    codes: list[object] = [value for value in values if isinstance(value, str)]
    negatives = [number for number in numbers if number < 0]
    codes += negatives if 0 in numbers else [number for number in negatives if number != -1]
    if len(values) > 2:  # in a 0/255 mask, 255 is the positive class
        codes += [number for number in numbers if number in _IGNORE_CODES]
    is_signed_scale = {-2, -1} <= set(numbers)  # as in grades from -2 to 2
    return codes[0] if codes and not is_signed_scale else None


def reject_mistyped_pos_label(labels: NDArray[Any], pos_label: object) -> None:
    """Raise ValueError if `pos_label`, which equals no label, looks like a typo of one.

    Otherwise the labels are valid: a detector may return only false positives.
    """
    for label in dict.fromkeys(labels.tolist()):
        if isinstance(label, str) != isinstance(pos_label, str) or _is_typo(label, pos_label):
            raise ValueError(
                f"pos_label looks mistyped: no label equals {pos_label!r}, but labels contains "
                f"{label!r}. If the class really never occurs, pass the labels as 0/1."
            )


def _is_typo(label: object, pos_label: object) -> bool:
    """Whether two strings are equal up to normalization, an insertion or a transposition."""
    if not (isinstance(label, str | bytes) and isinstance(pos_label, str | bytes)):
        return False
    first, second = _normalize_label(label), _normalize_label(pos_label)
    first_deletions, second_deletions = _make_deletions(first), _make_deletions(second)
    is_insertion = first in second_deletions or second in first_deletions
    is_transposition = sorted(first) == sorted(second) and bool(first_deletions & second_deletions)
    return first == second or is_insertion or is_transposition


def _normalize_label(label: str | bytes) -> str:
    """Drop case, separators, accents and a final "." or ".0". Keep the sign in "-1" or "D-"."""
    text = label.decode("latin-1") if isinstance(label, bytes) else label
    text = unicodedata.normalize("NFKD", text).casefold()
    return re.sub(r"[\s_\u0300-\u036f]|\b-\b|\.0*$", "", text)


def _make_deletions(text: str) -> set[str]:
    """Return `text` with each letter deleted in turn, if it has at least three characters."""
    if len(text) < 3:
        return set()
    return {text[:index] + text[index + 1 :] for index in range(len(text)) if text[index].isalpha()}
