"""Parse a column of categories: groups, labels or student ids."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import count

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from apteach.tables.columns import TRUTH_VALUES, Column, normalize_cell, parse_number
from apteach.tables.summary_rows import TOTAL_WORDS

_MISSING_LABELS = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?"}
_MISSING_NUMERIC_LABELS = {"none", "-", "."}  # among text labels, each can be a class
_MISSING_VALUE_REASON = "is a missing value. Fill it in or delete the row."
_SPREADSHEET_ERROR = re.compile(r"#.*[!?]|#\w+/\w+|#NV|#{3,}|Err:\d+")  # #VALUE!, #¡VALOR!, #Н/Д


def parse_categories(column: Column, missing_values: Collection[str] = ("",)) -> pd.Categorical:
    """Return the normalized cells. `missing_values`, in lowercase, are rejected."""
    # Unlike pd.factorize, this never has a Python string for every row at once.
    code_by_cell: dict[str, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(code_by_cell.__getitem__, column.cells), np.int32, len(column.cells))
    values = pd.Categorical([normalize_cell(cell) for cell in code_by_cell])[codes]
    names = list(values.categories)

    missing = [name for name in names if name.casefold() in missing_values]
    _reject_categories(column, values, missing, _MISSING_VALUE_REASON)
    _reject_categories(
        column,
        values,
        _find_spreadsheet_errors(names),
        "is a spreadsheet's error. Correct the formula or delete the row.",
    )
    _reject_categories(
        column,
        values,
        _find_misdecoded_duplicates(names),
        "is another row's name in another encoding. Save the whole file as UTF-8.",
    )
    return values


def parse_labels(column: Column) -> NDArray[np.number] | pd.Categorical:
    """Return numbers if every label is a number or a truth value, and categories otherwise."""
    labels = parse_categories(column, _MISSING_LABELS)
    names = list(labels.categories)
    numbers = np.array([TRUTH_VALUES.get(name.casefold(), parse_number(name)) for name in names])
    text_names = [name for name, number in zip(names, numbers, strict=True) if np.isnan(number)]
    if not text_names and not _are_class_codes(names, numbers):
        are_integers = (abs(numbers) < 2**53).all() and (numbers % 1 == 0).all()
        return (numbers.astype(np.int64) if are_integers else numbers)[labels.codes]

    has_numbers = len(text_names) < len(names)
    if has_numbers and all(name.casefold() in _MISSING_NUMERIC_LABELS for name in text_names):
        _reject_categories(column, labels, text_names, _MISSING_VALUE_REASON)
    _reject_categories(
        column,
        labels,
        _find_outlier_labels(labels, text_names),
        "is not like the other labels. If the row is a total or a note, delete it.",
    )
    _reject_categories(
        column,
        labels,
        _find_spelling_variants(labels),
        "differs from an earlier label only in case, width or a full stop. Spell them alike.",
    )
    return labels


def _reject_categories(
    column: Column, values: pd.Categorical, invalid_names: list[str], reason: str
) -> None:
    if invalid_names:
        column.reject_cells(values.isin(invalid_names), reason)


def _find_spreadsheet_errors(names: list[str]) -> list[str]:
    errors = [name for name in names if _SPREADSHEET_ERROR.fullmatch(name)]
    # Some locales have errors without punctuation, such as #SAKNAS. In a column where every
    # name starts with #, such names are hashtags or color codes.
    if not all(name.startswith("#") for name in names):
        errors += [name for name in names if re.fullmatch(r"#\D{3,}", name) and name.isupper()]
    return errors


def _find_misdecoded_duplicates(names: list[str]) -> list[str]:
    """Find the names that equal another name's UTF-8 bytes decoded as Windows-1252."""
    misdecoded = {name.encode().decode("cp1252", "replace") for name in names if not name.isascii()}
    return [name for name in names if name in misdecoded]


def _are_class_codes(names: list[str], numbers: NDArray[np.float64]) -> bool:
    """Whether conversion would merge two classes: 1.1 and 1.10, or 7 and 007, but not 1 and 1.0."""
    spelling_counts = Counter(numbers.tolist())
    return any(
        number % 1 != 0 or abs(number) >= 2**53 or re.match(r"0\d", name)
        for name, number in zip(names, numbers.tolist(), strict=True)
        if spelling_counts[number] > 1
    )


def _find_outlier_labels(labels: pd.Categorical, text_names: list[str]) -> list[str]:
    """Find the labels that occur once and are a word for a total, or a word among numbers."""
    singletons = set(labels.categories[labels.value_counts() == 1])
    numeric_class_count = len(labels.categories) - len(text_names)
    is_numeric_column = numeric_class_count > 1 and singletons.issuperset(text_names)
    return [
        name
        for name in singletons
        if name.lower() in TOTAL_WORDS or (is_numeric_column and name[0].isalpha())
    ]


def _find_spelling_variants(labels: pd.Categorical) -> list[str]:
    """Find the labels that differ from an earlier one only in case, width or a final period."""
    names = pd.Index(labels.unique().tolist())  # in order of first occurrence
    folded_names = names.str.normalize("NFKC").str.casefold().str.rstrip(".")
    return names[folded_names.duplicated()].tolist()
