import errno
import io
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from datetime import date
from itertools import count
from pathlib import Path

import nbformat
import pytest

from apteach.cli import command, installation

EXECUTABLE = Path(sys.executable).with_name("apteach")
NOTEBOOK_DIRECTORY = Path(__file__).parents[3] / "notebooks"
LESSON_NAMES = sorted(path.name for path in NOTEBOOK_DIRECTORY.glob("[0-9]*.ipynb"))
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and permissions")


def install_course(directory, *options):
    assert command.main([str(directory), "--no-launch", *options]) == 0


def read_files(directory):
    paths = filter(Path.is_file, directory.rglob("*"))
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


def find_broken_links(directory):
    return [
        (path.name, link)
        for path in directory.rglob("*.ipynb")
        for link in re.findall(r"""(?:\]\(|href=\\")([\w./-]+\.ipynb)""", path.read_text("utf-8"))
        if not (path.parent / link).exists()
    ]


def test_command_copies_all_notebooks_to_the_default_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert command.main(["--no-launch"]) == 0
    paths = [*NOTEBOOK_DIRECTORY.glob("*.ipynb"), *NOTEBOOK_DIRECTORY.glob("solutions/*.ipynb")]
    assert read_files(tmp_path / "ap-course") == {
        path.relative_to(NOTEBOOK_DIRECTORY).as_posix(): path.read_bytes() for path in paths
    }
    assert find_broken_links(tmp_path) == []


def test_second_run_keeps_edits_and_restores_a_deleted_lesson(tmp_path, capsys):
    install_course(tmp_path)
    course = read_files(tmp_path)
    for name in (*course, "my notes.txt"):
        (tmp_path / name).write_text(f"my work on {name}")
    edited = read_files(tmp_path)
    deleted = "03-thresholds.ipynb"
    (tmp_path / deleted).unlink()
    capsys.readouterr()

    install_course(tmp_path)

    assert read_files(tmp_path) == edited | {deleted: course[deleted]}
    copied_output, skipped_output = capsys.readouterr().out.split("Skipped")
    assert "Copied 1 " in copied_output
    assert set(re.findall(r"\S+\.ipynb", skipped_output)) == set(course) - {deleted}


def test_no_solutions_writes_valid_lessons_without_solutions_or_broken_links(tmp_path):
    install_course(tmp_path, "--no-solutions")
    assert sorted(read_files(tmp_path)) == LESSON_NAMES
    assert find_broken_links(tmp_path) == []
    for name in LESSON_NAMES:
        handout = nbformat.read(tmp_path / name, as_version=4)
        nbformat.validate(handout)
        text = "\n".join(cell.source for cell in handout.cells)
        assert not re.search(r"\*\*Solution|solution copy|# answer", text), name
        original = nbformat.read(NOTEBOOK_DIRECTORY / name, as_version=4)
        (removed_cell,) = (cell for cell in original.cells if cell not in handout.cells)
        assert removed_cell.cell_type == "markdown"


def test_no_solutions_warns_of_existing_solutions(tmp_path, capsys):
    install_course(tmp_path / "new", "--no-solutions")
    install_course(tmp_path / "used")
    assert "still contains solutions" not in capsys.readouterr().out
    before = read_files(tmp_path)
    install_course(tmp_path / "used", "--no-solutions")
    assert "still contains solutions" in capsys.readouterr().out
    assert read_files(tmp_path) == before


@pytest.mark.parametrize(
    ("file_name", "directory_name"), [("a", "a"), ("a", "a/b"), ("solutions", ".")]
)
def test_file_at_a_directory_path_is_reported_and_kept(tmp_path, file_name, directory_name):
    (tmp_path / file_name).write_text("user data")
    with pytest.raises(SystemExit, match=r"Cannot write .*[Nn]ot a directory"):
        install_course(tmp_path / directory_name)
    assert (tmp_path / file_name).read_text() == "user data"


@posix_only
@pytest.mark.parametrize("is_installed", [False, True])
def test_read_only_directory_is_reported(tmp_path, is_installed):
    arguments = [EXECUTABLE, tmp_path, "--no-launch"]
    if os.geteuid() == 0:  # root ignores permissions, unless it drops that capability
        if not shutil.which("setpriv"):
            pytest.skip("as root, this needs setpriv")
        arguments[:0] = "setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"
    if is_installed:
        install_course(tmp_path)
    tmp_path.chmod(0o555)
    result = subprocess.run(arguments, capture_output=True, text=True)
    tmp_path.chmod(0o755)
    assert result.returncode == 1
    assert result.stderr == (
        f"Cannot write the course to {tmp_path}: Permission denied. "
        "Choose another directory: apteach DIRECTORY\n"
    )


