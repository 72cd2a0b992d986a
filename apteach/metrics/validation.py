"""Convert arguments to NumPy arrays and Python values, or raise a ValueError with the cause."""

import re
from collections.abc import Collection, Hashable, Iterable
from decimal import Decimal
from math import isfinite
from numbers import Integral, Number, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from apteach.metrics._label_advice import get_label_advice, reject_mistyped_pos_label

Array = NDArray[Any]

_MAX_QUOTED_VALUES = 5
_MAX_EXACT_FLOAT_INTEGER = 2**53


def as_items(
    labels: ArrayLike,
    scores: ArrayLike | None = None,
    pos_label: object = None,
    n_relevant: int | None = None,
) -> tuple[Array, Array, int]:
    """Return (is_relevant, scores, relevant_count). The default scores descend in input order."""
    is_relevant = as_binary_labels(labels, pos_label, may_be_empty=bool(n_relevant), scores=scores)
    listed_count = int(np.count_nonzero(is_relevant))
    relevant_count = listed_count if n_relevant is None else as_integer("n_relevant", n_relevant, 0)
    if relevant_count < listed_count:
        raise ValueError(
            f"n_relevant={relevant_count} is below the {listed_count} relevant items in labels. "
            "Count every relevant item, including those that are missing from labels."
        )
    if not relevant_count:
        relevant_label = 1 if pos_label is None else pos_label
        raise ValueError(
            f"There is no relevant item, so recall and AP are undefined: no label equals "
            f"{relevant_label!r} (labels contains {format_distinct(as_array(labels).ravel())}). "
            "Check labels and pos_label."
        )
    item_count = len(is_relevant)
    scores = np.arange(item_count, 0, -1) if scores is None else as_scores(scores, item_count)
    return is_relevant, scores, relevant_count


def as_array(values: object) -> Array:
    """Like np.asarray, but also for PyTorch tensors and SciPy sparse matrices."""
    if hasattr(values, "detach"):  # NumPy accepts neither a gradient nor bfloat16
        tensor = values.detach()
        values = tensor.float() if "bfloat16" in str(tensor.dtype) else tensor
    return np.asarray(values.toarray() if hasattr(values, "toarray") else values)


def as_box(box: object) -> tuple[float, ...]:
    """Return (left, top, right, bottom) as Python numbers, so that an area cannot overflow."""
    coordinates = as_array(box)
    if coordinates.shape != (4,) or coordinates.dtype.kind not in "iuf":
        raise ValueError(f"box={box!r} is not four numbers. Expected (left, top, right, bottom).")
    left, top, right, bottom = coordinates.tolist()
    box = left, top, right, bottom
    if not all(map(isfinite, box)):
        raise ValueError(f"box={box} has a NaN or infinite coordinate. Drop that box.")
    if right < left or bottom < top:
        raise ValueError(
            f"box={box} has {'right < left' if right < left else 'bottom < top'}. Expected "
            "(left, top, right, bottom). If the boxes are (x, y, width, height), as in COCO files, "
            "convert all of them to (x, y, x + width, y + height)."
        )
    return box


def as_python_number(value: float) -> float:
    """Unwrap a NumPy scalar or a tensor, whose arithmetic overflows in a small dtype."""
    return value.item() if hasattr(value, "item") else value


def as_boxes(boxes: Iterable[object]) -> list[tuple[float, ...]]:
    return list(map(as_box, as_array(boxes) if hasattr(boxes, "shape") else boxes))


def as_column(values: object, name: str) -> Array:
    """Return a 1-D array with no missing value. `name` is the parameter to name in an error."""
    column = as_array(values)
    if column.dtype.kind == "U" and not isinstance(values, np.ndarray):
        column = np.asarray(
            values, dtype=object
        )  # otherwise a NaN among strings would become "nan"
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim != 1:
        actual = f"shape {column.shape}" if column.ndim else f"a {type(values).__name__}"
        raise ValueError(
            f"{name} must be 1-D, with one value per item, but got {actual}."
            + _get_shape_advice(name, column.shape)
        )
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        is_missing = np.ma.getmaskarray(values)
    elif column.dtype.kind == "f":
        is_missing = np.isnan(column)
    elif column.dtype.kind == "O":
        is_missing = _find_missing_objects(column)
    else:
        return column
    if np.count_nonzero(is_missing):
        raise _make_missing_value_error(name, int(is_missing.argmax()))
    return column


