"""The `apteach-homework` command. Its two forms import their own dependencies, to start quickly."""

import argparse
import re
import sys
from pathlib import Path
from string import ascii_uppercase

from apteach.cli.console import escape_unencodable_output
from apteach.exercises.practice_problems.kinds import KINDS

# Part of an assignment's stamp, so a change would refuse late students of existing assignments.
_DEFAULT_KINDS = "ap", "ties", "threshold", "interpolated", "pooled", "map"
_MAX_POINTS = 1000
_MAX_LISTED_FILES = 20


def main(arguments: list[str] | None = None) -> int:
    escape_unencodable_output()
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments[:1] == ["grade"]:
        options, run_command = _make_grade_parser().parse_args(arguments[1:]), _grade_assignment
    else:
        options, run_command = _parse_generate_arguments(arguments), _generate_assignment
    try:
        run_command(options)
    except ValueError as error:
        sys.exit(str(error))
    except OSError as error:
        path = error.filename2 or error.filename or options.course
        sys.exit(f"Cannot use {path}: {error.strerror}.")
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command again to finish.")
    return 0


def _generate_assignment(options: argparse.Namespace) -> None:
    from apteach.homework.course import SALT_FILE, AssignmentOptions, read_salt, write_assignment
    from apteach.homework.records import list_record_paths, read_record
    from apteach.homework.roster import Roster, read_roster
    from apteach.homework.students import Student

    course_directory = options.course
    if options.versions:
        roster = Roster([Student(letter, "") for letter in ascii_uppercase[: options.versions]])
    else:
        record_paths = list_record_paths(course_directory, options.assignment)
        recorded_ids = {read_record(path).id for path in record_paths}
        try:
            roster = read_roster(options.roster, options.id, options.name, recorded_ids)
        except ValueError as error:
            raise ValueError(f"Cannot read the roster {options.roster}. {error}") from None
    assignment_options = AssignmentOptions(
        options.assignment,
        options.kinds,
        None if options.salt_file is None else read_salt(Path(options.salt_file)),
        options.points,
        options.date,
        has_versions=bool(options.versions),
    )
    new_notebook_count, sheet_paths = write_assignment(course_directory, assignment_options, roster)
    paper_path, html_key_path, csv_key_path = (course_directory / path for path in sheet_paths)
    salt_path = options.salt_file or course_directory / SALT_FILE
    if options.versions:
        print(f"Versions:  {', '.join(student.id for student in roster.students)}")
    else:
        name_source = " and ".join(map(repr, roster.name_columns)) or "no column (see --name)"
        print(
            f"{len(roster.students)} student(s), with ids from {roster.id_column!r} "
            f"and names from {name_source}.\n"
            f"Notebooks: {course_directory / 'handout'} ({new_notebook_count} new)"
        )
    print(
        f"Paper:     {paper_path}",
        f"Key:       {html_key_path} and {csv_key_path}",
        f"Salt:      {salt_path}. Keep it private, and keep a copy.",
        sep="\n",
    )


def _grade_assignment(options: argparse.Namespace) -> None:
    from apteach.homework.grades import GRADED, MISSING, NEEDS_REVIEW
    from apteach.homework.grading import grade_assignment

    summary = grade_assignment(options.course, options.assignment, options.submissions)
    statuses = summary.statuses
    missing = [str(student) for student, status in statuses.items() if status == MISSING]
    reviews = [
        f"{student}{status.removeprefix(NEEDS_REVIEW)}"
        for student, status in statuses.items()
        if status.startswith(NEEDS_REVIEW)
    ]
    skipped = [f"{file.path} {file.issue}" for file in summary.skipped_files]
    if len(skipped) > _MAX_LISTED_FILES:  # a repository per student may repeat the same files
        notebooks = [line for line in skipped if ".ipynb " in line]
        others = [line for line in skipped if ".ipynb " not in line]
        skipped = notebooks + others[:_MAX_LISTED_FILES]
        if others[_MAX_LISTED_FILES:]:
            skipped.append(f"and {len(others) - _MAX_LISTED_FILES} other file(s)")
    graded_count = list(statuses.values()).count(GRADED)
    print(f"{graded_count} graded, {len(reviews)} to review, {len(missing)} missing.")
    _print_list("Needs review", reviews)
    _print_list("Missing", missing)
    _print_list("Files not graded", skipped)
    _print_list("Your corrections are kept for", list(map(str, summary.corrected_students)))
    _print_list("A new submission changed the total of", list(map(str, summary.regraded_students)))
    if summary.was_grades_file_outdated:
        print(
            "\nThe grades file was saved from a copy older than the last run, so its old values "
            "were ignored and your new edits applied. To restore an old value, delete the file, "
            "grade again and edit the new one: corrections are kept."
        )
    print()
    for description, path in summary.output_paths.items():
        print(f"{description + ':':<10}{path}")
    if reviews:
        print(
            "\nTo finish a review, enter the missing points in the grades file, or set the status "
            f"to {GRADED} if none are missing. Then run this command again."
        )


