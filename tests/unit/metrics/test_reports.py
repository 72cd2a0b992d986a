import io
from contextlib import redirect_stdout
from math import nan

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import apteach

LABELS, SCORES = [1, 0, 1, 0], [0.9, 0.7, 0.4, 0.2]


GROUPS = ["day", "day", "night", "night"]


@pytest.mark.parametrize(
    ("encoding", "expected"), [("cp1252", "ø -\\u03a9"), ("cp437", "\\xf8 -Ω"), ("utf-8", "ø −Ω")]
)
def test_reports_print_in_any_encoding(encoding, expected):
    groups = ["ø −Ω", "ø −Ω", "b", "b"]
    reports = [
        apteach.by_group(LABELS, SCORES, groups),
        apteach.compare_models(LABELS, SCORES, SCORES[::-1], groups, names=("東", "西")),
        apteach.mean_average_precision(groups, np.eye(4, 2), classes=groups[1:3], average=None),
    ]
    for report in reports:
        with redirect_stdout(io.TextIOWrapper(io.BytesIO(), encoding)) as stdout:
            print(report)
        stdout.seek(0)
        assert expected in stdout.read()


@pytest.mark.parametrize("exact", [False, True])
def test_by_group_frame_has_the_numbers_of_the_table(exact):
    report = apteach.by_group([*LABELS, 0], [*SCORES, 0], [*GROUPS, "twilight"], exact=exact)
    expected = pd.DataFrame(
        {
            "n": [2, 2, 1, 5],
            "r": [1, 1, 0, 2],
            "ap": [1, 1, nan, 5 / 6],
            "chance": [3 / 4, 3 / 4, nan, apteach.expected_ap(5, 2)],
            "in_pool": [1, 2 / 3, nan, 5 / 6],
            "cost": [0, 1 / 3, nan, nan],
            "gap": [nan, nan, nan, 1 / 6],
        },
        index=pd.Index(["day", "night", "twilight", "pooled"], name="group"),
    )
    pd.testing.assert_frame_equal(report.to_frame(), expected)


def test_by_group_table_shows_costs_and_gap_under_their_own_headings():
    report = apteach.by_group(LABELS, SCORES, GROUPS)
    rows = BeautifulSoup(report._repr_html_(), "html.parser").find_all("tr")
    assert [[cell.text for cell in row.contents[-2:]] for row in rows] == [
        ["cost of pooling", "pooling gap"],
        ["0.0000", ""],
        ["0.3333", ""],
        ["", "0.1667"],
    ]
    header, _, night, pooled, _ = repr(report).splitlines()
    assert night.index("0.3333") == header.index("cost of pooling")
    assert pooled.index("0.1667") == header.index("pooling gap")


@pytest.mark.parametrize("exact", [False, True])
def test_comparison_frame_has_both_aps_and_their_difference(exact):
    comparison = apteach.compare_models(
        LABELS, SCORES, [4, 1, 2, 3], GROUPS, names=("old", "new"), exact=exact
    )
    expected = pd.DataFrame(
        {"AP of old": [1, 1, 5 / 6], "AP of new": [1, 1 / 2, 5 / 6], "difference": [0, 1 / 2, 0]},
        index=pd.Index(["day", "night", "pooled"], name="group"),
    )
    pd.testing.assert_frame_equal(comparison.to_frame(), expected)


@pytest.mark.parametrize("exact", [False, True])
def test_class_aps_frame_has_a_row_per_class(exact):
    table = [[2, 1, 0], [3, 2, 0]]
    aps = apteach.mean_average_precision([0, 1], table, average=None, exact=exact)
    expected = pd.DataFrame(
        {"n": [2, 2, 2], "r": [1, 1, 0], "ap": [1 / 2, 1, nan]},
        index=pd.Index([0, 1, 2], name="class"),
    )
    pd.testing.assert_frame_equal(aps.to_frame(), expected)


@pytest.mark.parametrize("groups", [None, GROUPS, ["a", "a", "a", "no relevant item"]])
def test_resampling_frames_have_a_float_column_per_field(groups):
    intervals = apteach.bootstrap(LABELS, SCORES, groups, n_resamples=20)
    difference = apteach.bootstrap_difference(LABELS, SCORES, SCORES[::-1], groups, n_resamples=20)
    for result, pooled, fields in [
        (intervals, intervals.pooled, ["estimate", "low", "high"]),
        (difference, difference, ["estimate", "low", "high", "p_value"]),
    ]:
        frame, rows = result.to_frame(), {**result.groups, "pooled": pooled}
        assert list(frame.index) == list(rows)
        assert list(frame.dtypes.items()) == [(field, float) for field in fields]
        expected = [[getattr(row, field) for field in fields] for row in rows.values()]
        np.testing.assert_equal(frame.to_numpy(), expected)


def test_frame_index_keeps_the_types_and_duplicates_of_names():
    names = [1, ("a", 1), "1", "pooled"]
    frame = apteach.by_group([1] * 4, SCORES, names).to_frame()
    assert list(frame.index) == [*names, "pooled"]
    assert list(frame.n) == [1, 1, 1, 1, 4]


def test_frame_index_keeps_tuples_as_names():
    table = pd.DataFrame(np.eye(2), columns=pd.MultiIndex.from_product([["score"], ["a", "b"]]))
    frame = apteach.mean_average_precision(np.eye(2), table, average=None).to_frame()
    assert frame.index.nlevels == 1 and list(frame.index) == [("score", "a"), ("score", "b")]
