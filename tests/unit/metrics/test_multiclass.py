"""mAP, against scikit-learn and exact fractions."""

import math
import tracemalloc
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.sparse import csr_array
from sklearn.metrics import average_precision_score

from apteach import average_precision
from apteach import mean_average_precision as mean_ap
from tests.support.reference import compute_reference_ap

LABELS = [[1, 0, 1], [0, 1, 0], [1, 1, 0], [0, 0, 1]]
TABLE = [[0.6, 0.2, 0.7], [0.7, 0.8, 0.1], [0.5, 0.1, 0.3], [0.1, 0.3, 0.2]]
NAMES = ["fox", "cat", "dog"]


def make_sample(item_count, class_count, seed=0):
    rng = np.random.default_rng(seed)
    labels = (rng.random((item_count, class_count)) < rng.random(class_count)).astype(int)
    labels[rng.integers(item_count, size=class_count), range(class_count)] = 1
    return labels, rng.normal(labels).round(seed % 3)


class Tensor:
    """Like a PyTorch tensor, it cannot become an array with a gradient or in bfloat16."""

    def __init__(self, values, dtype="torch.bfloat16", *, requires_grad=True):
        self.values, self.dtype, self.requires_grad = values, dtype, requires_grad

    def detach(self):
        return Tensor(self.values, self.dtype, requires_grad=False)

    def float(self):
        return Tensor(self.values, "torch.float32", requires_grad=self.requires_grad)

    def __array__(self, dtype=None, copy=None):
        assert not self.requires_grad and "bfloat" not in self.dtype
        return np.asarray(self.values)


def test_map_of_a_small_matrix_is_exact():
    class_aps = mean_ap(LABELS, TABLE, average=None, exact=True)
    assert class_aps == {0: Fraction(7, 12), 1: Fraction(3, 4), 2: Fraction(5, 6)}
    assert class_aps.mean == mean_ap(LABELS, TABLE, exact=True) == Fraction(13, 18)
    assert mean_ap(LABELS, TABLE, average="micro", exact=True) == Fraction(769, 1080)


@pytest.mark.parametrize("shape", [(5, 2), (20, 3), (40, 9), (3, 70), (1100, 37)])
def test_map_agrees_with_scikit_learn_in_every_container(shape):
    converters = np.asarray, np.asfortranarray, np.ndarray.tolist, pd.DataFrame, csr_array, Tensor
    for seed, convert in enumerate(converters):
        labels, table = make_sample(*shape, seed)
        for average in ("macro", "micro", None):
            expected = average_precision_score(labels, table, average=average)
            for encoded_labels in (labels, labels == 1, 2.0 * labels - 1):
                actual = mean_ap(convert(encoded_labels), convert(table), average=average)
                assert (actual if average else list(actual.values())) == approx(expected)
    mixed_order_ap = mean_ap(np.asfortranarray(labels), table, average="micro")
    assert mixed_order_ap == approx(average_precision_score(labels, table, average="micro"))


@pytest.mark.parametrize("average", ["macro", "micro"])
def test_map_accepts_one_class_per_item(average):
    rng = np.random.default_rng(2)
    classes, table = rng.integers(3, size=60), rng.random((60, 3)).round(1)
    expected = approx(average_precision_score(np.eye(3)[classes], table, average=average))
    class_names = np.array(NAMES)[classes]
    assert mean_ap(classes, table, average=average) == expected
    assert mean_ap(Tensor(classes[:, None], "torch.int64"), table, average=average) == expected
    assert mean_ap(class_names, table, classes=NAMES, average=average) == expected
    assert (
        mean_ap(class_names.tolist(), pd.DataFrame(table, None, NAMES), average=average) == expected
    )
    unlabeled = [*classes, -100], [*table, [9, 9, 9]]
    assert mean_ap(*unlabeled, ignore=-100, average=average) == expected


@pytest.mark.parametrize("interpolation", [None, "all-point", "11-point", "101-point"])
def test_ignore_excludes_difficult_items(interpolation):
    labels, table = make_sample(30, 4, seed=1)
    voc_labels = np.where(np.random.default_rng(0).random(labels.shape) < 0.2, 0, 2 * labels - 1)

    def compute_expected(labels, scores):
        is_included = labels != 0
        return compute_reference_ap(
            (labels[is_included] == 1).tolist(), scores[is_included].tolist(), None, interpolation
        )

    options = {"ignore": 0, "interpolation": interpolation, "exact": True}
    assert (
        mean_ap(voc_labels, table, **options)
        == sum(map(compute_expected, voc_labels.T, table.T, strict=True)) / 4
    )
    assert mean_ap(
        voc_labels, np.where(voc_labels, table, np.nan), average="micro", **options
    ) == compute_expected(voc_labels, table)


