"""The closing case: two models, two groups and a use. Each seed gives another."""

from collections.abc import Hashable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from apteach.exercises.checker.exercise import Exercise
from apteach.exercises.checker.messages import describe_diagnoses
from apteach.exercises.checker.numbers import TOLERANCE, describe_value, parse_number
from apteach.exercises.checker.verdicts import (
    BlankAnswer,
    Note,
    PartialAnswer,
    UnreadableAnswer,
    Verdict,
    Wrong,
    is_blank,
)
from apteach.exercises.mistakes.model import Mistake
from apteach.exercises.mistakes.search import Catalog, find_diagnoses
from apteach.exercises.practice_problems.case_generator import (
    GROUP_SIZE,
    POOLED_COLUMN,
    FloatArray,
    compute_ap_table,
    generate_case,
)
from apteach.metrics.groups import compare_models
from apteach.metrics.ranking import average_precision

if TYPE_CHECKING:
    import pandas as pd

_MODEL_NUMBERS: dict[Hashable, int] = {
    spelling: number
    for number in (1, 2)
    for spelling in (number, str(number), f"model_{number}", f"model {number}", f"Model {number}")
}
_MISTAKE_TOLERANCE = 0.0006
_PERCENTAGE_TOLERANCE = 0.005  # allows for rounding to whole percentages
_HINTS = [
    "For one AP, keep a group's items, sort them by a model's scores, highest first, and "
    "give their labels to my_ap. For the pooled AP, keep all items.",
    "Which items will meet in one ranking? Only the AP of those matters.",
    "Find those items' row in the table of apteach.bootstrap_difference: a group, each group, "
    "or pooled. Does its confidence interval include 0?",
]


