"""The picture of a test case on which a student's function fails, as data for `display`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from apteach.boxes import Box
from apteach.exercises.mistakes.model import Labels


class RankingFigure(NamedTuple):
    labels: Labels
    annotations: Mapping[int, str]  # by rank


class BoxesFigure(NamedTuple):
    filled: Mapping[str, Box]  # by name
    outlined: Mapping[str, Box]


class Picture(NamedTuple):
    figure: RankingFigure | BoxesFigure
    captions: Sequence[str]
    student_result: str = ""
