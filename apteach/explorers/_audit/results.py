"""What the user selects in `audit`, and what is computed from that."""

from typing import NamedTuple

from apteach.metrics.curves import Curve
from apteach.metrics.groups import GroupReport


class Selection(NamedTuple):
    """The values of the menus, in their order. None means that nothing is selected."""

    data: str  # the name of the file
    label: str | None  # column names
    score: str | None
    positive: object  # the label that counts as relevant
    second: str | None  # a second score column
    group: str | None
    highlight: str | None  # a group name


class Result(NamedTuple):
    """The evaluation of one score column. Each curve is paired with its AP."""

    report: GroupReport
    group_curves: dict[str, tuple[Curve, float]]
    pooled_curve: tuple[Curve, float]


type Results = dict[str, Result]  # by score column


class SavedUpload(NamedTuple):
    """What a notebook stores of an uploaded file."""

    selection: Selection
    results: Results