def _find_missing_objects(column: Array) -> Array:
    """Mark None, NaN, NaT and pandas' NA, without importing pandas."""
    if set(map(type, column)) <= {str, bytes, int, bool}:  # much faster than testing each value
        return np.zeros(len(column), dtype=bool)
    return np.array([_is_missing(value) for value in column])


def _is_missing(value: object) -> bool:
    if isinstance(value, Number | np.generic):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def _get_shape_advice(name: str, shape: tuple[int, ...]) -> str:
    match name, shape:
        case _, (1, _):
            return f" Flatten the row with np.ravel({name})."
        case "scores", (_, 2):
            return (
                " If it has a column per class, as from predict_proba, pass the positive class's: "
                "np.asarray(scores)[:, 1] for labels 0/1."
            )
        case "scores" | "labels", (_, _):
            return (
                " If it has a column per class, use mean_average_precision, or pass one class's "
                f"column: np.asarray({name})[:, class_index]."
            )
        case "scores" | "labels", (_, _, _, *_):
            return f" If each element is an item, such as a pixel, pass np.ravel({name})."
    return ""


def _make_missing_value_error(name: str, index: int) -> ValueError:
    return ValueError(
        f"{name} has a missing value (NaN or None) at index {index}. "
        "Fill it in, or drop that item from every input."
    )


def as_binary_labels(
    labels: ArrayLike,
    pos_label: object = None,
    *,
    may_be_empty: bool = False,
    scores: ArrayLike | None = None,
) -> Array:
    """Return True for each relevant item. `scores` is used only to diagnose swapped arguments."""
    column = as_column(labels, "labels")
    if not len(column) and not may_be_empty:
        raise ValueError("labels is empty. Pass at least one item.")
    if pos_label is not None:
        if not isinstance(pos_label, Hashable):
            raise ValueError(f"pos_label must be one class, but is {pos_label!r}.")
        is_relevant = column == pos_label
        if not is_relevant.any():
            reject_mistyped_pos_label(column, pos_label)
        return is_relevant
    if column.dtype.kind == "b":
        return column
    is_relevant = column == 1
    irrelevant_count = len(column) - np.count_nonzero(is_relevant)
    if irrelevant_count not in (np.count_nonzero(column == 0), np.count_nonzero(column == -1)):
        advice = get_label_advice(column, scores=None if scores is None else as_array(scores))
        raise ValueError(f"labels contains {format_distinct(column)}. {advice}")
    return is_relevant


def as_scores(scores: ArrayLike, label_count: int, *, for_sorting: bool = True) -> Array:
    """Return the scores without loss of precision, so that rounding creates no tie."""
    column = as_column(scores, "scores")
    _require_length(column, "scores", label_count)
    if isinstance(scores, list | tuple) and column.dtype.kind == "f":
        max_magnitude = np.abs(column[np.isfinite(column)]).max(initial=0)
        may_be_rounded = max_magnitude >= _MAX_EXACT_FLOAT_INTEGER
        if may_be_rounded and any(isinstance(score, int) for score in scores):
            column = np.array(scores, dtype=object)
    if column.dtype.kind not in "biuf":
        for index, value in enumerate(column.tolist()):
            if column.dtype.kind != "O" or not isinstance(value, Real | Decimal):
                description = "text" if isinstance(value, str | bytes) else "not a real number"
                raise ValueError(
                    f"scores must be numbers, but {value!r} at index {index} is {description}. "
                    "Convert the scores first, for example with float()."
                )
    # On processors with AVX-512, NumPy sorts float16 incorrectly.
    return column.astype(np.float32) if for_sorting and column.dtype == np.float16 else column


