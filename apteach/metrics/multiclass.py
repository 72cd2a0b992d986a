"""Mean average precision (mAP): one AP per class, and their mean."""

from collections.abc import Hashable
from fractions import Fraction
from math import isnan, nan
from typing import TYPE_CHECKING, Literal, NamedTuple, TypedDict, Unpack, get_args, overload

import numpy as np
from numpy.typing import ArrayLike

from apteach.metrics import validation
from apteach.metrics._exact import wrap_long_fraction
from apteach.metrics._matrices import MulticlassItems
from apteach.metrics.formatting import Rows, format_value
from apteach.metrics.ranking import INTERPOLATIONS, Interpolation, average_precision
from apteach.metrics.reports import Report, make_frame

if TYPE_CHECKING:
    import pandas as pd

Average = Literal["macro", "micro"]


class _ClassRow(NamedTuple):
    name: Hashable
    item_count: int
    relevant_count: int
    ap: float | Fraction


class ClassAPs(Report, dict[Hashable, float | Fraction]):
    """{class: AP}, with NaN for a class that has no relevant item."""

    def __init__(self, rows: list[_ClassRow]) -> None:
        super().__init__((row.name, row.ap) for row in rows)
        self._counts = {row.name: (row.item_count, row.relevant_count) for row in rows}

    @property
    def mean(self) -> float | Fraction:
        aps = self._defined_aps
        return wrap_long_fraction(sum(aps) / len(aps))

    @property
    def sentence(self) -> str:
        class_count = len(self._defined_aps)
        classes = "1 class" if class_count == 1 else f"{class_count} classes"
        if class_count < len(self):
            classes += " with a relevant item"
        return f"mAP is {format_value(float(self.mean))}, the mean over {classes}."

    def get_rows(self) -> Rows:
        return [
            ["class", "N", "R", "AP"],
            *([str(name), *self._counts[name], ap] for name, ap in self.items()),
        ]

    def to_frame(self) -> pd.DataFrame:
        """A row per class, with its numbers of items and of relevant items, and its AP."""
        rows = ((name, [*self._counts[name], ap]) for name, ap in self.items())
        return make_frame("class", ["n", "r", "ap"], rows)

    @property
    def _defined_aps(self) -> list[float | Fraction]:
        return [ap for ap in self.values() if not isnan(ap)]


class _Options(TypedDict, total=False):
    classes: ArrayLike | None
    interpolation: Interpolation | None
    ignore: object


@overload
def mean_average_precision(
    labels: ArrayLike,
    table: ArrayLike,
    *,
    average: Average = ...,
    exact: Literal[False] = False,
    **options: Unpack[_Options],
) -> float: ...
@overload
def mean_average_precision(
    labels: ArrayLike,
    table: ArrayLike,
    *,
    average: Average = ...,
    exact: Literal[True],
    **options: Unpack[_Options],
) -> Fraction: ...
@overload
def mean_average_precision(
    labels: ArrayLike,
    table: ArrayLike,
    *,
    average: Average = ...,
    exact: bool,
    **options: Unpack[_Options],
) -> float | Fraction: ...
@overload
def mean_average_precision(
    labels: ArrayLike,
    table: ArrayLike,
    *,
    average: None,
    exact: bool = ...,
    **options: Unpack[_Options],
) -> ClassAPs: ...
def mean_average_precision(
    labels: ArrayLike,
    table: ArrayLike,
    *,
    classes: ArrayLike | None = None,
    average: Average | None = "macro",
    interpolation: Interpolation | None = None,
    ignore: object = None,
    exact: bool = False,
) -> float | Fraction | ClassAPs:
    """The unweighted mean of the classes' APs, excluding any class with no relevant item.

    Parameters
    ----------
    labels : array-like
        Each item's class, or a matrix shaped like `table`, of 0/1, booleans or -1/+1.
    table : 2-D array-like
        The scores: a row per item and a column per class.
    classes : array-like, optional
        The class of each column. By default a DataFrame's own names, or 0, 1, 2, ...
        Columns named after the classes, such as `dog`, `Dog` or `prob_dog`, are matched by name.
    average : {"macro", "micro", None}
        The mean of the classes' APs; the AP of all classes pooled; or each class's AP.
    interpolation, exact
        As for `average_precision`.
    ignore : optional
        A label whose items are excluded, such as the 0 of PASCAL VOC's "difficult" items.

    Returns
    -------
    float or Fraction
        With `average=None`, a dict {class: AP} that displays as a table and has `.mean` and
        `.to_frame()`.

    Examples
    --------
    >>> table = [[0.8, 0.2], [0.6, 0.4], [0.5, 0.5]]
    >>> mean_average_precision([0, 1, 0], table, exact=True)
    Fraction(2, 3)
    >>> mean_average_precision([[1, 0], [0, 1], [1, 1]], table, average=None)[1]
    1.0
    """
    validation.require_option("average", average, (*get_args(Average), None))
    validation.require_option("interpolation", interpolation, INTERPOLATIONS)
    items = MulticlassItems(labels, table, classes, ignore)
    rankings = [items.pool_classes()] if average == "micro" else items.iterate_classes()
    rows = []
    for name, is_relevant, scores in rankings:
        relevant_count = int(np.count_nonzero(is_relevant))
        ap: float | Fraction = nan
        if relevant_count:
            ap = average_precision(is_relevant, scores, interpolation=interpolation, exact=exact)
        rows.append(_ClassRow(name, len(is_relevant), relevant_count, ap))
    if not any(row.relevant_count for row in rows):
        raise ValueError("No class has a relevant item, so mAP is undefined. Check the labels.")
    class_aps = ClassAPs(rows)
    return class_aps if average is None else class_aps.mean
