"""The course's exercises. Each has `.check(answer)` and `.hint()`."""

from pathlib import Path

from apteach.exercises.checker.exercise import Exercise
from apteach.exercises.checker.verdicts import Wrong
from apteach.exercises.custom import numeric
from apteach.exercises.lessons import (
    detection,
    linear_classifier,
    paradox_1,
    paradox_2,
    rankings,
    real_data,
    start,
    thresholds,
    which_metric,
    why_tools_disagree,
    worst_and_chance,
)
from apteach.exercises.lessons.case_study import case
from apteach.exercises.lessons.detection import (
    boxes_by_hand,
    dark_street,
    detection_map,
    own_iou,
    own_match,
    sizes,
)
from apteach.exercises.lessons.linear_classifier import (
    flipped,
    mean_ap,
    micro_ap,
    q6,
    q6_accuracy,
    q6_why,
)
from apteach.exercises.lessons.paradox_1 import (
    own_paradox_1,
    pooled_accuracy,
    pooled_by_hand,
    repair,
)
from apteach.exercises.lessons.paradox_2 import own_paradox_2, what_follows, which_model
from apteach.exercises.lessons.rankings import (
    ap_by_hand,
    own_ap,
    own_precision,
    precision_by_hand,
    q1,
    q2,
)
from apteach.exercises.lessons.real_data import large_p_value, noise, overall_mean, resample_by_hand
from apteach.exercises.lessons.start import warm_up
from apteach.exercises.lessons.thresholds import read_off, read_off_tie, tied_ap
from apteach.exercises.lessons.which_metric import ap_at_k, finding_less, own_auc, own_f1
from apteach.exercises.lessons.why_tools_disagree import (
    all_point,
    bug_batches,
    bug_predictions,
    missed,
)
from apteach.exercises.lessons.worst_and_chance import chance_by_hand, q3, q4, q5, q5_direction
from apteach.exercises.practice_problems.generator import practice
from apteach.exercises.practice_problems.mock_exam import mock_exam
from apteach.exercises.progress.course import Progress, read_progress
from apteach.exercises.student_ap import your_ap

_LESSONS = (
    start,
    rankings,
    worst_and_chance,
    thresholds,
    linear_classifier,
    paradox_1,
    paradox_2,
    real_data,
    why_tools_disagree,
    detection,
    which_metric,
)


def _register_exercises() -> dict[str, Exercise]:
    """Set each exercise's `name` and `lesson` from where it is defined, and return all by name."""
    exercises = {}
    for lesson_number, module in enumerate(_LESSONS):
        lesson_name = module.__name__.rpartition(".")[2].replace("_", "-")
        for name, value in vars(module).items():
            if isinstance(value, Exercise):
                value.name, value.lesson = f"exercises.{name}", f"{lesson_number:02}-{lesson_name}"
                exercises[name] = value
    return exercises


ALL = _register_exercises()


def show_progress() -> Progress:
    """Show per lesson which exercises are solved, tried and open, and link to the next open one.

    It reads the notebooks in the current directory as they were last saved, and runs none of them.

    Examples
    --------
    >>> show_progress()  # doctest: +ELLIPSIS
    No exercises found...
    """
    return read_progress(Path(), ALL)