class Case(Exercise):
    """Shows its question.

    Attributes
    ----------
    group_names : tuple of str
    groups, labels, scores_1, scores_2 : ndarray
        Read-only, with one entry per item.
    table : DataFrame
        The same four, as the columns group, label, model_1 and model_2.
    """

    def __init__(self, seed: int) -> None:
        self._data = data = generate_case(seed)
        self._column_names = [*data.group_names, "pooled"]
        first_group, second_group = self.group_names = tuple(data.group_names)
        self.groups = _make_read_only(np.repeat(data.group_names, GROUP_SIZE))
        self.labels = _make_read_only(data.labels)
        self.scores_1, self.scores_2 = _make_read_only(data.scores)
        self._question = Note(
            "Your case.",
            f"{data.task}. They come in two kinds, the groups {first_group!r} and "
            f"{second_group!r}.\nThe use: {data.use}\nModel {data.cheaper_model} is cheaper to "
            "run. Choose the other only if its AP, in this use, is higher by more than "
            "sampling noise.",
        )
        scope = " and in ".join(
            "the pool" if column == POOLED_COLUMN else f"the {data.group_names[column]} group"
            for column in data.deciding_columns
        )
        why = (
            f"The use depends on the AP in {scope}. There model {data.best_model} leads by more "
            "than sampling noise."
        )
        if data.is_noise:
            why = f"In {scope}, the lead may be sampling noise. So the cheaper model it is."
        super().__init__(self._judge, _HINTS, name="case", lesson="10-which-metric", why=why)

    @cached_property
    def table(self) -> pd.DataFrame:
        import pandas as pd

        columns = {"group": self.groups, "label": self.labels}
        return pd.DataFrame(columns | {"model_1": self.scores_1, "model_2": self.scores_2})

    def check(self, answer: object = ..., is_noise: object = ..., choice: object = ...) -> Verdict:
        """The six APs, whether the lead that matters may be noise, and the model: 1 or 2."""
        # A dict, since a tuple with one blank part would count as a blank answer.
        return super().check({"aps": answer, "is_noise": is_noise, "choice": choice})

    def _judge(self, answer: dict[str, object]) -> bool:
        self._check_aps(answer["aps"])
        self._check_is_noise(answer["is_noise"])
        self._check_choice(answer["choice"])
        return True

    def _check_aps(self, answer: object) -> None:
        aps = self._parse_aps(answer)
        is_correct = abs(aps - self._data.aps) <= float(TOLERANCE)
        if is_correct.all():
            return

        def matches(tables: FloatArray) -> bool:
            """Whether `aps` is the given table, or one in a stack of tables."""
            return bool(abs(aps - tables).max(axis=(-2, -1)).min() <= _MISTAKE_TOLERANCE)

        row, column = np.argwhere(~is_correct)[0]
        finding = (
            f"Model {row + 1}'s {self._column_names[column]} AP is not {aps[row, column]:.4g}."
        )
        if matches(np.array([self._data.aps.round(decimals) for decimals in (1, 2)])):
            raise Wrong(f"{finding} Did you round? Give three decimals or more.", code="rounding")
        if abs(aps / 100 - self._data.aps).max() <= _PERCENTAGE_TOLERANCE:
            raise UnreadableAnswer("Are those percentages? Give each AP as a number from 0 to 1.")
        if diagnoses := find_diagnoses(self._catalog, matches, include_pairs=False):
            raise Wrong(t"{finding} {describe_diagnoses(diagnoses)[0]}")
        raise Wrong(f"{finding} Which items did you keep, and by which scores did you sort?")

    def _parse_aps(self, answer: object) -> FloatArray:
        """Accept six numbers in any shape, or a dict of rows. Return a row per model."""
        if is_blank(answer):
            raise BlankAnswer
        try:
            cells = np.array(list(answer.values()) if isinstance(answer, dict) else answer, object)
            aps = np.reshape([float(parse_number(cell).value) for cell in cells.flat], cells.shape)
            return (aps.T if aps.shape == (3, 2) else aps).reshape(2, 3)
        except ValueError, Wrong:
            row = f"[{', '.join(self._column_names)}]"
            raise UnreadableAnswer(
                f"aps should be [{row}, {row}]: model 1's three APs, then model 2's."
            ) from None

    @cached_property
    def _catalog(self) -> Catalog[FloatArray]:
        labels, scores, aps = self._data.labels, self._data.scores, self._data.aps
        row_order_scores = np.tile(-np.arange(len(labels), dtype=float), (2, 1))
        group_aps, order = aps[:, :POOLED_COLUMN], ", ".join(self._column_names)
        group_orders = np.argsort(-scores.reshape(2, 2, GROUP_SIZE))  # by model, then group
        first_labels_aps = np.apply_along_axis(average_precision, -1, labels[group_orders])
        joined_orders = (group_orders + [[0], [GROUP_SIZE]]).reshape(2, -1)
        joined_aps = np.apply_along_axis(average_precision, -1, labels[joined_orders])
        tables = {
            Mistake("models-swapped", "Are the two models swapped?"): [aps[::-1]],
            Mistake("groups-swapped", f"Is the order of the groups swapped? It is {order}."): [
                aps[:, [1, 0, 2]]
            ],
            Mistake("pooled-first", "Did you put the pooled AP first? It comes last."): [
                aps[:, [2, 0, 1]]
            ],
            Mistake("reversed-ranking", "Did you sort upward? The highest score comes first."): [
                compute_ap_table(labels, -scores)
            ],
            Mistake("unsorted", "Did you take the items unsorted?"): [
                compute_ap_table(labels, row_order_scores)
            ],
            Mistake("one-model-twice", "Did you sort by the same model both times?"): [
                aps[[0, 0]],
                aps[[1, 1]],
            ],
            Mistake("group-ignored", "Did you rank all items each time? Keep one group's."): [
                aps[:, [2, 2, 2]]
            ],
            Mistake("mean-of-group-aps", "Is that the mean of the groups' APs? Pool the items."): [
                np.column_stack([group_aps, group_aps.mean(axis=1)])
            ],
            Mistake(
                "rankings-joined",
                "Did you put one group's ranking after the other's? Sort all items together.",
            ): [np.column_stack([group_aps, joined_aps])],
            Mistake(
                "labels-not-selected",
                "Did you select the group's scores but not its labels? Use case.labels[keep].",
            ): [np.column_stack([first_labels_aps, aps[:, POOLED_COLUMN]])],
        }
        return Catalog(list(tables), lambda diagnosis: np.array(tables[diagnosis[0]]))

    def _check_is_noise(self, is_noise: object) -> None:
        if is_blank(is_noise):
            comparison = compare_models(self.labels, self.scores_1, self.scores_2, self.groups)
            raise PartialAnswer(
                f"Your six APs are right. {comparison.sentence}\nNow fill in is_noise: which APs "
                "matter for the use, and might that lead be sampling noise?"
            )
        if not isinstance(is_noise, bool | np.bool_):
            raise UnreadableAnswer(
                f"is_noise should be True or False, but is {describe_value(is_noise)}."
            )
        if is_noise != self._data.is_noise:
            mistake = Mistake(
                "noise-misjudged",
                "Did you read the row of the items that meet in one ranking? A lead may be "
                "sampling noise if its confidence interval includes 0.",
            )
            raise Wrong(t"The APs are right, but is_noise is not. {self._data.use} {mistake}")

    def _check_choice(self, choice: object) -> None:
        if is_blank(choice):
            raise PartialAnswer("Your APs and is_noise are right. Now fill in choice: 1 or 2.")
        model = _MODEL_NUMBERS.get(choice) if isinstance(choice, Hashable) else None
        if model is None:
            raise UnreadableAnswer(f"choice should be 1 or 2, but is {describe_value(choice)}.")
        if model == self._data.best_model:
            return
        if self._data.is_noise:
            mistake = Mistake(
                "pays-for-noise", "Is a lead that may be sampling noise worth paying for?"
            )
        else:
            question = "Which of the three APs describes that, and who wins there?"
            mistake = Mistake("wrong-ap-for-use", f"{self._data.use} {question}")
        raise Wrong(t"The APs and is_noise are right, but the choice is not. {mistake}")

    def __repr__(self) -> str:
        return repr(self._question)

    def _repr_html_(self) -> str:
        return self._question._repr_html_()


def _make_read_only[T: np.generic](array: NDArray[T]) -> NDArray[T]:
    """Return a view that rejects writes: an in-place sort would separate scores from labels."""
    view = array.view()
    view.flags.writeable = False
    return view


def case(seed: int = 0) -> Case:
    """Two models' scores on two groups, and a use. The same seed always gives the same case.

    Parameters
    ----------
    seed : int
        From 0 up.

    Returns
    -------
    Case
        Shows its question. Has `.check(aps, is_noise, choice)` and `.hint()`. The items are in
        the arrays `.groups`, `.labels`, `.scores_1` and `.scores_2`, and in the DataFrame `.table`.

    Examples
    --------
    >>> case(seed=1).table.shape
    (600, 4)
    """
    return Case(seed)
