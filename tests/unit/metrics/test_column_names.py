"""How mAP matches a DataFrame's columns to the classes."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import average_precision_score

from apteach import mean_average_precision as mean_ap
from apteach.metrics._column_names import _contradicts_positions, _extract_keywords

LABELS = [[1, 0, 1], [0, 1, 0], [1, 1, 0], [0, 0, 1]]
TABLE = [[0.6, 0.2, 0.7], [0.7, 0.8, 0.1], [0.5, 0.1, 0.3], [0.1, 0.3, 0.2]]
NAMES = ["fox", "cat", "dog"]


CLASS_NAMES_AND_COLUMNS = [
    (NAMES, ["prob_fox", "prob_cat", "prob_dog"]),
    (NAMES, ["Fox", "CAT ", "dog"]),
    (NAMES, ["P(fox)", "P(cat)", "P(dog)"]),
    (NAMES, ["foxScore", "catScore", "dogScore"]),
    (NAMES, [("score", name) for name in NAMES]),
    (["male", "female", "other"], ["pmale", "pfemale", "pother"]),
    (["dog", "hot dog", "hot"], ["p_dog", "p_hot_dog", "p_hot"]),
    (["a", "A", "b"], ["prob_a", "prob_A", "prob_b"]),
    ([-1, 1, 11], ["model1_-1", "model1_1", "model1_11"]),
    ([3.0, 5.0, 8.0], ["3", "5", "8"]),
    (["3", "5", "8"], [3, 5, 8]),
]


@pytest.mark.parametrize(("classes", "columns"), CLASS_NAMES_AND_COLUMNS)
def test_columns_named_after_classes_match_in_any_order(classes, columns):
    class_indices = [0, 1, 2, 0]
    one_hot = np.eye(3, dtype=int)[class_indices]
    aps = average_precision_score(one_hot, TABLE, average=None)
    expected = approx(dict(zip(classes, aps, strict=True)))
    labels = [classes[index] for index in class_indices]
    label_frame = pd.DataFrame(one_hot, columns=classes).add_prefix("is_")
    for order in map(list, permutations(range(3))):
        table = pd.DataFrame(TABLE, columns=columns).iloc[:, order]
        for label_input in (labels, one_hot, label_frame.iloc[:, ::-1]):
            assert mean_ap(label_input, table, classes=classes, average=None) == expected
        for options in ({}, {"classes": ["x", "y", "z"]}):
            assert mean_ap(label_frame, table, **options) == approx(aps.mean())


def test_numbered_columns_keep_their_own_aps():
    labels, table = pd.DataFrame(LABELS), pd.DataFrame(TABLE)
    expected = approx({0: 7 / 12, 1: 3 / 4, 2: 5 / 6})
    assert mean_ap(labels[[2, 0, 1]], table, average=None) == expected
    for prefix in ("", "p"):
        shuffled = table[[2, 0, 1]].add_prefix(prefix)
        assert mean_ap(labels, shuffled, classes=[0, 1, 2], average=None) == expected


@pytest.mark.parametrize(
    ("classes", "columns"),
    [
        (NAMES, ["c", "b", "a"]),
        (NAMES, ["category_x", "category_y", "category_z"]),
        (NAMES, ["fox_score", "p_cat", "other"]),
        (NAMES, [7, 5, 3]),
        ([0, 1, 2], ["V1", "V2", "V3"]),
        ([1, 2, 3], [0, 1, 2]),
        (["stage 2", "stage 1", "stage 0"], [0, 1, 2]),
    ],
)
def test_columns_that_contradict_no_class_match_by_position(classes, columns):
    aps = mean_ap(LABELS, pd.DataFrame(TABLE, columns=columns), classes=classes, average=None)
    assert aps == approx(dict(zip(classes, [7 / 12, 3 / 4, 5 / 6], strict=True)))


@pytest.mark.parametrize(
    ("classes", "columns"),
    [
        (["cat", "dog"], ["prob_dog", "prob_other"]),
        (["cat", "dog"], ["dog_score", "p_cat"]),
        (["dog", "fox"], ["foxes", "dogs"]),
        (["positive", "negative"], ["neg_prob", "pos_prob"]),
        (["male", "female"], ["female_score", "p_male"]),
        (["stage 2", "stage 1"], ["V1", "V2"]),
    ],
)
def test_ambiguous_columns_are_named_in_the_error(classes, columns):
    table = pd.DataFrame(np.eye(2), columns=columns)
    with pytest.raises(ValueError, match=f"columns of table .*{columns[0]}.*to_numpy"):
        mean_ap(classes, table, classes=classes)
    with pytest.raises(ValueError, match="columns of labels"):
        mean_ap(pd.DataFrame(np.eye(2), columns=classes), table)


def test_contradiction_check_agrees_with_comparing_all_pairs():
    rng, outcomes = np.random.default_rng(0), set()
    vocabulary = ["red", "blue", "cat", "dog", "fox", "big"]
    for _ in range(300):
        classes, columns = (
            [" ".join(rng.choice(vocabulary, 3)) for _ in range(3)] for _ in range(2)
        )
        class_keywords = _extract_keywords(classes)
        expected = any(
            len(keywords & other_class) > len(keywords & own_class)
            for keywords, own_class in zip(_extract_keywords(columns), class_keywords, strict=True)
            for other_class in class_keywords
        )
        assert _contradicts_positions(columns, classes) == expected
        outcomes.add(expected)
    assert outcomes == {False, True}


def test_duplicate_column_names_pair_up_in_order():
    labels = pd.DataFrame(LABELS, columns=["a", "a", "b"]).iloc[:, [2, 0, 1]]
    table = pd.DataFrame(TABLE, columns=["a", "a", "b"])
    assert mean_ap(labels, table, classes=NAMES) == approx(13 / 18)


def test_boolean_classes_match_columns_named_after_0_and_1():
    table = pd.DataFrame({"p_1": [0.9, 0.1], "p_0": [0.1, 0.9]})
    assert mean_ap([True, False], table, classes=[False, True]) == 1


def test_default_column_names_against_permuted_integer_classes_are_ambiguous():
    with pytest.raises(ValueError, match=r"are \[0, 1\], but the classes are \[1, 0\]"):
        mean_ap([0, 1], pd.DataFrame(np.eye(2)), classes=[1, 0])


def test_columns_with_the_same_names_match_by_name():
    labels, table = (pd.DataFrame(values, columns=NAMES) for values in (LABELS, TABLE))
    expected = approx({"fox": 7 / 12, "cat": 3 / 4, "dog": 5 / 6})
    assert mean_ap(labels[sorted(NAMES)], table, average=None) == expected
    assert mean_ap(labels, table, classes=sorted(NAMES), average=None) == expected
    assert mean_ap(labels, TABLE, average=None) == expected
    assert mean_ap(labels, table.add_prefix("p_")) == approx(13 / 18)
    assert mean_ap(labels.convert_dtypes(), table.convert_dtypes()) == approx(13 / 18)
    numbered_frames = pd.DataFrame(LABELS), pd.DataFrame(TABLE)
    for order in ([2, 0, 1], [1, 0, 2]):
        assert mean_ap(numbered_frames[0][order].rename(columns=str), numbered_frames[1]) == approx(
            13 / 18
        )
        assert mean_ap(
            numbered_frames[0], numbered_frames[1][order], classes=list("abc")
        ) == approx(13 / 18)
    assert mean_ap(labels[sorted(NAMES)], table, classes=NAMES[::-1], average=None) == expected
    with pytest.raises(ValueError, match="Use the same names"):
        mean_ap(labels.rename(columns={"fox": "wolf"})[["cat", "wolf", "dog"]], table)
