"""Verdicts as HTML."""

import re

import numpy as np

from apteach import exercises
from tests.support.attempts import ATTEMPTS
from tests.support.reference import compute_reference_ap


def test_a_failing_ranking_is_drawn_with_its_terms():
    html = exercises.own_ap.check(
        lambda labels: compute_reference_ap(labels) if len(labels) < 3 else 1
    )._repr_html_()
    tokens = re.sub("<.*?>", " ", html.partition("apteach-case")[2].partition(">")[2]).split()
    assert " ".join(tokens).startswith(
        "1 + 1/1 2 − 3 + 2/3 right: (1/1 + 2/3) / 2 = 5/6 = 0.8333 yours: 1 "
    )


def test_failing_boxes_are_drawn_to_scale():
    html = exercises.own_iou.check(ATTEMPTS["own_iou"].wrong)._repr_html_()
    rectangles = re.findall(r'x="(\d+)" y="(\d+)" width="(\d+)" height="(\d+)"', html)
    a, b = np.array(rectangles, dtype=int)
    assert "a = (1, 1, 5, 4), b = (3, 2, 8, 6)" in html and "intersection 4 / union 28" in html
    unit = a[2] / 4
    assert [side / unit for side in (b[0] - a[0], b[1] - a[1], a[3], *b[2:])] == [2, 1, 3, 5, 4]
