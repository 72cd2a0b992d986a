import re
from decimal import Decimal
from itertools import compress

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics as sklearn

import apteach
from apteach import average_precision
from apteach.metrics.curves import Confusion
from tests.support.axes import create_axes

LABELS, SCORES = [1, 0, 1, 0], [0.9, 0.7, 0.4, 0.2]


@pytest.mark.parametrize(
    "convert",
    [
        tuple,
        np.array,
        lambda values: np.array(values)[:, None],
        lambda values: np.array(values, dtype=object),
        lambda values: pd.Series(values, index=[7, 5, 3, 1]),
        lambda values: pd.Series(values).convert_dtypes(),
        lambda values: pd.Series(values, dtype="category"),
    ],
)
@pytest.mark.parametrize("labels", [LABELS, [True, False] * 2, [1, -1] * 2, [1.0, 0.0] * 2])
def test_ap_accepts_all_containers_and_label_encodings(convert, labels):
    assert average_precision(convert(labels), convert(SCORES)) == approx(5 / 6)


@pytest.mark.parametrize(
    ("labels", "scores", "options", "pattern"),
    [
        ([1, 0], [1, np.nan], {}, "scores has a missing value .* index 1"),
        ([1, 0], [None, 1], {}, "scores has a missing value .* index 0"),
        ([1, 0], np.ma.array([1, 2], mask=[0, 1]), {}, "scores has a missing"),
        ([1, np.nan], [1, 2], {}, "labels has a missing"),
        (pd.Series([True, None], dtype="boolean"), [1, 2], {}, "labels has a missing"),
        (["a", np.nan], [1, 2], {"pos_label": "a"}, "labels has a missing"),
        ([1, 0], [1], {}, "differ in length: 2 and 1"),
        ([], [], {}, "empty"),
        ([], [], {"n_relevant": 0}, "empty"),
        ([], [1], {"n_relevant": 2}, "differ in length"),
        ([1, 0], ["0.9", "0.1"], {}, "is text"),
        ([1, 0], np.array(["0.9", "0.1"]), {}, "is text"),
        ([1, 0], [1j, 2], {}, "not a real number"),
        ([1, 0], [[0.1, 0.9], [0.8, 0.2]], {}, "one value per item"),
        ("101", None, {}, "one value per item"),
        ([1, 2, 1, 2], SCORES, {}, "pos_label"),
        ([1, 0, -1, 0], SCORES, {}, "drop those items"),
        (["1", "0"], [1, 2], {}, "pos_label"),
        (SCORES, LABELS, {}, "swapped"),
        ([40, 30, 20, 10], LABELS, {}, "swapped"),
        ([1, 0.5, 0, 0], SCORES, {}, "soft labels.* >= 0.5"),
        ([2, 0, 1, 2], SCORES, {}, "grades.* >= 1"),
        ([1, 5, 3, 1], SCORES, {}, "grades.* >= 3"),
        ([-2, -1, 0, 1], SCORES, {}, "grades.* >= 1"),
        ([0, 255, 0, 255], SCORES, {}, "== 255.*pos_label"),
        (np.eye(4), np.eye(4), {}, r"labels .* \(4, 4\).* mean_average_precision"),
        (LABELS, np.ones((4, 2)), {}, r"predict_proba.*\[:, 1\]"),
        (LABELS, pd.DataFrame(np.ones((4, 3))), {}, "column per class.* mean_average_precision"),
        (LABELS, [SCORES], {}, r"np.ravel\(scores\)"),
        ([0, 0, 0], [3, 2, 1], {}, "no relevant item"),
        (["spam", "ham"], [1, 2], {"pos_label": "Spam"}, "no label equals 'Spam'"),
        (["spam", "ham"], [1, 2], {"pos_label": ["spam", "ham"]}, "one class"),
        (LABELS, SCORES, {"n_relevant": 1}, "below the 2 relevant"),
        (LABELS, SCORES, {"n_relevant": 2.5}, "must be an integer"),
        (LABELS, SCORES, {"ties": "mean"}, "Unknown ties"),
        (LABELS, SCORES, {"interpolation": "voc"}, "Unknown interpolation"),
    ],
)
def test_invalid_input_error_names_the_cause(labels, scores, options, pattern):
    with pytest.raises(ValueError, match=pattern):
        average_precision(labels, scores, **options)


