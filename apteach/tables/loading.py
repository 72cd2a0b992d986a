"""Load a text file into memory, within the size limits."""

import io
import os
from collections.abc import Iterator
from itertools import islice
from typing import IO, NamedTuple

from bs4 import UnicodeDammit

from apteach import tables

MAX_LINES = 50_000_000

type File = str | os.PathLike[str] | IO[bytes] | IO[str]


class EncodedText(NamedTuple):
    """Text kept as bytes: a `str` of it would take up to four times the memory."""

    content: bytes  # without a byte-order mark
    encoding: str | None
    line_break_count: int

    def iterate_lines(self, first_line_number: int) -> Iterator[str]:
        """Decode the lines from `first_line_number` on, counting from 1."""
        lines = io.TextIOWrapper(io.BytesIO(self.content), self.encoding)
        return islice(lines, first_line_number - 1, None)


def load_text(file: File) -> EncodedText:
    """Read `file` from its start. Raise ValueError if it is binary or over a limit."""
    decoded = UnicodeDammit(_read_bytes(file) or b"\n", user_encodings=["utf-8", "cp1252"])
    text = decoded.unicode_markup or ""
    if "\0" in text:
        raise ValueError(
            "The file contains a zero byte, so it is not a text file; it may be .xlsx. "
            'Save it as "CSV UTF-8".'
        )
    line_break_count = text.count("\n") + text.count("\r") - text.count("\r\n")
    if line_break_count > MAX_LINES:
        raise ValueError(f"The file is over the limit of {MAX_LINES:,} lines. Split it.")
    return EncodedText(decoded.markup, decoded.original_encoding, line_break_count)


def _read_bytes(file: File) -> bytes:
    if isinstance(file, str | os.PathLike):
        with open(os.path.expanduser(file), "rb") as stream:
            return _read_bytes(stream)
    max_bytes = tables.MAX_FILE_BYTES  # looked up on each call, so that a user can assign to it
    if file.seekable():
        _check_size(file.seek(0, os.SEEK_END), max_bytes)
        file.seek(0)
    content = file.read(-1 if file.seekable() else max_bytes + 1)
    _check_size(len(content), max_bytes)  # the size of a pipe is unknown until it is read
    return content.encode() if isinstance(content, str) else content


def _check_size(byte_count: int, max_bytes: int) -> None:
    if byte_count > max_bytes:
        raise ValueError(
            f"The file is over the limit of {max_bytes / 1e9:g} GB. "
            "Save only the label, score and group columns, or split it."
        )
