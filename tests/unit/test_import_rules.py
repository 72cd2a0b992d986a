"""The import rules of docs/development.md, checked on the syntax tree."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LIBRARY = {"metrics", "boxes", "plots"}
# What each part of the package may import, besides itself.
ALLOWED_IMPORTS = {
    "metrics": set(),
    "boxes": {"metrics"},
    "plots": {"metrics", "boxes"},
    "tables": {"metrics"},
    "datasets": set(),
    "streets": {"metrics", "boxes"},
    "cli": set(),
    "jupyter": set(),
    "slides": set(),
    "explorers": LIBRARY | {"tables", "datasets", "streets", "jupyter"},
    "exercises": {"metrics", "boxes", "cli", "jupyter"},
    "predictions": {"exercises"},
    "homework": {"metrics", "tables", "cli", "exercises"},
}
PATH_BY_MODULE = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for directory in ("apteach", "tools")
    for path in (ROOT / directory).rglob("*.py")
}


def parse_module(module):
    return ast.parse(PATH_BY_MODULE[module].read_bytes())


def list_imports(module, *, top_level_only=False):
    """Return the dotted names that `module` imports from apteach, attributes included."""
    tree, names = parse_module(module), []
    package = ".".join(PATH_BY_MODULE[module].parent.relative_to(ROOT).parts)
    for node in tree.body if top_level_only else ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{source}.{alias.name}" for alias in node.names]
    return [name for name in names if name.startswith("apteach.")]


def list_modules(package):
    modules = [module for module in PATH_BY_MODULE if f"{module}.".startswith(f"{package}.")]
    assert modules
    return modules


def get_defining_module(name):
    return name if name in PATH_BY_MODULE else name.rpartition(".")[0]


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def test_every_part_has_a_rule():
    parts = {module.split(".")[1] for module in list_modules("apteach") if "." in module}
    assert parts - {"_lazy"} == set(ALLOWED_IMPORTS)


@pytest.mark.parametrize("part", ALLOWED_IMPORTS)
def test_part_imports_only_allowed_parts(part):
    allowed = ALLOWED_IMPORTS[part] | {part, "_lazy"}
    violations = [
        (module, name)
        for module in list_modules(f"apteach.{part}")
        for name in list_imports(module)
        if name.split(".")[1] not in allowed
    ]
    assert violations == []


@pytest.mark.parametrize(
    ("package", "forbidden"),
    [
        ("mistakes", ("checker", "display", "lessons", "practice_problems")),
        ("checker", ("display", "lessons", "practice_problems")),
        ("display", ("lessons", "practice_problems")),
    ],
)
def test_exercise_mechanism_loads_without_the_layers_above_it(package, forbidden):
    prefixes = tuple(f"apteach.exercises.{name}" for name in forbidden)
    violations = [
        (module, name)
        for module in list_modules(f"apteach.exercises.{package}")
        for name in list_imports(module, top_level_only=True)
        if name.startswith(prefixes)
    ]
    assert violations == []


@pytest.mark.parametrize("part", sorted(set(ALLOWED_IMPORTS) - {"exercises"}))
def test_part_has_no_import_cycle(part):
    """Deferred imports count too. In exercises, IPython's hooks defer an import of display."""
    graph = {
        module: set(map(get_defining_module, list_imports(module)))
        for module in list_modules(f"apteach.{part}")
        if module != "apteach.tables.loading"  # reads its package's MAX_FILE_BYTES at call time
    }
    assert set(TopologicalSorter(graph).static_order()) >= set(graph)  # or CycleError


def test_private_name_is_imported_only_within_its_package():
    violations = []
    for module in PATH_BY_MODULE:
        for name in list_imports(module):
            owner, _, private_suffix = name.partition("._")
            if private_suffix and not f"{module}.".startswith(f"{owner}."):
                violations.append((module, name))
    assert violations == []


def test_tools_access_no_private_attribute():
    violations = [
        (module, ast.unparse(node))
        for module in list_modules("tools")
        for node in ast.walk(parse_module(module))
        if isinstance(node, ast.Attribute) and is_private(node.attr)
        if node.attr not in ("_replace", "_asdict") and ast.unparse(node.value) != "self"
    ]
    assert violations == []