@pytest.mark.parametrize("code", [-100, -2, 255, "?"])
@pytest.mark.parametrize(
    "compute",
    [
        average_precision,
        apteach.precision_recall_curve,
        lambda labels: apteach.precision_at_k(labels, 2),
        lambda labels: apteach.by_group(labels, SCORES, list("aabb")),
    ],
)
def test_suggested_filter_drops_ignored_labels(compute, code):
    labels = [1, code, 0, 1]
    with pytest.raises(ValueError, match="ignore") as error:
        compute(labels)
    assert "pos_label" not in str(error.value)
    condition = re.search("where (.*), in every input", str(error.value))[1]
    assert list(compress(labels, eval(condition))) == [1, 0, 1]


@pytest.mark.parametrize("dtype", ["uint8", "int8", "uint64", "float16"])
def test_small_dtypes_do_not_overflow(dtype):
    rng = np.random.default_rng(0)
    labels, scores = rng.integers(2, size=3000), rng.integers(128, size=3000)
    small_inputs = labels.astype(dtype), scores.astype(dtype)
    for ties in ("threshold", "input", "best", "worst"):
        options = {"ties": ties, "interpolation": "101-point"}
        assert average_precision(*small_inputs, **options) == average_precision(
            labels, scores, **options
        )
    curves = (
        apteach.precision_recall_curve(*small_inputs),
        sklearn.precision_recall_curve(labels, scores),
    )
    np.testing.assert_equal(*map(tuple, curves))
    for threshold in (-1e6, -1, 0, 1e-10, 64, 300, 1e6):
        matrix = sklearn.confusion_matrix(labels, scores >= threshold, labels=[1, 0])
        assert apteach.confusion_counts(*small_inputs, threshold) == tuple(matrix.T.ravel())
    confusion = Confusion(*np.array([120, 120, 40, 120], dtype))
    assert (confusion.precision, confusion.recall, confusion.accuracy) == (0.5, 0.75, 0.6)


def test_float16_scores_agree_with_float64():
    rng = np.random.default_rng(2)
    labels = rng.random(100_000) < 0.3
    half_scores = (
        rng.normal(labels / 2).round().astype(np.float16)
    )  # AVX-512 has sorted these wrongly
    expected = approx(sklearn.average_precision_score(labels, half_scores.astype(float)), abs=1e-12)
    assert average_precision(labels, half_scores) == expected
    assert apteach.by_group(labels, half_scores, labels * 0).pooled == expected
    curves = (
        apteach.precision_recall_curve(labels, scores)
        for scores in (half_scores, half_scores.astype(float))
    )
    np.testing.assert_equal(*curves)
    assert apteach.confusion_counts([1], np.float16([0.1]), 0.1).tp == 1


@pytest.mark.parametrize("function", [average_precision, apteach.trapezoid_area])
@pytest.mark.parametrize(
    ("labels", "pos_label"),
    [
        *((["spam", "ham"], typo) for typo in ("Spam", "spam ", "spma", "spams", "sam", 1)),
        (["TP", "FP"], "tp"),
        (["cat", "dog"], "cta"),
        (["1.0", "0.0"], "1"),
        ([b"spam", b"ham"], b"Spam"),
        (["true positive"] * 2, "true_positive"),
        (["A\u030as", "Oslo"], "Ås"),
        ([1, 0], "1"),
        (["1", "0"], 1),
        ([True, False], "True"),
        ([b"spam", b"ham"], "spam"),
    ],
)
def test_mistyped_pos_label_is_rejected(function, labels, pos_label):
    with pytest.raises(ValueError, match="pos_label looks mistyped"):
        function(labels, [2, 1], pos_label=pos_label, n_relevant=3)


