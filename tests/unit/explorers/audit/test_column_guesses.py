"""Which score column `audit()` selects without asking."""

import io

import pytest

from apteach.explorers._audit.column_guesses import guess_columns
from apteach.tables import ScoreFile


def guess_score(*rows):
    return guess_columns(ScoreFile(io.StringIO("\n".join(rows))).preview())["score"]


@pytest.mark.parametrize(
    "rows",
    [
        ("label,predicted_class,confidence", "1,1,0.9", "0,0,0.8", "1,0,0.6"),
        ("label,predicted_class,confidence", "spam,spam,0.9", "ham,ham,0.3"),
        ("label,predicted_class,confidence", "1,spam,0.9", "0,ham,0.8"),
        ("y_true,y_pred,max_prob", "1,1,0.9", "0,0,0.4"),
        ("label,prediction,probability", "1,1,90%", "0,0,80%"),
        ("label,prediction,score", "cat,cat,0.9", "dog,fox,0.4", "fox,dog,0.35"),
        ("truth,label,score", "POS,POS,0.99", "NEG,NEG,0.98", "POS,NEG,0.6"),
        ("label,neg_prob", "1,0.1", "0,0.8"),
        ("label,class_0_prob", "1,0.1", "0,0.8"),
    ],
)
def test_score_that_may_be_for_another_class_is_not_guessed(rows):
    assert guess_score(*rows) is None


@pytest.mark.parametrize(
    "rows",
    [
        ("label,confidence", "1,0.9", "0,0.8", "1,0.6"),
        ("label,group,confidence", "1,0,0.9", "0,1,0.8", "1,1,0.6"),
        ("label,predicted_score", "1,0.9", "0,0.8", "1,0.6"),
        ("label,predicted_class,probability", "1,1,0.9", "0,0,0.2", "1,0,0.4"),
        ("label,predicted_class,score", "1,1,2.5", "0,0,-1.5", "1,0,-0.7"),
    ],
)
def test_positive_class_score_is_guessed(rows):
    assert guess_score(*rows) == rows[0].split(",")[-1]
