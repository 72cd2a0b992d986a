"""Write CSV text, and replace a file atomically."""

import csv
from collections.abc import Iterable
from io import StringIO
from pathlib import Path

from apteach.tables.columns import escape_spreadsheet_cell

BYTE_ORDER_MARK = "\N{BYTE ORDER MARK}"  # makes Excel read a CSV file as UTF-8


def format_csv(rows: Iterable[Iterable[str]]) -> str:
    """Quote every cell, so that no separator that a spreadsheet assumes can split one."""
    buffer = StringIO()
    csv.writer(buffer, quoting=csv.QUOTE_ALL).writerows(
        map(escape_spreadsheet_cell, row) for row in rows
    )
    return buffer.getvalue()


def format_points(points: float | None) -> str:
    return "" if points is None else f"{points:.10g}"


def replace_file(path: Path, text: str) -> None:
    staged_path = path.with_name(f".{path.name}.tmp")
    staged_path.write_bytes(text.encode(errors="replace"))
    staged_path.replace(path)
