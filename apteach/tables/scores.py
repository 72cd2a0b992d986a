"""Parse a column of scores."""

import re
from contextlib import suppress
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from apteach.tables.columns import Column, as_float_literal, parse_number

_POSSIBLE_THOUSANDS = re.compile(r"\s*[-+−]?[1-9]\d{0,2}[.,]\d{3}\s*")


def parse_scores(column: Column, separator: str) -> NDArray[np.number]:
    """Return float64 scores, or 64-bit integers if they are integers too large for a float.

    The file's `separator` indicates which decimal mark to expect.
    """
    try:
        scores = column.cells.astype(np.float64)
    except ValueError:  # decimal commas and percentages need the slower parser
        scores = np.fromiter(map(parse_number, column.cells), np.float64, len(column.cells))
    column.reject_cells(
        np.isnan(scores),
        "is not a score. Write a plain number, with no unit or thousands separator, "
        "or delete the row.",
    )
    _check_notation(column, scores, separator)

    # A float64 rounds integers from 2**53 on, underflows at 1e-400 and overflows at 1e400.
    is_large = abs(scores) >= 2**53
    if is_large.any():
        for dtype in (np.int64, np.uint64):
            with suppress(ValueError, OverflowError):
                return np.fromiter(map(int, column.cells), dtype)
    _reject_rounding_ties(column, is_large | (scores == 0))
    return scores


def _check_notation(column: Column, scores: NDArray[np.float64], separator: str) -> None:
    """Reject mixed notations, and a mark that can be either a decimal or a thousands separator."""
    has_comma, has_point, has_percent = (np.strings.find(column.cells, mark) >= 0 for mark in ",.%")
    # Of two notations, the less frequent is reported.
    if has_comma.any() and has_point.any():
        column.reject_cells(
            min(has_comma, has_point, key=np.sum),
            "is in a column that mixes commas and points. "
            "Use one decimal mark and no thousands separator.",
        )
    if has_percent.any():
        column.reject_cells(
            min(has_percent, ~has_percent, key=np.sum),
            "is in a column with and without % signs. Write all alike.",
        )

    # 1.234 can mean 1234 if the column also has 987, or if the mark is unusual for the separator.
    mark, has_mark = (",", has_comma) if has_comma.any() else (".", has_point)
    is_standard_csv = mark == "." and separator == ","
    has_large_integers = (abs(scores[~has_mark]) >= 10).any()
    is_unusual_mark = mark == "," and separator != ";"
    is_ambiguous = is_unusual_mark or (has_large_integers and not is_standard_csv)
    if is_ambiguous and all(map(_POSSIBLE_THOUSANDS.fullmatch, column.cells[has_mark])):
        column.reject_cells(
            has_mark,
            "may be thousands or decimals. "
            "Save the column with no thousands separator, or with four decimals.",
        )


def _reject_rounding_ties(column: Column, is_candidate: NDArray[np.bool_]) -> None:
    """Reject a candidate cell that rounds to the same float as a different, earlier one."""
    exact_by_float: dict[float, Decimal] = {}
    for cell in dict.fromkeys(column.cells[is_candidate]):
        exact_value = Decimal(as_float_literal(cell))
        if exact_by_float.setdefault(parse_number(cell), exact_value) != exact_value:
            column.reject_cells(
                column.cells == cell,
                "would tie with a different score as a float. "
                "Rescale the scores, or use their logarithms or ranks.",
            )