@pytest.mark.parametrize(
    ("other_label", "pos_label"),
    [("FP", "TP"), ("ham", "spam"), ("irrelevant", "relevant"), ("female", "male"), (0, 1)]
    + [("class 1", "class 2"), ("cat", "car"), ("-", "+"), (False, True), ("no car", "car")]
    + [("-1", "1"), ("HER2-", "HER2+"), ("class_b", "class_a"), ("house", "horse")],
)
def test_absent_pos_label_with_n_relevant_gives_ap_0(other_label, pos_label):
    assert average_precision([other_label] * 2, [2, 1], pos_label=pos_label, n_relevant=3) == 0


def test_map_treats_masked_scores_as_missing():
    table = np.ma.array([[0.8, 0.2], [0.6, 0.4], [0.5, 0.5]])
    assert apteach.mean_average_precision([0, 1, 0], table) == approx(2 / 3)
    table[1, 1] = np.ma.masked
    for masked in (table, list(table)):
        with pytest.raises(ValueError, match="missing value .* index 1"):
            apteach.mean_average_precision([0, 1, 0], masked)


@pytest.mark.parametrize(
    "convert",
    [
        pd.Categorical,
        pd.Series,
        pd.CategoricalIndex,
        lambda column: pd.DataFrame({"group": column}),
    ],
)
def test_ordered_categorical_groups_keep_the_category_order(convert):
    levels = pd.CategoricalDtype(["low", "unused", "mid", "high"], ordered=True)
    names = ["mid", "high", "low", "high", "mid", "high"]
    labels, scores = [1, 0, 1, 0, 0, 1], [1, 6, 3, 5, 4, 2]
    groups = convert(pd.Categorical(names, dtype=levels))
    report = apteach.by_group(labels, scores, groups)
    assert list(report.groups.items()) == [("low", 1), ("mid", 1 / 2), ("high", 1 / 3)]
    expected = ["low", "mid", "high"]
    comparison = apteach.compare_models(labels, scores, scores, groups)
    assert [row[0] for row in comparison.get_rows()[1:4]] == expected
    assert list(apteach.bootstrap(labels, scores, groups, n_resamples=20).groups) == expected
    ax = apteach.plots.score_strips(labels, scores, groups, ax=create_axes())
    assert [text.get_text() for text in ax.texts] == expected
    with pytest.raises(ValueError, match="groups has a missing value .* index 5"):
        apteach.by_group(labels, scores, convert(pd.Categorical([*names[:5], None], dtype=levels)))


def test_unordered_categorical_groups_are_in_natural_order():
    groups = pd.Categorical(["fold 10", "fold 2"])
    assert list(apteach.by_group([1, 1], [2, 1], groups).groups) == ["fold 2", "fold 10"]


@pytest.mark.parametrize(
    "value",
    [None, np.nan, np.float32("nan"), Decimal("NaN"), pd.NA, pd.NaT, np.datetime64("NaT", "s")],
)
def test_missing_object_is_rejected_with_its_index(value):
    with pytest.raises(ValueError, match="groups has a missing value .* index 2"):
        apteach.by_group(LABELS, SCORES, ["a", 1.5, value, "b"])


@pytest.mark.parametrize("convert", [list, np.array, pd.Series, pd.Index, pd.DataFrame])
@pytest.mark.parametrize("names", [("a", "b"), (-3, 7), (0.5, 2.0), (False, True)])
def test_groups_are_encoded_alike_in_every_container(convert, names):
    first, second = names
    report = apteach.by_group([1, 0, 0, 1], SCORES, convert([second, first, second, first]))
    assert list(report.groups.items()) == [(first, 1 / 2), (second, 1)]


@pytest.mark.parametrize("seed", [-1, 0.5, "a"])
def test_invalid_seed_is_named(seed):
    with pytest.raises(ValueError, match=f"seed must be .* but is {seed!r}"):
        apteach.bootstrap([1, 0], [2, 1], seed=seed)
