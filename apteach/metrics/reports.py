"""The base class of results that display as a table and a sentence, in HTML or plain text."""

from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from html import escape
from typing import TYPE_CHECKING

from apteach.metrics.formatting import (
    Rows,
    disable_mathjax,
    format_html_table,
    format_text_table,
    make_printable,
)

if TYPE_CHECKING:
    import pandas as pd


class Report:
    """A subclass implements `get_rows`, `sentence` and `to_frame`."""

    def get_rows(self) -> Rows:
        """Return the cells to display, with the header row first."""
        raise NotImplementedError

    @property
    def sentence(self) -> str:
        """The summary that is displayed below the table."""
        raise NotImplementedError

    def to_frame(self) -> pd.DataFrame:
        """Return the table as a pandas DataFrame of numbers, with NaN for undefined values."""
        raise NotImplementedError

    @property
    def decimals(self) -> int:
        return 4

    def __repr__(self) -> str:
        return (
            f"{format_text_table(self.get_rows(), self.decimals)}\n{make_printable(self.sentence)}"
        )

    def _repr_html_(self) -> str:
        table = format_html_table(self.get_rows(), self.decimals)
        return disable_mathjax(f"{table}<p>{escape(self.sentence)}</p>")


def make_frame(
    index_name: str,
    column_names: Sequence[str],
    rows: Iterable[tuple[Hashable, Iterable[float | Fraction]]],
) -> pd.DataFrame:
    """Build a DataFrame from (name, values) pairs. Fractions become floats; names may repeat."""
    import pandas as pd

    names, records = [], []
    for name, values in rows:
        names.append(name)
        records.append([float(value) if isinstance(value, Fraction) else value for value in values])
    # pandas would convert names of mixed types, and expand tuples into a MultiIndex.
    dtype = object if len(set(map(type, names))) > 1 else None
    index = pd.Index(names, dtype=dtype, name=index_name, tupleize_cols=False)
    return pd.DataFrame(records, index=index, columns=list(column_names))