@posix_only
def test_write_error_leaves_no_partial_notebook(tmp_path):
    arguments = ["sh", "-c", 'ulimit -f 8; exec "$@"', "sh", EXECUTABLE, tmp_path, "--no-launch"]
    assert "Cannot write" in subprocess.run(arguments, capture_output=True, text=True).stderr
    assert read_files(tmp_path) == {}


@posix_only
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_signal_during_a_write_leaves_no_partial_notebook(tmp_path, signal_name):
    script = f"""
import os, pathlib, signal, sys
from apteach import cli
write_bytes, written_paths = pathlib.Path.write_bytes, []
def interrupt_third_write(path, content):
    written_paths.append(path)
    if len(written_paths) == 3:
        write_bytes(path, content[:99])
        os.kill(os.getpid(), signal.{signal_name})
    else:
        write_bytes(path, content)
signal.signal(signal.SIGINT, signal.default_int_handler)
pathlib.Path.write_bytes = interrupt_third_write
cli.main([sys.argv[1], "--no-launch"])
"""
    result = subprocess.run(
        [sys.executable, "-c", script, tmp_path], capture_output=True, text=True
    )
    assert result.returncode and "Traceback" not in result.stderr
    copied = {name: content for name, content in read_files(tmp_path).items() if ".ipynb" in name}
    assert len(copied) == 2 and copied == {
        name: (NOTEBOOK_DIRECTORY / name).read_bytes() for name in copied
    }
    assert signal_name == "SIGKILL" or len(read_files(tmp_path)) == 2
    install_course(tmp_path)
    for name in LESSON_NAMES:
        assert (tmp_path / name).read_bytes() == (NOTEBOOK_DIRECTORY / name).read_bytes()


@posix_only
def test_unknown_home_directory_is_reported():
    with pytest.raises(SystemExit, match="Cannot find the home directory in ~nosuchuser"):
        install_course("~nosuchuser/course")


def test_version_matches_the_changelog(capsys):
    with pytest.raises(SystemExit):
        command.main(["--version"])
    latest_release = re.search(
        r"## (\S+)", (NOTEBOOK_DIRECTORY.parent / "CHANGELOG.md").read_text("utf-8")
    )[1]
    assert capsys.readouterr().out == f"apteach {latest_release}\n"


def edit_notebook(path, **metadata):
    """Add a cell, as a student would, and overwrite the given keys of the edition metadata."""
    notebook = nbformat.read(path, 4)
    notebook.cells.append(nbformat.v4.new_code_cell("my_work = 1"))
    notebook.metadata.apteach.update(metadata)
    nbformat.write(notebook, path)


def test_older_editions_are_archived_only_with_update(tmp_path, capsys):
    install_course(tmp_path)
    course = read_files(tmp_path)
    edit_notebook(tmp_path / LESSON_NAMES[0])
    edit_notebook(tmp_path / LESSON_NAMES[1], release="99.0.0", edition="newer")
    (tmp_path / "mine.ipynb").write_text("{}")
    install_course(tmp_path)
    assert "older edition" not in capsys.readouterr().out

    outdated = [LESSON_NAMES[2], LESSON_NAMES[3], f"solutions/solved-{LESSON_NAMES[2]}"]
    for archive in (f"before-{date.today()}", f"before-{date.today()}-2"):
        edit_notebook(tmp_path / outdated[0], edition="older")
        (tmp_path / outdated[1]).write_bytes(b"")
        (tmp_path / outdated[2]).write_text(json.dumps({"metadata": {}, "cells": [archive]}))
        before = read_files(tmp_path)
        install_course(tmp_path)
        (notice,) = (line for line in capsys.readouterr().out.splitlines() if "older ed" in line)
        assert "3 of" in notice and "--update" in notice and read_files(tmp_path) == before

        expected = before | {name: course[name] for name in outdated}
        expected |= {f"{archive}/{name}": before[name] for name in outdated}
        for _ in range(2):
            install_course(tmp_path, "--update")
            assert read_files(tmp_path) == expected


