"""Give an editor the names that a notebook's earlier cells would have left. It runs in Pyodide.

Each run starts from the editors' text, so a reload or a new worker changes nothing. Only the
statements that the editor depends on are run, so a fault elsewhere on the page does no harm.
"""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from apteach import average_precision, exercises
from apteach.exercises.checker.monitor import Monitor
from apteach.exercises.definitions import Statement, compile_definitions, select_dependencies
from apteach.exercises.student_ap import wrap_student_function
from tools.site.student_code import (
    BoundedWriter,
    Cell,
    Namespace,
    make_namespace,
    make_silent_writer,
    summarize_error,
)

_FILENAME = "<earlier code>"
_STUDENT_AP_KEY = "own_ap"


@dataclass
class EarlierCode:
    pages: Mapping[str, Sequence[Cell]]
    sources: Mapping[str, str]  # the text of each edited editor, by key

    def define_names(
        self, cells: Sequence[Cell], names: Iterable[str], notices: BoundedWriter
    ) -> Namespace:
        """Return a namespace with the values that `names` have after `cells`."""
        statements = [item for cell in cells for item in self._compile_cell(cell, notices)]
        namespace = make_namespace(make_silent_writer())
        for statement in select_dependencies(statements, names):
            if "your_ap" in statement.code.co_names and "exercises" in statement.read_names:
                namespace |= dict.fromkeys(statement.assigned_names, self._load_student_ap(notices))
                continue
            try:
                Monitor().call_function(exec, statement.code, namespace)
            except (Exception, SystemExit) as error:
                assigned = ", ".join(sorted(statement.assigned_names))
                notices.write(f"The earlier code for {assigned} failed. {summarize_error(error)}\n")
        return namespace

    def _compile_cell(self, cell: Cell, notices: BoundedWriter) -> Iterator[Statement]:
        try:
            nodes = ast.parse(self.sources.get(cell.key, cell.source)).body
        except SyntaxError as error:
            notices.write(f"An earlier editor has a syntax error in line {error.lineno}.\n")
            return
        if not cell.key:
            yield from compile_definitions(nodes, _FILENAME)
            return
        # In an editor, a loop or a call such as `aps.append(...)` may also contribute to a value.
        for node in nodes:
            block = ast.fix_missing_locations(ast.If(ast.Constant(value=True), [node]))
            for statement in compile_definitions([block], _FILENAME):
                names = _find_mutated_names(node)
                if isinstance(node, ast.For | ast.While):  # It may run zero times.
                    names |= statement.assigned_names
                yield statement._replace(
                    assigned_names=statement.assigned_names | names,
                    read_names=statement.read_names | names,
                )

    def _load_student_ap(self, notices: BoundedWriter) -> object:
        """Do what `exercises.your_ap` does, with the text of the editors in lesson 01."""
        for cells in self.pages.values():
            for count, cell in enumerate(cells, 1):
                if cell.key == _STUDENT_AP_KEY and cell.key in self.sources:
                    name = cell.arguments
                    # Without the pages, a call to `your_ap` in lesson 01 cannot recurse.
                    editors = EarlierCode({}, self.sources)
                    namespace = editors.define_names(cells[:count], [name], make_silent_writer())
                    function = namespace.get(name)
                    if callable(function) and exercises.own_ap.check(function):
                        notices.write("my_ap is the function that you wrote in lesson 01.\n")
                        return wrap_student_function(function)
        notices.write("my_ap is ours, until yours passes its check in lesson 01.\n")
        return wrap_student_function(average_precision)


def _find_mutated_names(statement: ast.stmt) -> set[str]:
    """Return each `x` of `x[...] = ...`, `x.y = ...` or a statement `x.y(...)`."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return set()
    names = set()
    for node in ast.walk(statement):
        match node:
            case (
                ast.Expr(ast.Call(ast.Attribute(target)))
                | ast.Subscript(target, ctx=ast.Store())
                | ast.Attribute(target, ctx=ast.Store())
            ):
                while isinstance(target, ast.Subscript | ast.Attribute):
                    target = target.value
                if isinstance(target, ast.Name):
                    names.add(target.id)
    return names
