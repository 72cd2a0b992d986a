"""Assemble what the browser needs to run the checker: Pyodide, NumPy and this course's code.

Each asset is gzipped here, since not every host would, and split into files that are named by
their digest. So a browser can keep them for good, and never combines those of two builds.
"""

import gzip
import hashlib
import json
import os
import shutil
import sys
import tomllib
import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from io import BytesIO
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from filelock import FileLock

import apteach
from apteach.exercises.checker.verdicts import Code, Verdict
from tools.edition import BuildError
from tools.site import bundling
from tools.site.bundling import PROJECT_DIRECTORY, run_tool
from tools.site.student_code import Cell

RUNTIME_PATH = "_static/python"
CHUNK_BYTES = 400_000  # A third of a second at 10 Mbit/s: the longest that a picture shares a link.
CACHE_DIRECTORY = PROJECT_DIRECTORY / ".site_cache"
_COMPILE_SCRIPT = bundling.SCRIPT_DIRECTORY / "node/compile.js"
_PYODIDE_FILES = "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"
_WHEEL_NAMES = "lark", "numpy"
_WORKER_MODULES = "__init__", "earlier_code", "forms", "session", "student_code"
_OMITTED_FROM_PACKAGE = "explorers", "plots", "homework", "labextensions", "__pycache__"
_OMITTED_FROM_WHEELS = (
    *("tests", "testing", "f2py", "*_pyinstaller", "include", "conftest.py"),
    *("*.pyi", "*.pxd", "*.a", "*.pc", "*.ini", "*_tests.*", "_simd.*", "_examples", "bin"),
    *("*.dist-info", ".lock"),
)
_OMITTED_FROM_STDLIB = (
    *("_pyrepl", "curses", "dbm", "multiprocessing", "sqlite3", "wsgiref", "xml", "xmlrpc"),
    *("unittest", "pdb.py", "doctest.py", "imaplib.py", "mailbox.py", "smtplib.py", "ftplib.py"),
    *("optparse.py", "pickletools.py"),
    *("http", "pydoc.py", "bdb.py", "cmd.py", "socketserver.py", "plistlib.py", "zipapp.py"),
    *("cp[0-35-9]*.py", "iso*.py", "mac_*.py", "koi8*.py"),  # text encodings
)


def write_runtime(output_directory: Path, pages: Mapping[str, Sequence[Cell]]) -> dict[str, object]:
    """Write the runtime into `output_directory`, and return the manifest that js/ reads."""
    pyodide_directory = bundling.install_node_modules() / "pyodide"
    lock_info = json.loads((pyodide_directory / "pyodide-lock.json").read_bytes())["info"]
    major, minor, _ = lock_info["python"].split(".")
    packages_path = f"/lib/python{major}.{minor}/site-packages"
    wheel_directory = _download_wheels(lock_info["python"], lock_info["abi_version"])
    stdlib_bytes = (pyodide_directory / "python_stdlib.zip").read_bytes()
    cache_key = [
        lock_info,
        _OMITTED_FROM_STDLIB,
        _OMITTED_FROM_WHEELS,
        _COMPILE_SCRIPT.read_text("utf-8"),
    ]

    def compile_stdlib() -> bytes:
        with TemporaryDirectory() as directory, zipfile.ZipFile(BytesIO(stdlib_bytes)) as archive:
            archive.extractall(directory)
            stdlib_path = f"/lib/python{major}{minor}.zip"
            return _compile_archive(Path(directory), stdlib_path, _OMITTED_FROM_STDLIB)

    def compile_wheels() -> bytes:
        return _compile_archive(wheel_directory, packages_path, _OMITTED_FROM_WHEELS)

    assets = {name: (pyodide_directory / name).read_bytes() for name in _PYODIDE_FILES}
    assets["worker.js"] = bundling.bundle_script("worker.js").encode()
    assets["stdlib.zip"] = _read_cached([cache_key, _compute_digest(stdlib_bytes)], compile_stdlib)
    assets["wheels.zip"] = _read_cached([cache_key, wheel_directory.name], compile_wheels)
    with TemporaryDirectory() as directory:
        _collect_course(Path(directory), pages)
        assets["course.zip"] = _compile_archive(Path(directory), packages_path, optimize=0)

    output_directory.mkdir(parents=True)
    _write_licenses(output_directory / "LICENSES.txt", wheel_directory)
    editor_script = bundling.bundle_script("editor.js").encode()
    return {
        "assets": {name: _write_chunks(output_directory, data) for name, data in assets.items()},
        "editor": _write_by_digest(output_directory, editor_script, ".js"),
        "editorKeys": [cell.key for cell in chain(*pages.values()) if cell.key and cell.source],
    }


