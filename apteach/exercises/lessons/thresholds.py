"""Lesson 03: thresholds and ties."""

from apteach.exercises.builders import make_threshold_exercise, make_tied_ap_exercise
from apteach.exercises.givens import Givens

_LABELS = [1, 0, 1, 0, 1, 0, 1, 1]
_SCORES = [0.95, 0.85, 0.7, 0.6, 0.55, 0.3, 0.15, 0.1]
_THRESHOLD = 0.7
_TIED_LABELS = [1, 1, 1, 0, 0, 1, 0]
_TIED_SCORES = [0.9, 0.7, 0.7, 0.7, 0.7, 0.4, 0.2]
_TIED_THRESHOLD = 0.7

read_off = make_threshold_exercise(
    _LABELS,
    _SCORES,
    _THRESHOLD,
    why="The same two true positives, out of three predicted positives and five relevant items.",
    hints=[
        "Mark every item whose score is 0.70 or more. How many of them are relevant?",
        "Precision divides that by the marked items, and recall by all the relevant items.",
    ],
)

read_off_tie = make_threshold_exercise(
    _TIED_LABELS,
    _TIED_SCORES,
    _TIED_THRESHOLD,
    why="The four tied items are all predicted positive, or all negative.",
    hints=[
        "Is a score of 0.7 at least 0.7?",
        "Five items are predicted positive. Count the relevant ones.",
    ],
)

tied_ap = make_tied_ap_exercise(
    _TIED_LABELS,
    _TIED_SCORES,
    why="Both relevant items in the tie get the precision at its end.",
    hints=[
        "Recall grows at three thresholds: 0.9, 0.7 and 0.4.",
        "At 0.7 it grows by 2/4. Multiply each gain by the precision there, and add.",
    ],
)

GIVENS = {
    "read_off": Givens([_THRESHOLD], table=[_SCORES, _LABELS]),
    "read_off_tie": Givens([_TIED_THRESHOLD], table=[_TIED_SCORES, _TIED_LABELS]),
    "tied_ap": Givens([len(_TIED_LABELS)], table=[_TIED_SCORES, _TIED_LABELS]),
}
