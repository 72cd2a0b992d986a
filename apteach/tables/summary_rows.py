"""Recognize a row that contains a total or an average, and is not an item."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

TOTAL_WORDS = {
    *("total", "totals", "grand total", "subtotal", "totalt", "totale", "totaal", "gesamt"),
    *("summe", "yhteensä", "итого", "合計", "合计", "总计"),
}
_SUM_WORDS = TOTAL_WORDS | {"sum", "summa"}
_POSSIBLE_CLASS_NAMES = {"all", "overall", "average"}  # ALL is a leukemia, and "average" a rating
SUMMARY_WORDS = _SUM_WORDS | _POSSIBLE_CLASS_NAMES | {"mean", "avg"}


def reject_summary_rows(
    labels: NDArray[np.number] | pd.Categorical,
    line_numbers: NDArray[np.uint32],
    lines_by_word: Mapping[str, set[int]],
) -> None:
    """Raise ValueError if the first or last row is a summary.

    `lines_by_word` maps each of SUMMARY_WORDS to the numbers of the lines that start with it.
    A word that starts several lines is data.
    """
    for word, word_line_numbers in lines_by_word.items():
        for index in (0, -1):
            line_number = int(line_numbers[index])
            if word_line_numbers != {line_number}:
                continue
            if word in _SUM_WORDS or _is_summary_label(labels, index, word):
                raise ValueError(
                    f"Line {line_number} starts with {word!r}, so it looks like a total. "
                    "Delete the row. If it is an item, move it between two other rows."
                )


def _is_summary_label(labels: NDArray[np.number] | pd.Categorical, index: int, word: str) -> bool:
    """Whether `labels[index]`, of a row that starts with `word`, is unlike the other labels."""
    label = labels[index]
    if isinstance(labels, np.ndarray):
        return label not in (-1, 0, 1) and (labels == label).sum() == 1
    if word in _POSSIBLE_CLASS_NAMES:
        # "Average" is a summary below "spam" and "ham", but a class beside "Good" and "Poor".
        other_names = "".join(labels.categories.drop(label))
        return label.rstrip(": ") == word.title() and other_names == other_names.lower()
    return label.lower().rstrip(": ") == word