def test_update_archives_a_solution_with_a_legacy_name(tmp_path):
    install_course(tmp_path)
    course = read_files(tmp_path)
    legacy_name = f"solutions/{LESSON_NAMES[1]}"
    tab_titles = {name.split("/")[-1][:12] for name in course}  # truncated as in JupyterLab
    assert len(tab_titles) == len(course)
    (tmp_path / legacy_name).write_bytes(b"my notes")
    install_course(tmp_path, "--update")
    assert read_files(tmp_path) == course | {f"before-{date.today()}/{legacy_name}": b"my notes"}


def test_update_adds_no_solutions_to_a_handout(tmp_path):
    install_course(tmp_path, "--no-solutions")
    handout = read_files(tmp_path)
    edit_notebook(tmp_path / LESSON_NAMES[0], edition="older")
    install_course(tmp_path, "--update")
    files = read_files(tmp_path)
    assert {name: content for name, content in files.items() if "before" not in name} == handout


def fail_at_step(monkeypatch, step, error):
    """Raise `error` at the change to the file system with index `step`, and at all later ones.

    No handler can then repair anything, as after SIGKILL.
    """
    steps = count()

    def wrap_method(method):
        def call_or_fail(*arguments, **options):
            if next(steps) >= step:
                raise error
            return method(*arguments, **options)

        return call_or_fail

    for name in ("mkdir", "write_bytes", "rename", "hardlink_to"):
        monkeypatch.setattr(Path, name, wrap_method(getattr(Path, name)))


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "Disk full"), KeyboardInterrupt()])
@pytest.mark.parametrize("initial_state", ["course", "handout", "0.1.0", "empty"])
def test_interrupted_update_is_completed_by_the_next_run(
    initial_state, error, tmp_path, monkeypatch
):
    solutions = ["lecture.ipynb", "solutions/solved-00-a.ipynb"]
    lessons = ["00-a.ipynb", "01-b.ipynb"]
    source = tmp_path / "source"
    (source / "solutions").mkdir(parents=True)
    (source / "course.toml").touch()
    (source / "source").mkdir()
    for name in lessons:
        (source / "source" / name).with_suffix(".md").touch()
    for name in lessons + solutions:
        metadata = {"release": "1.0.0", "edition": name}
        (source / name).write_text(json.dumps({"cells": [], "metadata": {"apteach": metadata}}))
    monkeypatch.setattr(installation, "get_course_directory", lambda: source)
    expected = installation.load_notebooks(include_solutions=initial_state != "handout")
    old_names = {
        "course": lessons + solutions,
        "handout": lessons,
        "0.1.0": [*lessons, "solutions/00-a.ipynb"],
        "empty": [],
    }[initial_state]

    for step in count():
        directory = tmp_path / str(step)
        (directory / "solutions").mkdir(parents=True)
        for name in old_names:
            (directory / name).write_text(f"my work on {name}")
        with monkeypatch.context() as patch:
            fail_at_step(patch, step, error)
            try:
                install_course(directory, "--update")
                break
            except SystemExit as exit_error:
                assert "the same command again" in str(exit_error)
        install_course(directory, "--update")
        actual = read_files(directory)
        archived = sorted(actual.pop(name) for name in list(actual) if name.startswith("before-"))
        assert actual == expected
        assert archived == sorted(f"my work on {name}".encode() for name in old_names)
    assert step > 3 * len(expected)


@pytest.mark.parametrize("has_hard_links", [True, False])
def test_write_missing_files_keeps_a_concurrently_created_file(
    has_hard_links, tmp_path, monkeypatch
):
    def write_concurrently(path, content, write_bytes=Path.write_bytes):
        write_bytes(tmp_path / "a", b"other process")
        write_bytes(path, content)

    def fail_to_link(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(Path, "write_bytes", write_concurrently)
    if not has_hard_links:
        monkeypatch.setattr(Path, "hardlink_to", fail_to_link)
    written_names = installation.write_missing_files(tmp_path, {"a": b"1", "b": b"2", "c": b"3"})
    assert written_names == ["b", "c"]
    assert read_files(tmp_path) == {"a": b"other process", "b": b"2", "c": b"3"}


def test_output_is_escaped_on_a_cp1252_console(tmp_path):
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)) as console:
        install_course(tmp_path / "Åse 课")
    assert r"Åse \u8bfe" in console.buffer.getvalue().decode("cp1252")
