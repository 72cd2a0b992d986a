import ast
import json
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
DEPENDENCY_GROUPS = PYPROJECT["dependency-groups"]
DEV_REQUIREMENTS = [
    entry
    for entry in DEPENDENCY_GROUPS["site"] + DEPENDENCY_GROUPS["dev"]
    if isinstance(entry, str)
]
# Development requirements that Jupyter and matplotlib also depend on.
TRANSITIVE_DEPENDENCIES = {"fonttools", "nbclient", "packaging", "psutil", "pyyaml"}


def parse_specifiers(requirements):
    return {
        requirement.name: requirement.specifier for requirement in map(Requirement, requirements)
    }


def test_environment_yml_agrees_with_pyproject():
    environment = yaml.safe_load((ROOT / "environment.yml").read_text())
    python_requirement, *conda_requirements, pip_section = environment["dependencies"]
    name, version = python_requirement.split("=")
    assert name == "python"  # repo2docker ignores "python>="
    assert version in SpecifierSet(PYPROJECT["project"]["requires-python"])

    environment_specifiers = parse_specifiers([*conda_requirements, *pip_section["pip"]])
    environment_specifiers["matplotlib"] = environment_specifiers.pop("matplotlib-base")
    del environment_specifiers["pip"]
    dev_specifiers = parse_specifiers(DEV_REQUIREMENTS)
    test_specifiers = {name: dev_specifiers[name] for name in ("nbval", "pytest", "pytest-xdist")}
    assert (
        environment_specifiers
        == parse_specifiers(PYPROJECT["project"]["dependencies"]) | test_specifiers
    )


def test_every_imported_library_is_declared():
    def find_distributions(directory):
        modules = set()
        for path in (ROOT / directory).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import):
                    modules |= {alias.name.split(".")[0] for alias in node.names}
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    modules.add(node.module.split(".")[0])
        modules -= {"apteach", "tools", *sys.stdlib_module_names}
        return {canonicalize_name(distributions[module][0]) for module in modules}

    distributions = packages_distributions()
    declared = set(parse_specifiers(PYPROJECT["project"]["dependencies"]))
    assert "numpy" in find_distributions("apteach") <= declared
    assert find_distributions("tools") <= declared | set(parse_specifiers(DEV_REQUIREMENTS))


def test_binder_builds_the_same_environment_and_opens_the_start_page():
    # Where git makes no symbolic links, as on Windows, it writes their targets as text.
    accepted_contents = (ROOT / "environment.yml").read_text(), "../environment.yml"
    assert (ROOT / "binder/environment.yml").read_text() in accepted_contents
    workspace = json.loads((ROOT / "binder/workspace.json").read_text())["data"]
    current = workspace["layout-restorer:data"]["main"]["current"]
    assert (ROOT / workspace[current]["data"]["path"]).samefile(ROOT / "notebooks/00-start.ipynb")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """The wheel, unpacked. uv builds it from the sdist, so it also tests the sdist's contents."""
    if not shutil.which("uv"):
        pytest.skip("uv is not on the PATH")
    output_directory = tmp_path_factory.mktemp("dist")
    # `uv sync` has left the build backend in uv's cache.
    subprocess.run(["uv", "build", "--offline", "--out-dir", output_directory, ROOT], check=True)
    with zipfile.ZipFile(next(output_directory.glob("*.whl"))) as archive:
        archive.extractall(output_directory / "unpacked")
    return output_directory / "unpacked"


def list_files(directory, *patterns):
    """Return the relative paths of the files that match `patterns`. There must be some."""
    paths = (path for pattern in patterns for path in directory.glob(pattern) if path.is_file())
    relative_paths = {path.relative_to(directory) for path in paths}
    assert relative_paths, f"no file in {directory} matches {patterns}"
    return relative_paths


def test_wheel_contains_code_styles_and_scripts(wheel):
    for pattern in ("**/*.py", "**/*.css", "**/*.js", "**/*.json"):
        assert list_files(wheel / "apteach", pattern) == list_files(ROOT / "apteach", pattern)


def test_wheel_installs_nothing_outside_the_package(wheel):
    assert {path.name for path in wheel.iterdir() if path.suffix != ".dist-info"} == {"apteach"}


def test_default_install_excludes_development_packages(wheel):
    command = ["uv", "export", "--frozen", "--no-hashes", "--no-annotate"]
    installed = subprocess.check_output(command, cwd=ROOT, text=True)
    assert "jupyterlab==" in installed
    assert not [
        name
        for name in parse_specifiers(DEV_REQUIREMENTS)
        if f"\n{name}==" in installed and name not in TRANSITIVE_DEPENDENCIES
    ]


def test_wheel_installs_the_course_without_the_checkout(wheel, tmp_path):
    script = (
        "from apteach import cli; print(cli.installation.get_course_directory()); "
        "cli.main(['--no-launch'])"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(wheel)},
        text=True,
    )
    assert output.startswith(str(wheel))
    course = list_files(ROOT / "notebooks", "*.ipynb", "solutions/*.ipynb")
    assert list_files(tmp_path / "ap-course", "**/*") == course
