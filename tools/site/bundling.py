"""Bundle the ES modules in js/ as classic scripts, since a file:// page cannot load a module."""

import shutil
import subprocess
from functools import cache
from pathlib import Path

from filelock import FileLock

from tools.edition import BuildError

SCRIPT_DIRECTORY = Path(__file__).parent / "js"
PROJECT_DIRECTORY = Path(__file__).parents[2]


@cache
def install_node_modules() -> Path:
    """Install package-lock.json unless that is done, and return the path of node_modules."""
    npm_path = shutil.which("npm")
    if not npm_path or not shutil.which("node"):
        raise BuildError("The site build needs Node.js 26 or later, with npm, on the PATH.")
    modules_directory = PROJECT_DIRECTORY / "node_modules"
    modules_directory.mkdir(exist_ok=True)
    lock_bytes = (PROJECT_DIRECTORY / "package-lock.json").read_bytes()
    installed_lock_path = modules_directory / ".apteach-lock.json"
    with FileLock(PROJECT_DIRECTORY / ".npm-install.lock"):
        if not installed_lock_path.exists() or installed_lock_path.read_bytes() != lock_bytes:
            options = ["--engine-strict", "--ignore-scripts", "--prefer-offline", "--include=dev"]
            run_tool([npm_path, "ci", *options, "--no-audit", "--no-fund"])
            installed_lock_path.write_bytes(lock_bytes)
    return modules_directory


def bundle_script(entry_name: str) -> str:
    """Return js/`entry_name` with everything that it imports, minified."""
    esbuild_path = install_node_modules() / "esbuild/bin/esbuild"
    return run_tool(["node", esbuild_path, SCRIPT_DIRECTORY / entry_name, "--bundle", "--minify"])


def run_tool(command: list[str | Path]) -> str:
    """Return the stdout of `command`, or raise `BuildError` with its stderr."""
    result = subprocess.run(command, cwd=PROJECT_DIRECTORY, capture_output=True, encoding="utf-8")
    if result.returncode:
        raise BuildError(f"`{' '.join(map(str, command))}` failed:\n{result.stderr}")
    return result.stdout
