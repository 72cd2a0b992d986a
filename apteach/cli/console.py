"""Console output of the commands."""

import io
import sys


def escape_unencodable_output() -> None:
    """Make stdout escape unencodable characters, as stderr does. On Windows, it may be cp1252."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
