"""Import a package's public names on first use.

The lazy_loader package does the same, but the exercise checker may depend on NumPy alone.
"""

import ast
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.resources import files


def make_lazy_exports(
    package_name: str,
) -> tuple[Callable[[str], object], Callable[[], list[str]], list[str]]:
    """Return `__getattr__`, `__dir__` and `__all__` for the imports in the `__init__.pyi`."""
    stub = ast.parse(files(package_name).joinpath("__init__.pyi").read_text("utf-8"))
    module_by_name = {
        alias.name: statement.module  # None for `from . import submodule`
        for statement in stub.body
        if isinstance(statement, ast.ImportFrom)
        for alias in statement.names
    }

    def import_attribute(name: str) -> object:
        if name not in module_by_name:
            raise AttributeError(f"module {package_name!r} has no attribute {name!r}")
        if module_by_name[name] is None:
            return import_module(f".{name}", package_name)
        value = getattr(import_module(f".{module_by_name[name]}", package_name), name)
        setattr(sys.modules[package_name], name, value)  # later lookups skip this function
        return value

    def list_names() -> list[str]:
        return sorted(module_by_name)

    return import_attribute, list_names, list_names()
