"""Split a CSV file into a header and columns of unparsed cells."""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import batched, islice
from operator import itemgetter

import numpy as np

from apteach.tables.columns import Column, is_number, normalize_cell
from apteach.tables.loading import File, load_text
from apteach.tables.summary_rows import SUMMARY_WORDS

_SEPARATORS = "\t;,"  # the first wins a tie
_SAMPLE_ROW_COUNT = 200  # enough to find the separator and the header
_BATCH_ROW_COUNT = 500  # limits the memory that cells take as Python strings

type RowsByLine = dict[int, list[str]]


class Table:
    """A CSV file whose column names are available before its rows are parsed.

    Both callbacks receive a sample of the first rows. The separator is the one whose sample gets
    the highest `rate_split`. `find_header` returns the header's line number, or 0 if there is none.
    """

    def __init__(
        self,
        file: File,
        find_header: Callable[[RowsByLine], int],
        rate_split: Callable[[RowsByLine], tuple[int, int]],
    ) -> None:
        self._text = load_text(file)
        samples = {separator: self._read_sample(separator) for separator in _SEPARATORS}
        self._separator = max(samples, key=lambda separator: rate_split(samples[separator]))
        sample = samples[self._separator]
        self._header_line_number = find_header(sample)
        self._header = sample.get(self._header_line_number, [])
        self._sample_rows = [
            row for line_number, row in sample.items() if line_number > self._header_line_number
        ]
        self._lines_by_summary_word: dict[str, set[int]] = defaultdict(set)

    @property
    def columns(self) -> list[str]:
        return [name for name in self._header if name]

    @property
    def is_empty(self) -> bool:
        return not self._header or not self._sample_rows

    def read_columns(self, *names: str) -> list[Column]:
        """Read the columns called `names`, in one pass over the file."""
        column_indices = [self._find_column_index(name) for name in names]
        capacity = self._text.line_break_count
        cell_arrays = [np.empty(capacity, np.dtypes.StringDType()) for _ in names]
        line_numbers = np.empty(capacity, np.uint32)
        row_count = 0
        for batch in batched(self._iterate_data_rows(), _BATCH_ROW_COUNT, strict=False):
            batch_line_numbers, rows = zip(*batch, strict=True)
            batch_slice = slice(row_count, row_count + len(rows))
            line_numbers[batch_slice] = batch_line_numbers
            for column_index, cells in zip(column_indices, cell_arrays, strict=True):
                cells[batch_slice] = list(map(itemgetter(column_index), rows))
            row_count += len(rows)
        return [
            Column(self._header[column_index], cells[:row_count], line_numbers[:row_count])
            for column_index, cells in zip(column_indices, cell_arrays, strict=True)
        ]

    def _find_column_index(self, name: str) -> int:
        indices = [
            index
            for index, heading in enumerate(self._header)
            if heading and _split_into_words(heading) == _split_into_words(name)
        ]
        if not indices:
            raise ValueError(
                f"There is no column {name!r} in the header on line {self._header_line_number}. "
                f"Choose one of {self.columns}."
            )
        if len(indices) > 1:
            raise ValueError(f"{len(indices)} columns are called {name!r}. Rename all but one.")
        return indices[0]

    def _read_sample(self, separator: str) -> RowsByLine:
        sample: RowsByLine = {}
        rows = self._iterate_rows(separator, first_line_number=1, strict=False)
        # `separator` may be the wrong one. A real syntax error is raised by read_columns.
        with suppress(ValueError):
            for line_number, row in islice(rows, _SAMPLE_ROW_COUNT):
                sample[line_number] = [normalize_cell(cell) for cell in row]
        return sample

    def _iterate_rows(
        self, separator: str, *, first_line_number: int, strict: bool
    ) -> Iterator[tuple[int, list[str]]]:
        """Yield each non-empty row with the number of its first line: a cell may span lines."""
        lines = self._text.iterate_lines(first_line_number)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
        line_number = first_line_number
        try:
            for row in reader:
                next_line_number = first_line_number + reader.line_num
                is_multiline = next_line_number > line_number + 1
                if strict and is_multiline and _contains_merged_rows(row, separator):
                    raise csv.Error("the rows below it would become one cell")
                if row and (row[0].strip() or "".join(row).strip()):  # row[0] is the fast path
                    yield line_number, row
                line_number = next_line_number
        except csv.Error as error:
            raise ValueError(
                f"Line {line_number} has a stray quotation mark or an overlong cell ({error}). "
                "Remove the mark or shorten the cell."
            ) from None

    def _iterate_data_rows(self) -> Iterator[tuple[int, list[str]]]:
        """Yield the rows below the header, and record those that start with a summary word."""
        header_width = len(self._header)
        rows = self._iterate_rows(
            self._separator, first_line_number=self._header_line_number, strict=True
        )
        for line_number, row in islice(rows, 1, None):
            if len(row) != header_width and not self._differs_by_trailing_separators(row):
                raise ValueError(
                    f"Line {line_number} has {len(row)} cell(s), but the header on line "
                    f"{self._header_line_number} has {header_width}. Complete or delete the row, "
                    f"and put quotation marks around any value that contains {self._separator!r}."
                )
            first_cell = row[0].lower().rstrip(": ")
            if first_cell in SUMMARY_WORDS:
                self._lines_by_summary_word[first_cell].add(line_number)
            yield line_number, row

    def _differs_by_trailing_separators(self, row: list[str]) -> bool:
        """Some programs end the header, or else every data row, with a separator."""
        unpaired_cells = row[len(self._header) :] + self._header[len(row) :]
        return len(row) == len(self._sample_rows[0]) and not "".join(unpaired_cells).strip()


def _contains_merged_rows(row: list[str], separator: str) -> bool:
    """Whether a multiline cell of `row` contains data rows.

    Two stray quotation marks merge everything between them into one cell, which is valid CSV.
    A later line counts as a data row if it has numbers of the same types as the first line.
    """
    first_line, *later_lines = (line.split(separator) for line in separator.join(row).split("\n"))
    numeric_indices = [index for index, cell in enumerate(first_line) if is_number(cell)]
    if len(first_line) < len(row) or not numeric_indices:
        return False

    def has_same_type(cell: str, reference: str) -> bool:
        if cell in ("0", "1"):  # valid both as a label and as a probability
            return True
        return is_number(cell) and cell.strip().isdigit() == reference.strip().isdigit()

    def is_data_row(cells: list[str]) -> bool:
        return len(cells) >= len(row) and all(
            has_same_type(cells[index], first_line[index])
            for index in numeric_indices
            if index < len(row)
        )

    return any(is_data_row(cells) for cells in later_lines)


def _split_into_words(name: object) -> list[str]:
    """Return a key by which column names match regardless of case, padding and underscores."""
    return normalize_cell(str(name)).casefold().replace("_", " ").split()