def _print_list(title: str, lines: list[str]) -> None:
    if lines:
        print(f"\n{title}:")
    for line in lines:  # a file name may contain a terminal's control characters
        print(" ", "".join(character if character.isprintable() else "?" for character in line))


def _parse_generate_arguments(arguments: list[str]) -> argparse.Namespace:
    parser = _make_generate_parser()
    options = parser.parse_intermixed_args(arguments)
    if (options.roster is None) == (options.versions is None):
        parser.error("give an assignment's name, with either a roster or --versions")
    if options.points is not None:
        if len(options.points) == 1:
            options.points *= len(options.kinds)
        if len(options.points) != len(options.kinds):
            parser.error(
                f"--points has {len(options.points)} values for {len(options.kinds)} problems"
            )
    return options


def _make_generate_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="apteach-homework",
        usage="%(prog)s ROSTER ASSIGNMENT [options]\n"
        "       %(prog)s ASSIGNMENT --versions COUNT [options]\n"
        "       %(prog)s grade ASSIGNMENT SUBMISSIONS [--course DIRECTORY]",
        description="Generate individual problems for each student, as a notebook and on paper, "
        "with an answer key. An existing notebook, paper or key is never overwritten.",
    )
    parser.add_argument(
        "roster",
        nargs="?",
        help="a CSV export of Canvas, Moodle or GitHub Classroom, or one with the header id,name",
    )
    _add_common_arguments(parser)
    parser.add_argument(
        "--kinds",
        nargs="+",
        choices=KINDS,
        default=_DEFAULT_KINDS,
        metavar="KIND",
        help=f"one per problem, from {' '.join(KINDS)}; default: {' '.join(_DEFAULT_KINDS)}",
    )
    parser.add_argument(
        "--points",
        nargs="+",
        type=_parse_points,
        help="one per problem, or one for all; default: 1",
    )
    parser.add_argument("--date", help="the date on the paper, as it is to be printed")
    parser.add_argument(
        "--versions",
        type=int,
        choices=range(1, len(ascii_uppercase) + 1),
        metavar="COUNT",
        help="make papers lettered A, B, ... and no notebooks",
    )
    parser.add_argument(
        "--salt-file",
        metavar="FILE",
        help="default: the course's private/salt.txt, created by the first run",
    )
    parser.add_argument("--id", metavar="COLUMN", help="the column of ids")
    parser.add_argument(
        "--name", nargs="+", default=[], metavar="COLUMN", help="the column or columns of names"
    )
    return parser


def _make_grade_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="apteach-homework grade",
        description="Grade the submitted notebooks without running them. "
        "Corrections in the grades file, and the grades of earlier runs, are kept.",
    )
    _add_common_arguments(parser)
    parser.add_argument(
        "submissions", type=Path, help="a directory in any layout, or a ZIP from Canvas or Moodle"
    )
    return parser


def _add_common_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", type=_parse_assignment_name, help="a name, such as hw1")
    parser.add_argument(
        "--course",
        type=Path,
        default="ap-homework",
        metavar="DIRECTORY",
        help="default: %(default)s",
    )


def _parse_assignment_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,59}", name):
        raise argparse.ArgumentTypeError(
            f"{name!r} is not a valid name. "
            "Start with a letter, and use up to 60 of a-z, 0-9, - and _."
        )
    return name


def _parse_points(text: str) -> float:
    if not re.fullmatch(r"\d+(\.\d{1,3})?", text) or not 0 < float(text) <= _MAX_POINTS:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a number such as 2 or 1.5, above 0 and up to {_MAX_POINTS}."
        )
    return float(text)
