"""What the site's worker replies, computed in CPython."""

import re

import pytest

from apteach import exercises
from apteach.exercises.checker.choices import Choice
from apteach.exercises.practice_problems.kinds import KINDS
from tests.support.site_forms import list_attempts, load_pages, read_solutions, send_request
from tools.site import forms
from tools.site.student_code import MAX_OUTPUT_LENGTH

PRECISION_AT = "def precision_at(labels, k):\n    return sum(labels[:k]) / k"


def run_code(source, key="own_ap", page="01-rankings", **sources):
    request = {"action": "run_code", "page": page, "key": key, "sources": sources | {key: source}}
    return send_request(request)


def check_text(key, *texts):
    return send_request({"action": "check_text", "page": "recap", "key": key, "texts": texts})


def test_every_exercise_has_a_form_that_tells_right_from_wrong_and_blank():
    attempts = list_attempts()
    keys = {key for key, exercise in exercises.ALL.items() if not isinstance(exercise, Choice)}
    assert set(attempts) == keys | {"case"}
    for key, requests in attempts.items():
        right, wrong, blank = (send_request(request)["verdict"]["code"] for request in requests)
        assert (right, blank) == ("correct", "blank"), key
        assert wrong not in ("correct", "blank"), key


def test_no_form_shows_the_call_to_its_checker():
    for cells in load_pages()[0].values():
        assert not any(".check(" in cell.get("form_html", "") for cell in cells)


def test_steps_are_checked_one_at_a_time():
    def check_step(index, text):
        request = {"action": "check_step", "page": "01-rankings", "key": "q2", "index": index}
        return send_request(request | {"texts": [text]})["verdict"]

    assert check_step(0, "")["code"] == "blank"
    assert "Your number 3 (12) is not right" in check_step(0, "9 10 12")["message"]
    for index, step in enumerate(exercises.q2.steps):
        assert check_step(index, "99")["message"].startswith(f"Step {index + 1}.")
        verdict = check_step(index, " ".join(map(str, step.expected)))
        assert verdict["code"] == "correct"
    assert "Every step is right" in verdict["message"]


def format_answer(problem):
    parts = problem.answer if isinstance(problem.answer, tuple) else [problem.answer]
    return list(map(str, parts))


@pytest.mark.parametrize("kind", KINDS)
def test_a_practice_problem_has_a_box_per_part_of_its_answer(kind):
    key, texts = f"practice/{kind}/3", format_answer(exercises.practice(3, kind))
    html = send_request({"action": "render_problems", "key": key})["html"]
    assert html.partition("</form>")[0].count("<input") == len(texts)
    assert check_text(key, *texts)["verdict"]["code"] == "correct"
    assert check_text(key, "", *texts[1:])["verdict"]["code"] == "blank"


def test_an_exam_is_scored_from_its_boxes_in_order():
    texts = [text for item in exercises.mock_exam(2).problems for text in format_answer(item)]
    assert forms.render_problems("mock_exam/2").count("<input") == len(texts)
    reply = check_text("mock_exam/2", "0.001", *texts[1:])
    assert "5 of 6" in reply["verdict"]["message"]
    assert re.search(r'href="\d\d-[\w-]+\.html"', reply["html"])


def test_code_can_call_the_function_of_an_earlier_editor():
    source = read_solutions()["own_ap"]
    assert run_code(source)["verdict"]["code"] == "blank"
    earlier = f"{PRECISION_AT}\nwhile True: pass"  # Only the definition runs.
    assert run_code(source, own_precision=earlier)["verdict"]["code"] == "correct"
    assert "syntax error in line 2" in run_code(source, own_precision="\ndef f(:")["printed"]


def test_a_value_that_an_earlier_editor_builds_in_a_loop_is_complete():
    earlier = "rows = [[]]\nfor k in 1, 2:\n  print(k)\n  rows[0].append(k)\nrows[0][0] = 5\n1 / 0"
    assert run_code("rows, k", own_precision=earlier)["printed"] == "([[5, 2]], 2)\n"
    endless = run_code("n", own_precision="n = 0\nwhile True: n += 1")
    assert "earlier code for n failed" in endless["printed"]


def test_my_ap_is_the_students_once_it_passes():
    def print_my_ap(**sources):
        source = "print(my_ap.__doc__ == 'mine', my_ap([0, 1]))"
        return run_code(source, "own_auc", "10-which-metric", **sources)["printed"].splitlines()

    own_ap = read_solutions()["own_ap"].replace(":\n", ":\n    'mine'\n", 1)
    assert print_my_ap(own_ap=own_ap, own_precision=PRECISION_AT)[-1] == "True 0.5"
    notice, result = print_my_ap(own_ap=own_ap)
    assert "my_ap is ours" in notice and result == "False 0.5"


def test_the_case_follows_the_seed_in_its_editor():
    page = "10-which-metric"
    seed_cell = next(cell for cell in load_pages()[1][page] if "exercises.case(" in cell.source)
    sources = {seed_cell.key: seed_cell.source.replace("seed=0", "seed=5")}
    reply = send_request(
        {"action": "run_code", "page": page, "key": seed_cell.key, "sources": sources}
    )
    assert exercises.case(5)._repr_html_() in reply["html"] and "verdict" not in reply
    printed = run_code("case.scores_1[0]", "case", page, **sources)["printed"]
    assert printed == f"{exercises.case(5).scores_1[0]!r}\n"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x = 1\ndef my_ap(labels)\n    pass", "Line 2: def my_ap(labels)\nSyntaxError"),
        ("def f():\n  return 1 / 0\nf()", "Line 3: f()\nLine 2: return 1 / 0\nZeroDivisionError"),
        ("def my_ap(labels):\n  x = 1\n  return labels[99]", "line 3: return labels[99]"),
        ("def other_name(labels): return 1", "must define my_ap"),
        ("input()", "input() does not work here"),
        ("raise SystemExit(3)", "Line 1: raise SystemExit(3)\nSystemExit: 3"),
        ("import absent_module", "This page has no module absent_module"),
        ("def my_ap(labels):\n  while True: pass", "does not finish"),
        ("return 1", "Line 1: return 1\nSyntaxError"),
        ("\0", "null bytes"),
    ],
)
def test_an_error_is_explained_with_the_students_line(source, expected):
    assert expected in run_code(source)["verdict"]["message"]


def test_output_is_bounded_and_stays_text():
    reply = run_code("def my_ap(labels):\n    print('<b>', labels * 50)\n    return '<i>'")
    assert reply["printed"].startswith("<b> [") and reply["printed"].endswith("are shown.")
    assert len(reply["printed"]) < MAX_OUTPUT_LENGTH + 100
    assert "<i>" not in reply["html"]


def test_a_run_leaves_no_name_for_the_next():
    run_code("leftover = 1")
    assert "NameError" in run_code("leftover")["verdict"]["message"]