def test_ignore_accepts_a_string():
    assert mean_ap([[1, 0], [0, "?"], [0, 1]], [[1, 1], [2, 9], [0, 2]], ignore="?") == 3 / 4


def test_class_with_no_relevant_item_is_excluded_from_the_mean():
    labels, table = np.c_[LABELS, [0] * 4], np.c_[TABLE, [0.9] * 4]
    class_aps = mean_ap(labels, table, classes=[*NAMES, "<b>"], average=None)
    assert math.isnan(class_aps["<b>"]) and mean_ap(labels, table) == approx(13 / 18)
    assert "<b>    4  0  undefined" in repr(class_aps) and "<b>" not in class_aps._repr_html_()
    assert class_aps.sentence == "mAP is 0.7222, the mean over 3 classes with a relevant item."
    assert mean_ap(labels, table, average="micro") == average_precision(
        labels.ravel(), table.ravel()
    )
    assert mean_ap([0, 1], [[2, 1, 0], [1, 2, 0]]) == 1


@pytest.mark.parametrize("average", ["macro", "micro"])
@pytest.mark.parametrize(
    ("labels", "table", "options", "pattern"),
    [
        ([[1, 1], [0, 0], [-1, -1]], np.eye(3, 2), {}, "ignore=0"),
        ([[1, 1], [0, -1]], np.eye(2), {}, "ignore=0"),
        ([-1, 0, 1], np.eye(3), {}, "-1, but .* ignore="),
        (LABELS, TABLE, {"ignore": 0}, "no irrelevant item"),
        (LABELS, TABLE, {"ignore": [0]}, "one label"),
        ([0, 0], np.eye(2), {"ignore": 0}, "at most one class"),
        ([1, 0], [[0.1], [0.9]], {"ignore": 0, "classes": [1]}, "at most one class"),
        ([0, 1, 2], np.eye(3), {"ignore": "0"}, "labels' type"),
        (LABELS, TABLE, {"ignore": np.nan}, "not NaN"),
        ([{0}, {0, 1}], np.eye(2), {}, "0/1 matrix"),
        (np.eye(2), [np.eye(2)] * 2, {}, "Join any batches"),
        (TABLE, LABELS, {}, "labels contains 0.6.* swapped"),
        ([[1, 0], [0, 2]], np.eye(2), {}, "class 1, labels contains 0, 2.* grades.* >= 1"),
        ([[1, 0], [0, 255]], np.eye(2), {}, "pass ignore=255"),
        ([[1, 0], [None, 1]], np.eye(2), {}, "class 0, labels has a missing value .* index 1"),
        (np.eye(2), [[1, np.nan], [0, 1]], {}, "class 1, scores has a missing value .* index 0"),
        (np.eye(2), [["1", "0"], ["0", "1"]], {}, "is text"),
        ([1, 2, 3, 1], TABLE, {}, "contains 3, but .* classes="),
        (["cat", "cow", "dog", "fox"], TABLE, {"classes": NAMES}, "contains 'cow'"),
        (LABELS, TABLE, {"classes": NAMES[:2]}, "each of the 3"),
        (np.transpose(LABELS), TABLE, {}, r"shape \(3, 4\), and table \(4, 3\)"),
        ([[0, 2], [1], [0, 1], [2]], TABLE, {}, "rows of labels differ"),
        ([1, 0], [0.5, 0.4], {}, "a column per class"),
        (np.zeros((4, 3)), TABLE, {}, "No class has a relevant item"),
    ],
)
def test_invalid_input_error_names_the_cause(labels, table, options, pattern, average):
    with pytest.raises(ValueError, match=pattern):
        mean_ap(labels, table, average=average, **options)


def test_ap_error_suggests_dropping_difficult_items():
    with pytest.raises(ValueError, match="difficult ones, drop those items.*ignore=-1 or ignore=0"):
        average_precision([1, 0, -1], [3, 2, 1])


@pytest.mark.parametrize("shape", [(5000, 8), (5000, 33), (2000, 100)])
@pytest.mark.parametrize("average", ["macro", "micro"])
def test_map_uses_less_memory_than_scikit_learn(shape, average):
    labels, table = make_sample(*shape, seed=2)
    inputs, peak_bytes = (labels.astype(np.int8), table), []  # int8 minimizes scikit-learn's peak
    for function in (mean_ap, average_precision_score):
        function(*inputs, average=average)
        tracemalloc.start()
        function(*inputs, average=average)
        peak_bytes.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peak_bytes[0] < peak_bytes[1]