def as_group_codes(groups: object, label_count: int) -> tuple[list[Hashable], Array]:
    """Return the group names, and each item's index in that list.

    The names are in category order for an ordered categorical, and otherwise in natural order.
    """
    if hasattr(groups, "iloc") and np.shape(groups.iloc[:0])[1:] == (1,):  # a one-column DataFrame
        groups = groups.iloc[:, 0]
    if hasattr(groups, "factorize"):  # a pandas object
        codes, distinct = groups.factorize()
    else:
        codes, distinct = _factorize_groups(groups)
    _require_length(codes, "groups", label_count)
    if codes.min() < 0:
        raise _make_missing_value_error("groups", codes.argmin())
    names = distinct.tolist()
    is_ordered = getattr(distinct, "ordered", False)
    sort_keys = distinct.codes if is_ordered else list(map(_get_natural_sort_key, names))
    order = sorted(range(len(names)), key=sort_keys.__getitem__)
    # NumPy sorts the smallest integer types in linear time.
    sorted_codes = np.argsort(order).astype(np.min_scalar_type(len(names)))
    return [names[index] for index in order], sorted_codes[codes]


def _factorize_groups(groups: object) -> tuple[Array, Array]:
    """Return (codes, distinct values) as pandas.factorize does, with -1 for a missing value."""
    if isinstance(groups, list | tuple):  # keeps each name's type, and a tuple as one name
        groups = np.fromiter(groups, dtype=object, count=len(groups))
    column = as_column(groups, "groups")
    if column.dtype.kind in "biufmM":
        distinct = np.unique(column)
        return np.where(column == column, distinct.searchsorted(column), -1), distinct
    values = column.tolist()
    code_by_name = {name: code for code, name in enumerate(dict.fromkeys(values))}
    codes = np.fromiter(map(code_by_name.__getitem__, values), dtype=np.intp, count=len(values))
    return codes, np.fromiter(code_by_name, dtype=object)


def _get_natural_sort_key(name: object) -> tuple[int, Real | str]:
    """Sort numbers by value, then anything else by its text, with "fold 2" before "fold 10"."""
    if isinstance(name, Real):
        return 0, name
    return 1, re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(name).casefold())


def as_model_names(names: Iterable[object]) -> tuple[str, str]:
    if isinstance(names, Iterable) and not isinstance(names, str):
        match list(map(str, names)):
            case [first, second] if first != second:
                return first, second
    raise ValueError(f"names must be two different names, but is {names!r}.")


def as_integer(name: str, value: object, minimum: int, maximum: int | None = None) -> int:
    if isinstance(value, Integral):
        integer = int(value)
        if integer >= minimum and (maximum is None or integer <= maximum):
            return integer
    bounds = f"of at least {minimum}" if maximum is None else f"from {minimum:,} to {maximum:,}"
    raise ValueError(f"{name} must be an integer {bounds}, but is {value!r}.")


def make_rng(seed: int | np.random.Generator) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except TypeError, ValueError:
        raise ValueError(f"seed must be an integer of at least 0, but is {seed!r}.") from None


def require_option(name: str, value: object, options: Collection[object]) -> None:
    if value not in tuple(options):
        raise ValueError(f"Unknown {name} {value!r}. Use one of {', '.join(map(repr, options))}.")


def _require_length(column: Array, name: str, label_count: int) -> None:
    if len(column) != label_count:
        raise ValueError(
            f"labels and {name} differ in length: {label_count} and {len(column)}. "
            "Pass one of each per item."
        )


def format_distinct(column: Array) -> str:
    """Format the first few distinct values of `column` for an error message."""
    distinct = list(dict.fromkeys(column.tolist()))
    text = ", ".join(map(repr, distinct[:_MAX_QUOTED_VALUES]))
    return f"{text}, ..." if len(distinct) > _MAX_QUOTED_VALUES else text
