"""The files that `audit` offers, and the cached evaluation of their columns."""

from collections.abc import Callable
from functools import lru_cache
from io import BytesIO
from typing import Literal

import numpy as np
import pandas as pd

from apteach.datasets import penguins
from apteach.explorers._audit.results import Result, Results, SavedUpload, Selection
from apteach.metrics import validation
from apteach.metrics.curves import precision_recall_curve
from apteach.metrics.groups import GroupedItems
from apteach.tables import ScoreFile

type CategoryRole = Literal["label", "group"]

PENGUINS, TWO_SPECIES = "Palmer penguins", "Chinstrap and Gentoo penguins"
BUILT_IN_FILES = PENGUINS, TWO_SPECIES
MAX_CLASSES = MAX_GROUPS = 1000
MIN_PROGRESS_BYTES = 1_000_000  # a smaller file is read too quickly to need a status message
SCORE_ADVICE = (
    "A higher score must favour the positive class, which the confidence in a predicted class "
    "does not."
)


class Datasets:
    """The built-in files and one upload. A method raises ValueError for a file's faults."""

    def __init__(self, show_status: Callable[[str], None]) -> None:
        table = penguins()
        self.files = {
            PENGUINS: table.to_csv(index=False).encode(),
            TWO_SPECIES: table[table.species != "Adelie"].to_csv(index=False).encode(),
        }
        self.saved_upload: SavedUpload | None = None
        self._show_status = show_status
        # Per instance, so that an upload is freed with its explorer.
        self._open_cached = lru_cache(maxsize=1)(self._open_file)
        self._read_cached = lru_cache(maxsize=6)(self._read_column)
        self._evaluate_cached = lru_cache(maxsize=2)(self._evaluate_score_column)

    def replace_upload(self, filename: str, content: bytes) -> None:
        self.files = {name: self.files[name] for name in BUILT_IN_FILES} | {filename: content}
        for cached_method in (self._open_cached, self._read_cached, self._evaluate_cached):
            cached_method.cache_clear()

    def get_restored_upload(self, filename: str) -> SavedUpload | None:
        """Return the saved upload if only its results are available, and not the file."""
        return None if filename in self.files else self.saved_upload

    def preview_columns(self, filename: str) -> dict[str, set[str]]:
        return self._open_cached(filename).preview()

    def list_categories(self, filename: str, role: CategoryRole, column: str) -> list[object]:
        """Return the distinct values of a label or group column, in natural order."""
        distinct_values = pd.unique(self._read_cached(filename, role, column))
        categories, _ = validation.as_group_codes(distinct_values, len(distinct_values))
        return categories

    def compute_results(self, selection: Selection) -> Results:
        if upload := self.get_restored_upload(selection.data):
            return upload.results
        self._open_cached(selection.data)  # an unreadable file is the first fault to report
        if selection.label is None or selection.score is None:
            raise ValueError(_describe_missing_columns(selection))
        return {
            score_column: self._evaluate_cached(
                selection.data, selection.label, score_column, selection.group, selection.positive
            )
            for score_column in (selection.score, selection.second)
            if score_column
        }

    def _open_file(self, filename: str) -> ScoreFile:
        return ScoreFile(BytesIO(self.files[filename]))

    def _read_column(self, filename: str, role: CategoryRole, column: str) -> np.ndarray:
        self._report_progress(filename, column)
        file = self._open_cached(filename)
        values = file.read_labels(column) if role == "label" else file.read_groups(column)
        category_count = len(pd.unique(values))
        if role == "label" and category_count > MAX_CLASSES:
            raise ValueError(f"{column!r} has over {MAX_CLASSES} classes. Choose the label column.")
        if role == "group" and category_count > MAX_GROUPS:
            raise ValueError(f"{column!r} has over {MAX_GROUPS} groups. Use apteach.by_group.")
        return values

    def _evaluate_score_column(
        self,
        filename: str,
        label_column: str,
        score_column: str,
        group_column: str | None,
        positive_class: object,
    ) -> Result:
        self._read_cached(filename, "label", label_column)  # its faults are reported first
        groups = self._read_cached(filename, "group", group_column) if group_column else None
        self._report_progress(filename, score_column)
        table = self._open_cached(filename).read(label=label_column, score=score_column)
        if positive_class is None:
            raise ValueError("Choose the positive class: the label that counts as relevant.")
        items = GroupedItems.from_inputs(table.label, [table.score], groups, positive_class)
        report = items.compute_report()
        group_curves = {
            str(name): (precision_recall_curve(*group_items), row.ap)
            for (name, row), group_items in zip(
                report.details.items(), items.iterate_groups(), strict=True
            )
            if group_column and row.r
        }
        pooled_curve = precision_recall_curve(items.is_relevant, *items.scores)
        return Result(report, group_curves, (pooled_curve, report.pooled))

    def _report_progress(self, filename: str, column: str) -> None:
        if len(self.files[filename]) > MIN_PROGRESS_BYTES:
            self._show_status(f"Reading {column} ...")


def _describe_missing_columns(selection: Selection) -> str:
    if selection.label is None and selection.score is None:
        missing = "label and score columns"
    else:
        missing = "label column" if selection.label is None else "score column"
    message = f"Choose the {missing}. Nothing is chosen for you unless just one column fits."
    return f"{message} {SCORE_ADVICE}" if selection.score is None else message
