"""A column of unparsed cells, and the conversions of a single cell."""

import unicodedata
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

TRUTH_VALUES = {"true": 1.0, "false": 0.0}
_MAX_QUOTED_LENGTH = 60  # characters of a cell in an error message

type StringArray = np.ndarray[tuple[int], np.dtypes.StringDType]


class Column(NamedTuple):
    name: str
    cells: StringArray
    line_numbers: NDArray[np.uint32]

    def reject_cells(self, is_invalid: NDArray[np.bool_], reason: str) -> None:
        """Raise ValueError with the line, column and value of the first invalid cell, if any.

        `reason` continues a sentence whose subject is the value.
        """
        if not is_invalid.any():
            return
        index = is_invalid.argmax()
        cell = self.cells[index].strip()
        value = repr(cell[:_MAX_QUOTED_LENGTH]) if cell else "an empty cell"
        raise ValueError(f"Line {self.line_numbers[index]}, column {self.name!r}: {value} {reason}")


def normalize_cell(cell: str) -> str:
    """Strip padding, replace no-break spaces, and compose accents (Unicode NFC)."""
    return unicodedata.normalize("NFC", cell).replace("\N{NO-BREAK SPACE}", " ").strip()


def is_number(cell: str) -> bool:
    return not np.isnan(parse_number(cell))


def parse_number(cell: str) -> float:
    """Return the float nearest to `cell`, or NaN if it is not a number."""
    try:
        return float(as_float_literal(cell))
    except ValueError:
        return np.nan


def as_float_literal(cell: str) -> str:
    """Rewrite a decimal comma, a Unicode minus sign and a percent sign in Python's syntax."""
    # Underscores are made invalid, because float() would read 1_0 as 10.
    literal = cell.replace(",", ".").replace("\N{MINUS SIGN}", "-").replace("_", "?")
    if "%" in literal:
        return literal.rstrip().removesuffix("%").rstrip() + "e-2"
    return literal


def escape_spreadsheet_cell(text: str) -> str:
    """Prefix an apostrophe if a spreadsheet would evaluate `text` as a formula, as in =A1."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
