"""Read what a saved notebook's cells hold, without running them or importing IPython."""

import ast
import hashlib
import json
import warnings
from pathlib import Path
from typing import Any, NamedTuple

METADATA_KEY = "apteach"  # in a cell's metadata, an output's metadata and a message's `transient`
MAX_NOTEBOOK_BYTES = 50_000_000
_MAX_REPETITIONS = 5  # of one source in a built notebook, as far as `is_unedited` looks


class SavedOutput(NamedTuple):
    text: str  # its text/plain
    metadata: dict[str, Any]  # under METADATA_KEY


class SavedCell(NamedTuple):
    type: str
    id: str
    source: str
    states: dict[str, Any]  # the input that saved_work.js has stored, by key
    outputs: list[SavedOutput]

    @property
    def is_unedited(self) -> bool:
        """Whether the source is still as the build wrote it."""
        occurrences = range(1, _MAX_REPETITIONS + 1)
        return any(self.id == compute_cell_id(self.source, number) for number in occurrences)


def read_cells(path: Path) -> list[SavedCell]:
    """Raise ValueError if `path` is not a readable notebook of at most `MAX_NOTEBOOK_BYTES`."""
    try:
        if not path.is_file() or path.stat().st_size > MAX_NOTEBOOK_BYTES:
            raise OSError
        return [
            SavedCell(
                cell["cell_type"],
                str(cell.get("id", "")),
                "".join(cell["source"]),
                _get_own_metadata(cell),
                [
                    SavedOutput(
                        "".join(output.get("data", {}).get("text/plain", "")),
                        _get_own_metadata(output),
                    )
                    for output in cell.get("outputs", [])
                ],
            )
            for cell in json.loads(path.read_bytes())["cells"]
        ]
    except OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError:
        raise ValueError(f"{path} is not a readable notebook.") from None


def compute_cell_id(source: str, occurrence: int) -> str:
    """Return the id of the built cell that has `source` for the `occurrence`-th time."""
    return compute_digest(f"{occurrence}{source}")


def compute_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def normalize_code(source: str) -> str:
    """Remove comments and formatting from `source`, if it is plain Python."""
    try:
        with warnings.catch_warnings(action="ignore"):  # such as for "\sum"
            return ast.unparse(ast.parse(source))
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return source


def compute_code_digest(source: str) -> str:
    """Return a digest that changes with the code, but not with its comments or formatting."""
    return compute_digest(normalize_code(source))


def _get_own_metadata(cell_or_output: dict[str, Any]) -> dict[str, Any]:
    metadata = cell_or_output.get("metadata", {}).get(METADATA_KEY)
    return metadata if isinstance(metadata, dict) else {}
