"""Load one definition from a saved notebook, running only the statements that it depends on."""

import ast
import dis
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType
from typing import NamedTuple

from apteach.exercises.checker.monitor import Monitor
from apteach.jupyter.notebook_code import parse_code_cells

_IMPORTS = ast.Import, ast.ImportFrom
_ASSIGNMENTS = ast.Assign, ast.AnnAssign, ast.AugAssign
_DEFINITIONS = *_IMPORTS, *_ASSIGNMENTS, ast.FunctionDef, ast.ClassDef, ast.If, ast.Try


class Statement(NamedTuple):
    code: CodeType
    assigned_names: set[str]  # "*" for a star import
    read_names: set[str]  # when the statement runs
    deferred_names: set[str]  # read when a function that it defines is called


def load_definitions(path: Path, name: str) -> Iterator[object]:
    """Yield the value of `name` after each cell that assigns it, last first, then at the end.

    The cells below a definition may be scratch code that reuses its names, or may hold a helper.
    """
    cells = [list(compile_definitions(nodes, path.name)) for nodes in parse_code_cells(path)]
    cell_counts = [
        count
        for count, cell in enumerate(cells, 1)
        if any(name in statement.assigned_names for statement in cell)
    ]
    previous: list[Statement] = []
    for count in [*reversed(cell_counts), len(cells)]:
        candidates = [statement for cell in cells[:count] for statement in cell]
        statements = select_dependencies(candidates, [name])
        if statements == previous:
            continue
        previous = statements
        namespace: dict[str, object] = {"__name__": "__main__"}
        for statement in statements:
            with suppress(Exception, SystemExit):
                Monitor().call_function(exec, statement.code, namespace)
        if name in namespace:
            yield namespace[name]


def select_dependencies(statements: list[Statement], names: Iterable[str]) -> list[Statement]:
    """The statements that the final values of `names` depend on, in their order."""
    selected = {
        index for index, statement in enumerate(statements) if "*" in statement.assigned_names
    }
    pending = [(name, len(statements)) for name in names]  # with the index at which it is read
    while pending:
        name, end = pending.pop()
        indices = [index for index in range(end) if name in statements[index].assigned_names]
        if indices and (index := indices[-1]) not in selected:
            selected.add(index)
            pending += [(dependency, index) for dependency in statements[index].read_names]
            pending += [
                (dependency, len(statements)) for dependency in statements[index].deferred_names
            ]
    return [statements[index] for index in sorted(selected)]


def compile_definitions(nodes: list[ast.stmt], filename: str) -> Iterator[Statement]:
    for node in nodes:
        if not isinstance(node, _DEFINITIONS):
            continue
        with suppress(SyntaxError):  # such as a top-level await
            code = compile(ast.Module([node], []), filename, "exec")
            assigned_names = _find_names(code, "STORE_NAME", "STORE_GLOBAL")
            read_names = _find_names(code, "LOAD_NAME", "LOAD_GLOBAL")
            if isinstance(node, _IMPORTS):
                read_names |= assigned_names  # `import a.c` adds to an earlier `import a.b`
                assigned_names |= {"*" for alias in node.names if alias.name == "*"}
            yield Statement(code, assigned_names, read_names, _find_deferred_names(code))


def _find_names(code: CodeType, *opnames: str) -> set[str]:
    return {
        instruction.argval
        for instruction in dis.get_instructions(code)
        if instruction.opname in opnames
    }


def _find_deferred_names(code: CodeType) -> set[str]:
    names: set[str] = set()
    for nested in code.co_consts:
        if isinstance(nested, CodeType):
            names |= _find_names(nested, "LOAD_NAME", "LOAD_GLOBAL") | _find_deferred_names(nested)
    return names
