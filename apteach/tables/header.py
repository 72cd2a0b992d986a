"""Find the separator and the header of a scores file, from a sample of its first rows."""

import re
from collections import Counter
from statistics import median_low

from apteach.tables.columns import is_number
from apteach.tables.table import RowsByLine


def rate_split(rows: RowsByLine) -> tuple[int, int]:
    """Count the rows that contain a number, and the rows that are as wide as the header.

    The correct separator maximizes these counts.
    """
    split_rows = [row for row in rows.values() if len(row) > 1]
    header_width = len(rows.get(find_header(rows), []))
    numeric_row_count = sum(any(map(is_number, row)) for row in split_rows)
    aligned_row_count = sum(len(row) == header_width for row in split_rows)
    return numeric_row_count, aligned_row_count


def find_header(rows: RowsByLine) -> int:
    """Return the line number of the row above the data that has the most names.

    If there is no row of names, return the first row with two non-empty cells, or else 0.
    """
    # A row with one non-empty cell is a title, and is skipped.
    cell_counts = {
        line_number: cell_count
        for line_number, row in rows.items()
        if (cell_count := sum(map(bool, row))) > 1
    }
    occurrences = Counter(
        (index, cell) for row in rows.values() for index, cell in enumerate(row) if cell
    )
    header_line_number = 0
    for line_number, cell_count in cell_counts.items():
        # Unlike names, values are numbers or recur in their column.
        has_values = any(
            is_number(cell) or occurrences[index, cell] > 1
            for index, cell in enumerate(rows[line_number])
        )
        if not has_values:
            if cell_count >= cell_counts.get(header_line_number, 0):
                header_line_number = line_number
        elif header_line_number and cell_count >= median_low(cell_counts.values()):
            break  # the first data row
    return header_line_number or min(cell_counts, default=0)


def is_header_missing(header: list[str], rows: list[list[str]]) -> bool:
    """Whether `header` is a data row: every numeric column has a number for a name.

    The exception is a header such as label,0,1, whose integers name classes and whose other
    names do not recur in their columns.
    """
    columns = [
        (name, collect_values(rows, index) - {""}) for index, name in enumerate(header) if name
    ]
    numeric_column_names = [
        name for name, values in columns if 2 * sum(map(is_number, values)) > len(values)
    ]
    if not numeric_column_names or not all(map(is_number, numeric_column_names)):
        return False
    has_class_columns = len(numeric_column_names) > 1 and all(
        re.fullmatch(r"-?\d+(\.0)?", name) for name in numeric_column_names
    )
    name_recurs = [name in values for name, values in columns if not is_number(name)]
    return not has_class_columns or not name_recurs or any(name_recurs)


def collect_values(rows: list[list[str]], column_index: int) -> set[str]:
    """Return the distinct cells of a column, skipping rows that are too short."""
    return {row[column_index] for row in rows if column_index < len(row)}
