"""Parse the code cells of a saved notebook."""

import ast
import json
from contextlib import suppress
from pathlib import Path


def parse_code_cells(path: Path) -> list[list[ast.stmt]]:
    """Return each cell's statements, with magics as calls. Skip an unreadable file or cell."""
    from IPython.core.inputtransformer2 import TransformerManager

    cells, transformer = [], TransformerManager()
    with suppress(OSError, ValueError, KeyError, TypeError):
        for cell in json.loads(path.read_bytes())["cells"]:
            if cell["cell_type"] == "code":
                with suppress(SyntaxError):
                    source = transformer.transform_cell("".join(cell["source"]))
                    cells.append(ast.parse(source).body)
    return cells
