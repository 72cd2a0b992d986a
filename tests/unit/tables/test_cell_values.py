"""The conversion of cells to labels, scores and groups."""

import numpy as np
import pytest

from tests.support.score_files import read_column, read_table


def test_group_and_column_names_are_unicode_normalized():
    assert set(read_column("group", ["Café 1", "Cafe\u0301 1", "Café\xa01"])) == {"Café 1"}
    assert len(read_table("label,pre\u0301cis\n1,0.5\n", score="précis")) == 1


@pytest.mark.parametrize("name", ["label", "score", "group"])
@pytest.mark.parametrize(
    "error",
    [
        "#REF!",
        "#NAME?",
        "#DIV/0!",
        "#N/A",
        "#WERT!",
        "#NV",
        "#¡VALOR!",
        "#Н/Д",
        "#I/T",
        "#HIÁNYZIK",
        "#####",
        "Err:502",
    ],
)
def test_spreadsheet_error_is_rejected(name, error):
    with pytest.raises(ValueError, match=f"Line 3, column '{name}'"):
        read_column(name, ["1", error, error, "0"])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["-1", "+1"], [-1, 1]),
        (["1", "2"], [1, 2]),
        (["spam", "ham ", " spam"], ["spam", "ham", "spam"]),
        (["None", "Mild", "+", "-"], ["None", "Mild", "+", "-"]),
        (["0", "1", "2", "3+"], ["0", "1", "2", "3+"]),
        (["0", "1", "unsure", "unsure"], ["0", "1", "unsure", "unsure"]),
        (["3.2", "3.20", "4"], ["3.2", "3.20", "4"]),
        (["7", "007"], ["7", "007"]),
        (["1_0", "10"], ["1_0", "10"]),
        (["#FF0000", "#AI", "#1"], ["#FF0000", "#AI", "#1"]),
    ],
)
def test_labels_are_numbers_only_if_no_classes_merge(cells, expected):
    assert read_column("label", cells) == expected


def test_groups_remain_text():
    names = ["NA", "None", "nan", "007", "7", "7.0", "<b>", "$x$", "_a", "a", "A", "Tromsø"]
    assert read_column("group", [*names, " a "]) == [*names, "a"]


@pytest.mark.parametrize("decimal_mark", ".,")
def test_adjacent_floats_are_read_exactly(decimal_mark):
    scores = np.random.default_rng(0).random(300) * np.logspace(-300, 300, 300)
    scores = [*scores.tolist(), *np.nextafter(scores, 0).tolist(), np.inf, -np.inf]
    assert (
        read_column("score", [repr(score).replace(".", decimal_mark) for score in scores]) == scores
    )


@pytest.mark.parametrize("scores", [[2**53 + 1, 2**53, -1], [2**64 - 1, 2**64 - 2, 0]])
def test_large_integers_are_read_exactly(scores):
    assert read_column("score", map(str, scores)) == scores


def test_three_decimals_are_read_where_they_cannot_be_thousands():
    assert read_column("score", ["1,234", "0,567"]) == [1.234, 0.567]
    assert read_column("score", ["1.234", "987"], separator=",") == [1.234, 987]
    assert read_column("score", ["3.125", "4", "-1.875"], separator="\t") == [3.125, 4, -1.875]
    assert read_column("score", ["3,125", "4", "-1,875"]) == [3.125, 4, -1.875]


@pytest.mark.parametrize(
    ("name", "cells", "message"),
    [
        ("label", ["1", ""], "an empty cell is a missing value"),
        ("label", ["spam", "NA"], "'NA' is a missing value"),
        ("label", ["1", "None", "0"], "'None' is a missing value"),
        ("label", ["spam", "Spam"], "'Spam' differs .* only in case"),
        ("label", ["spam", "spam."], "'spam.' differs .* a full stop"),
        ("group", ["a", " "], "an empty cell is a missing value"),
        ("score", ["0.5", ""], "an empty cell is not a score"),
        ("score", ["0.5", "NaN"], "'NaN' is not a score"),
        ("score", ["50%", "70", "20%"], "'70' .* with and without %"),
        ("score", ["0.5", "high"], "'high' is not a score"),
        ("score", ["0.5", "1.234,5"], "'1.234,5' is not a score"),
        ("score", ["987", "1,234"], "'1,234' may be thousands"),
        ("score", ["987", "1.234"], "'1.234' may be thousands"),
        ("score", ["0.5", "1,234", "0.7"], "'1,234' .* mixes commas and points"),
        ("score", ["1e-400", "1e-500"], "'1e-500' would tie"),
        ("score", [str(2**70), str(2**70 + 1)], ".* would tie"),
        ("score", [str(2**53), str(2**53 + 1), "0.5"], ".* would tie"),
    ],
)
def test_invalid_cell_error_names_line_column_and_value(name, cells, message):
    with pytest.raises(ValueError, match=f"Line 3, column '{name}': {message}"):
        read_column(name, cells)