def render_manifest(manifest: Mapping[str, object], page: str) -> str:
    """Return the element that js/manifest.js reads, for a page in notebooks/."""
    codes = [code for code in get_args(Code.__value__) if code != "blank"]
    page_manifest = {
        **manifest,
        "page": page,
        "directory": f"../{RUNTIME_PATH}",
        "verdictTitles": {code: Verdict(code, ()).title for code in codes},
    }
    text = json.dumps(page_manifest, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json" id="apteach-runtime">{text}</script>'


def _pin_requirements(platform: str) -> str:
    """Return _WHEEL_NAMES as requirements, with the versions and hashes that uv.lock has."""
    lines = []
    for package in tomllib.loads((PROJECT_DIRECTORY / "uv.lock").read_text("utf-8"))["package"]:
        if package["name"] in _WHEEL_NAMES:
            requirement = f"{package['name']}=={package['version']}"
            hashes = [
                f"--hash={wheel['hash']}"
                for wheel in package["wheels"]
                if wheel["url"].endswith((f"{platform}_wasm32.whl", "none-any.whl"))
            ]
            if not hashes:
                raise BuildError(f"uv.lock has no wheel of {requirement} for {platform}.")
            lines.append(" ".join([requirement, *hashes]))
    return "\n".join(lines)


def _download_wheels(python_version: str, abi_version: str) -> Path:
    """Return a cached directory in which _WHEEL_NAMES are installed for Pyodide."""
    platform = f"pyemscripten_{abi_version}"
    requirements = _pin_requirements(platform)
    directory = CACHE_DIRECTORY / f"wheels-{_compute_digest(requirements.encode())}"
    with FileLock(CACHE_DIRECTORY / "download.lock"):
        if directory.exists():
            return directory
        if not (uv_path := shutil.which(os.environ.get("UV", "uv"))):  # `uv run` sets UV.
            raise BuildError("The site build needs uv on the PATH, to download NumPy for Pyodide.")
        with TemporaryDirectory(dir=CACHE_DIRECTORY) as temp_directory:
            requirements_path = Path(temp_directory, "requirements.txt")
            requirements_path.write_text(requirements, "utf-8")
            target_directory = Path(temp_directory, "target")
            run_tool(
                [
                    *(uv_path, "pip", "install", "--require-hashes", "--only-binary=:all:"),
                    *("--python", sys.executable, "--python-version", python_version),
                    *("--python-platform", f"wasm32-{platform}", "--link-mode=copy"),
                    *("--target", target_directory, "--requirements", requirements_path),
                ]
            )
            target_directory.rename(directory)
    return directory


def _collect_course(directory: Path, pages: Mapping[str, Sequence[Cell]]) -> None:
    ignore = shutil.ignore_patterns(*_OMITTED_FROM_PACKAGE)
    shutil.copytree(Path(apteach.__file__).parent, directory / "apteach", ignore=ignore)
    site_directory = directory / "tools/site"
    site_directory.mkdir(parents=True)
    for name in _WORKER_MODULES:
        shutil.copy(Path(__file__).with_name(f"{name}.py"), site_directory)
    (directory / "pages.json").write_text(json.dumps(pages), "utf-8")


def _compile_archive(
    directory: Path, runtime_path: str, omitted_patterns: Iterable[str] = (), *, optimize: int = 2
) -> bytes:
    """Return an uncompressed zip of `directory`, with Pyodide's bytecode for each source file.

    `optimize` is as for `compile`: 2 drops assertions and docstrings.
    """
    archive_file = BytesIO()
    with TemporaryDirectory() as temp_directory, zipfile.ZipFile(archive_file, "w") as archive:
        root = Path(temp_directory, "files")
        shutil.copytree(directory, root, ignore=shutil.ignore_patterns(*omitted_patterns))
        run_tool(["node", _COMPILE_SCRIPT, root, runtime_path, str(optimize)])
        for path in sorted(root.rglob("*")):
            if path.is_file() and path.suffix != ".py":
                # A ZipInfo has a fixed date, so the digest depends only on the contents.
                entry = zipfile.ZipInfo(path.relative_to(root).as_posix())
                archive.writestr(entry, path.read_bytes())
    return archive_file.getvalue()


def _read_cached(key: object, compute: Callable[[], bytes]) -> bytes:
    path = CACHE_DIRECTORY / _compute_digest(json.dumps(key).encode())
    with FileLock(CACHE_DIRECTORY / "compile.lock"):
        if not path.exists():
            partial_path = path.with_suffix(".partial")
            partial_path.write_bytes(compute())
            partial_path.rename(path)
        return path.read_bytes()


def _write_chunks(output_directory: Path, data: bytes) -> list[tuple[str, int]]:
    """Write `data` gzipped, and return the name and size of each of its files."""
    compressed = gzip.compress(data, compresslevel=6, mtime=0)
    chunks = [
        compressed[start : start + CHUNK_BYTES] for start in range(0, len(compressed), CHUNK_BYTES)
    ]
    return [(_write_by_digest(output_directory, chunk, ".bin"), len(chunk)) for chunk in chunks]


def _write_by_digest(output_directory: Path, data: bytes, suffix: str) -> str:
    name = _compute_digest(data) + suffix
    (output_directory / name).write_bytes(data)
    return name


def _compute_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _write_licenses(output_path: Path, wheel_directory: Path) -> None:
    """Write the licenses of Pyodide, the wheels, apteach and the npm packages that are bundled."""
    paths = {path.stem: path for path in Path(__file__).with_name("licenses").iterdir()}
    paths["apteach"] = PROJECT_DIRECTORY / "LICENSE"
    for path in filter(Path.is_file, wheel_directory.glob("*.dist-info/licenses/**/*")):
        paths[path.relative_to(wheel_directory).as_posix()] = path
    packages = json.loads((PROJECT_DIRECTORY / "package-lock.json").read_bytes())["packages"]
    for location, package in packages.items():
        if location and not package.get("dev"):
            name = f"{location.rpartition('node_modules/')[2]} {package['version']}"
            (paths[name],) = (PROJECT_DIRECTORY / location).glob("LICENSE*")
    sections = [f"===== {name} =====\n\n{paths[name].read_text('utf-8')}" for name in sorted(paths)]
    output_path.write_text("\n\n".join(sections), "utf-8")
