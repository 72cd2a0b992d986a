"""Read labels, scores and groups from a CSV file."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from apteach.tables.categories import parse_categories, parse_labels
from apteach.tables.header import collect_values, find_header, is_header_missing, rate_split
from apteach.tables.loading import File
from apteach.tables.scores import parse_scores
from apteach.tables.summary_rows import reject_summary_rows
from apteach.tables.table import Table


def read_scores(file: File, *, label: str, score: str, group: str | None = None) -> pd.DataFrame:
    """Read the named columns of a CSV file into a table with columns label, score[, group].

    A missing or ambiguous value raises a ValueError that names its line or column.

    Parameters
    ----------
    file : path or file object
        Separated by commas, semicolons or tabs.
    label, score, group : str
        The columns' names in the file. `group` is optional.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> from io import StringIO
    >>> read_scores(StringIO("truth;p\\n1;0,9"), label="truth", score="p")
       label  score
    0      1    0.9
    """
    return ScoreFile(file).read(label=label, score=score, group=group)


class ScoreFile(Table):
    """A CSV file of labels and scores. `columns` lists its column names."""

    def __init__(self, file: File) -> None:
        super().__init__(file, find_header, rate_split)
        if self.is_empty:
            raise ValueError(
                "The file contains no table. It needs a row of column names, then rows of labels "
                "and scores, separated by commas, semicolons or tabs, with no unclosed quote."
            )
        if self._has_row_names():
            self._header = ["", *self._header]
        if is_header_missing(self._header, self._sample_rows):
            raise ValueError(
                f"Line {self._header_line_number} contains numbers where the header should be. "
                "Start the table with a row of column names, such as label,score."
            )

    def read(self, *, label: str, score: str, group: str | None = None) -> pd.DataFrame:
        """Return the named columns as label, score[, group], one row for each row of the file."""
        names = [label, score] if group is None else [label, score, group]
        label_column, score_column, *group_columns = self.read_columns(*names)
        labels = parse_labels(label_column)
        data = {"label": labels, "score": parse_scores(score_column, self._separator)}
        reject_summary_rows(labels, label_column.line_numbers, self._lines_by_summary_word)
        if group_columns:
            data["group"] = parse_categories(group_columns[0])
        return pd.DataFrame(data, copy=False)

    def read_labels(self, name: str) -> NDArray[np.number] | pd.Categorical:
        return parse_labels(self.read_columns(name)[0])

    def read_groups(self, name: str) -> pd.Categorical:
        return parse_categories(self.read_columns(name)[0])

    def preview(self) -> dict[str, set[str]]:
        """Return the distinct values in the first rows of each named column."""
        return {
            name: collect_values(self._sample_rows, index)
            for index, name in enumerate(self._header)
            if name
        }

    def _has_row_names(self) -> bool:
        """Whether each row starts with a unique name that has no header cell, as R writes it."""
        if self._separator == ",":  # an unquoted decimal comma also adds a cell to each row
            return False
        rows = self._sample_rows
        row_names = {row[0] for row in rows if len(row) == len(self._header) + 1}
        if len(row_names) != len(rows) or not any(row[-1] for row in rows):
            return False
        first_data_line = next(self._text.iterate_lines(self._header_line_number + 1))
        return first_data_line.startswith('"') or "".join(row_names).isdigit()
