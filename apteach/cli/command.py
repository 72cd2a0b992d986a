"""The `apteach` command: copy the course into a directory and open it in JupyterLab."""

import argparse
import errno
import signal
import sys
from importlib.metadata import version
from pathlib import Path

from apteach.cli import installation
from apteach.cli.console import escape_unencodable_output
from apteach.cli.server import run_jupyterlab
from apteach.cli.settings import SettingsError, read_settings

_OTHER_DIRECTORY_ADVICE = "Choose another directory: apteach DIRECTORY"


def main(arguments: list[str] | None = None) -> int:
    escape_unencodable_output()
    options = _make_parser().parse_args(arguments)
    try:
        directory = Path(options.directory).expanduser()
    except RuntimeError:
        sys.exit(
            f"Cannot find the home directory in {options.directory}. {_OTHER_DIRECTORY_ADVICE}"
        )
    # SIGTERM raises KeyboardInterrupt, so that the staging directory is removed.
    previous_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        directory = directory.absolute()
        include_solutions = read_settings().publish_solutions and not options.no_solutions
        _install_course(directory, include_solutions=include_solutions, update=options.update)
    except SettingsError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(_format_write_error(error, directory))
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command again to finish the copy.")
    finally:
        signal.signal(signal.SIGTERM, previous_handler)
    return 0 if options.no_launch else run_jupyterlab(directory)


def _make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="apteach",
        description="Copy the average precision course into a directory and open it in "
        "JupyterLab. An existing file is never overwritten.",
    )
    parser.add_argument("directory", nargs="?", default="ap-course", help="default: %(default)s")
    parser.add_argument("--no-launch", action="store_true", help="only copy the course")
    parser.add_argument(
        "--no-solutions", action="store_true", help="omit the solutions, lecture and recap"
    )
    parser.add_argument(
        "--update",
        action="store_true",
        help="move notebooks of an older edition into a dated subdirectory, and copy the new ones",
    )
    parser.add_argument("--version", action="version", version=f"apteach {version('apteach')}")
    return parser


def _install_course(directory: Path, *, include_solutions: bool, update: bool) -> None:
    """Copy the missing notebooks into `directory`, and print a report."""
    directory.mkdir(parents=True, exist_ok=True)
    if update and installation.is_handout(directory):
        include_solutions = False
    notebooks = installation.load_notebooks(include_solutions=include_solutions)
    outdated_names = installation.find_outdated_notebooks(directory, notebooks)
    written_names = installation.write_missing_files(directory, notebooks)
    if outdated_names and update:
        archive = installation.replace_notebooks(directory, outdated_names, notebooks)
        written_names += [name for name in outdated_names if name in notebooks]
        print(f"Moved {len(outdated_names)} notebook(s), unchanged, to {archive}")
    if not include_solutions and installation.contains_solutions(directory):
        print(
            f"{directory} still contains solutions from an earlier run. "
            "To hand the course out, use a new directory."
        )
    print(f"Copied {len(written_names)} notebook(s) to {directory}")
    if skipped_names := sorted(notebooks.keys() - written_names):
        print("Skipped, because they already exist:", *skipped_names, sep="\n  ")
    if outdated_names and not update:
        print(
            f"{len(outdated_names)} of your notebooks are from an older edition. "
            "To get the new ones and keep yours in a subdirectory, add --update."
        )


def _format_write_error(error: OSError, directory: Path) -> str:
    cause = error.strerror
    if isinstance(error, FileExistsError):
        cause = f"{error.filename} is a file, not a directory"
    advice = _OTHER_DIRECTORY_ADVICE
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        advice = "Free some disk space, and run the same command again."
    return f"Cannot write the course to {directory}: {cause}. {advice}"
