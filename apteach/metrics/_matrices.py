"""Validate the labels and the score matrix of `mean_average_precision`, and split them by class."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator
from numbers import Real
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from apteach.metrics import validation
from apteach.metrics._column_names import format_names, match_columns
from apteach.metrics._label_advice import get_label_advice
from apteach.metrics.validation import Array

type ClassItems = tuple[Hashable, Array, Array]  # class name, is_relevant, scores

_BATCH_ADVICE = "Join any batches first, with np.concatenate."
_VECTOR_ADVICE = "It comes second, after the labels. For one score per item, use average_precision."
_TILE_HEIGHT, _MAX_TILE_WIDTH = 1024, 32  # a tile fits the CPU cache


class MulticlassItems:
    """Labels and scores, with the columns of both in the order of the classes."""

    def __init__(
        self, labels: ArrayLike, table: ArrayLike, classes: ArrayLike | None, ignore: object
    ) -> None:
        self._scores = _as_matrix(table, "table")
        self._labels = _as_matrix(labels, "labels")
        self._ignored_label = _as_ignored_label(ignore, self._labels)
        self._irrelevant_labels: set[int] = set()  # which of 0 and -1 have occurred so far
        shape = self._scores.shape
        if len(shape) != 2 or not self._scores.size:
            raise ValueError(
                "table needs a row per item and a column per class, but has shape "
                f"{shape}. {_BATCH_ADVICE if len(shape) > 2 else _VECTOR_ADVICE}"
            )
        has_label_matrix = self._labels.shape == shape
        score_columns = list(getattr(table, "columns", ()))
        label_columns = list(getattr(labels, "columns", ())) if has_label_matrix else []
        if order := _find_permutation(label_columns, score_columns):
            self._labels = self._labels[:, order]
            label_columns = [label_columns[index] for index in order]

        inferred_names = _drop_default_names(score_columns) or _drop_default_names(label_columns)
        self._class_names = _as_class_names(classes, inferred_names, shape[1])
        score_order = match_columns(score_columns, self._class_names, "table")
        self._scores = _select_columns(self._scores, score_order)

        if has_label_matrix:
            label_order = match_columns(label_columns, self._class_names, "labels")
            are_both_named = _drop_default_names(label_columns) and _drop_default_names(
                score_columns
            )
            if not label_order and are_both_named:
                # Names that are unrelated to `classes` may still relate the two frames.
                ordered_columns = [score_columns[index] for index in score_order or range(shape[1])]
                label_order = match_columns(label_columns, ordered_columns, "labels")
            self._labels = _select_columns(self._labels, label_order)
        elif self._labels.shape in [(shape[0],), (shape[0], 1)]:
            self._encode_class_labels(validation.as_column(labels, "labels"))
        else:
            raise ValueError(
                f"labels has shape {self._labels.shape}, and table {shape}. Pass one class per "
                "item, or a 0/1 matrix shaped like table: a row per item and a column per class."
            )

    def iterate_classes(self) -> Iterator[ClassItems]:
        label_columns: Iterator[Array]
        if self._labels.ndim == 1:
            label_columns = (self._labels == index for index in range(len(self._class_names)))
        else:
            label_columns = _iterate_columns(self._labels)
        columns = zip(self._class_names, label_columns, _iterate_columns(self._scores), strict=True)
        for name, labels, scores in columns:
            try:
                yield name, *self._validate_column(labels, scores)
            except ValueError as error:
                raise ValueError(f"In class {name!r}, {error}") from None
        self._validate_irrelevant_labels()

    def pool_classes(self) -> ClassItems:
        """Return every (item, class) pair as an item of one ranking, for the micro average."""
        labels = self._labels
        if labels.ndim == 1:
            labels = labels[:, None] == np.arange(len(self._class_names))
        # The memory order in which flattening the scores makes no copy.
        order: Literal["C", "F"] = "F" if self._scores.flags.f_contiguous else "C"
        try:
            is_relevant, scores = self._validate_column(
                labels.ravel(order), self._scores.ravel(order)
            )
        except ValueError:
            list(self.iterate_classes())  # raises an error that names the class and the row
            raise
        self._validate_irrelevant_labels()
        return "pooled", is_relevant, scores

    def _encode_class_labels(self, labels: Array) -> None:
        """Replace each item's class with the index of that class's column."""
        collection_types = list, set, np.ndarray
        if labels.dtype == object and any(isinstance(label, collection_types) for label in labels):
            raise ValueError("labels has several classes for an item. Pass a 0/1 matrix instead.")
        if self._ignored_label is not None:
            is_included = labels != self._ignored_label
            labels, self._scores = labels[is_included], self._scores[is_included]
            if (labels == labels[:1]).all():
                raise ValueError(
                    f"ignore={self._ignored_label!r} leaves at most one class, and so no "
                    "irrelevant item."
                )
            self._ignored_label = None
        names, codes = validation.as_group_codes(labels, len(labels))
        class_indices = {name: index for index, name in enumerate(self._class_names)}
        if unknown_names := [name for name in names if name not in class_indices]:
            raise ValueError(
                f"labels contains {unknown_names[0]!r}, but the classes of table's columns are "
                f"{format_names(self._class_names)}. Name each column's class with classes=, or "
                "exclude those items with ignore=."
            )
        self._labels = np.array([class_indices[name] for name in names], int)[codes]

    def _validate_column(self, labels: Array, scores: Array) -> tuple[Array, Array]:
        """Return (is_relevant, scores) of the items that are not ignored."""
        labels = validation.as_column(labels, "labels")
        if self._ignored_label is None:
            return self._binarize_labels(labels), validation.as_scores(scores, len(labels))
        is_included = labels != self._ignored_label
        # An ignored item may lack a score. Filling it in keeps the row indices in errors correct.
        scores = np.where(is_included, scores, scores.dtype.type(0))
        scores = validation.as_scores(scores, len(labels))
        return self._binarize_labels(labels.compress(is_included)), scores.compress(is_included)

    def _binarize_labels(self, labels: Array) -> Array:
        is_relevant = labels == 1
        remaining_count = len(labels) - np.count_nonzero(is_relevant)
        for irrelevant_label in (0, -1):
            if remaining_count and (count := np.count_nonzero(labels == irrelevant_label)):
                remaining_count -= count
                self._irrelevant_labels.add(irrelevant_label)
        if remaining_count:
            all_labels = self._labels[self._labels != self._ignored_label]
            advice = get_label_advice(all_labels, is_matrix=True)
            raise ValueError(f"labels contains {validation.format_distinct(labels)}. {advice}")
        return is_relevant

    def _validate_irrelevant_labels(self) -> None:
        if len(self._irrelevant_labels) > 1:
            raise ValueError(
                "labels contains -1, 0 and +1. Specify which label marks the items to exclude: "
                "ignore=0 for PASCAL VOC's difficult ones, or ignore=-1 if 0 means irrelevant."
            )
        ignores_all_irrelevant = self._ignored_label is not None and not self._irrelevant_labels
        if ignores_all_irrelevant and (self._labels != 1).any():
            raise ValueError(
                f"ignore={self._ignored_label!r} leaves no irrelevant item, so every AP would be "
                "1. It is meant for a third label, as among -1, 0 and +1. Omit it."
            )


def _as_ignored_label(ignore: object, labels: Array) -> object:
    if ignore is None:
        return None
    array = validation.as_array(ignore)
    label = array.item() if array.ndim == 0 else None
    allowed_types = (Real,) if labels.dtype.kind in "biuf" else (Real, str)
    if not isinstance(label, allowed_types) or label != label:
        raise ValueError(
            f"ignore must be one label, of the labels' type and not NaN, but is {ignore!r}."
        )
    return label


def _as_class_names(
    classes: ArrayLike | None, inferred_names: list[Hashable], class_count: int
) -> list[Hashable]:
    if classes is None:
        names = inferred_names or list(range(class_count))
    else:
        names = validation.as_column(classes, "classes").tolist()
    if len(names) != class_count or len(set(names)) != class_count:
        raise ValueError(
            f"classes must name each of the {class_count} score columns once, but is "
            f"{format_names(names)}."
        )
    return names


def _find_permutation(source: list[Hashable], target: list[Hashable]) -> list[int] | None:
    """Return the indices that reorder `source` into `target`, if only their order differs.

    Names are compared as strings, and duplicates pair up in their order of occurrence.
    """
    source_names, target_names = list(map(str, source)), list(map(str, target))
    if source_names == target_names or Counter(source_names) != Counter(target_names):
        return None
    source_indices = defaultdict[str, deque[int]](deque)
    for index, name in enumerate(source_names):
        source_indices[name].append(index)
    return [source_indices[name].popleft() for name in target_names]


def _as_matrix(values: ArrayLike, name: str) -> Array:
    try:
        matrix = validation.as_array(values)
    except ValueError:
        raise ValueError(
            f"The rows of {name} differ in length. Give each a value per class. {_BATCH_ADVICE}"
        ) from None
    if matrix.dtype.kind == "U":  # one string among numbers must not convert them all
        matrix = np.asarray(values, object)
    rows = values if isinstance(values, list | tuple) else [values]
    if matrix.ndim == 2 and any(isinstance(row, np.ma.MaskedArray) for row in rows):
        return np.where(np.ma.getmaskarray(np.ma.asarray(values)), np.nan, matrix)
    return matrix


def _drop_default_names(columns: list[Hashable]) -> list[Hashable]:
    """Return no names if `columns` are pandas' default 0, 1, 2, ..."""
    return [] if columns == list(range(len(columns))) else columns


def _select_columns(matrix: Array, order: list[int] | None) -> Array:
    """Copy `matrix` only if the order changes."""
    return matrix[:, order] if order and order != sorted(order) else matrix


def _iterate_columns(matrix: Array) -> Iterator[Array]:
    """Yield each column as a contiguous array, which is valid until the next one is requested.

    Strided reads down a wide C-ordered matrix are slow, so it is transposed tile by tile.
    """
    if matrix.flags.f_contiguous:
        yield from matrix.T
        return
    row_count, column_count = matrix.shape
    tile_width = min(_MAX_TILE_WIDTH, 1 + column_count // 32)  # about 1/32 of the matrix's memory
    buffer = np.empty((tile_width, row_count), matrix.dtype)
    for first_column in range(0, column_count, tile_width):
        columns = matrix[:, first_column : first_column + tile_width].T
        for first_row in range(0, row_count, _TILE_HEIGHT):
            rows = slice(first_row, first_row + _TILE_HEIGHT)
            buffer[: len(columns), rows] = columns[:, rows]
        yield from buffer[: len(columns)]
