"""The mock exam."""

import re
from fractions import Fraction
from functools import cache
from hashlib import sha256

import pytest

from apteach.exercises import mock_exam, practice
from apteach.exercises.display import render_exam_result
from tests.support.reference import compute_reference_ap
from tests.unit.exercises.practice_problems.test_formula import BUILDERS

get_exam = cache(mock_exam)


def list_answers(exam):
    return [problem.answer for problem in exam.problems]


def test_a_seed_gives_a_stable_exam_with_answers_of_one_shape():
    exams = list(map(get_exam, range(20)))
    data = [[(problem.kind, problem.data) for problem in exam.problems] for exam in exams]
    assert sha256(str(data).encode()).hexdigest()[:12] == "aef03d2fc539"
    for exam in exams:
        assert list(map(type, list_answers(exam))) == [
            Fraction,
            str,
            str,
            tuple,
            Fraction,
            Fraction,
        ]
        assert len({problem.data["family"] for problem in exam.problems[:3]}) == 3
        assert all(problem.is_fair() for problem in exam.problems)
    assert exams[1].problems[4].data != practice(1, "ties").data


def test_the_first_problem_follows_from_its_pattern():
    for seed in range(20):
        problem = get_exam(seed).problems[0]
        n = int(re.search(r"N = (\d+) items, R = 3", problem.prompt)[1])
        labels = BUILDERS[problem.data["family"]](n, 3, *problem.data["arguments"])
        assert problem.answer == compute_reference_ap(labels)


def test_right_answers_score_six_as_values_and_as_text():
    exam = get_exam(1)
    entries = [list(map(str, problem.numbers)) or [problem.answer] for problem in exam.problems]
    for result in exam.score(*list_answers(exam)), exam.score_entries(entries):
        assert (result.is_scored, result.score, result.lessons) == (True, 6, [])
    entries[3][2] = " "
    assert exam.score_entries(entries).lessons == ["04-linear-classifier"]


def test_the_result_links_only_to_lessons_that_exist(tmp_path, monkeypatch):
    exam = get_exam(1)
    answers = list_answers(exam)
    result = exam.score(0.987, "R/N", None, *answers[3:])
    assert (result.score, result.lessons) == (3, ["01-rankings", "02-worst-and-chance"])
    assert all(problem.solution().message in repr(result) for problem in exam.problems)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "02-worst-and-chance.ipynb").touch()
    html = result._repr_html_()
    assert re.findall(r'href="(.*?)"', html) == ["02-worst-and-chance.ipynb"]
    assert "AP by hand" in html and "Hint" not in html and "together" not in html
    assert 'href="../x.html"' in render_exam_result(result, {"01-rankings": "../x.html"})


@pytest.mark.parametrize("first_answer", [..., "...", "1/", (0, 25)])
def test_nothing_is_revealed_while_an_answer_is_blank_or_unreadable(first_answer):
    exam = get_exam(1)
    result = exam.score(first_answer, "R/N", *list_answers(exam)[2:])
    assert not result.is_scored and list(result.pending_verdicts) == [1]
    for text in repr(result), result._repr_html_():
        assert not re.search("Worked|Right|Not yet", text)


def test_an_empty_exam_is_not_scored():
    exam = get_exam(1)
    entries = [[""] * len(problem.answer_labels) for problem in exam.problems]
    assert not exam.score_entries(entries).is_scored
    with pytest.raises(ValueError, match="6 answers, one per problem, but got 9"):
        exam.score(*range(9))
