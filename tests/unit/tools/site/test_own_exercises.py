"""An instructor's own exercise on a page of the site."""

import json
from fractions import Fraction

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell

from apteach.exercises import numeric
from tests.support.editions import read_documented_cells
from tests.support.site_forms import send_request
from tools.edition import BuildError
from tools.site import lessons
from tools.site.answer_cells import SourceCell, plan_page
from tools.site.session import Session

NUMERIC_CELL, JUDGE_CELL = read_documented_cells()
NUMERIC_DEFINITION = NUMERIC_CELL.partition("recall.check")[0]
JUDGE_DEFINITION = JUDGE_CELL.partition("metric.check")[0]


def make_page(sources):
    """Return the page's Markdown, and a function that sends it a request for a verdict."""
    cells = [new_code_cell(source) for source in sources]
    for cell in cells:
        cell.program = None
    session = Session.from_json(json.dumps({"11-spam": lessons.add_forms("11-spam", cells)}))

    def get_verdict(variable, text, action="check_text"):
        key = f"11-spam.{variable}"
        answer = {"sources": {key: text}} if action == "run_code" else {"texts": [text]}
        request = {"action": action, "page": "11-spam", "key": key, **answer}
        return send_request(request, session)["verdict"]

    return lessons.render_page(cells, {}, "<a>", solved=False), get_verdict


@pytest.mark.parametrize(
    "sources",
    [
        [NUMERIC_CELL, JUDGE_CELL],
        [f"{NUMERIC_CELL}\n{JUDGE_CELL}"],
        [
            NUMERIC_DEFINITION,
            JUDGE_DEFINITION,
            "answer = ...\nrecall.check(answer)",
            "metric.check(...)",
        ],
        ["%matplotlib inline\n!echo\ndisplay(1)", NUMERIC_CELL, JUDGE_CELL],
    ],
    ids=["same cell", "one cell for both", "earlier cell", "after magics"],
)
def test_page_has_the_question_and_an_answer_box_but_not_the_answer(sources):
    page, get_verdict = make_page(sources)
    assert "What is its recall?" in page
    document = BeautifulSoup(page, "html.parser")
    assert len(document.select("form.answer input")) == 1
    assert [editor.text for editor in document.select("textarea")] == ["answer = ..."]
    assert not [text for text in ("4 / 10", "2/5", "4 of the 10", '"AP"') if text in page]
    assert get_verdict("recall", "2/5") == {"code": "correct", "message": "It finds 4 of the 10."}
    assert get_verdict("metric", "answer = 'AP'", "run_code")["code"] == "correct"
    assert "threshold" in get_verdict("metric", "answer = 'accuracy'", "run_code")["message"]


def test_a_function_stub_beside_its_judge_starts_the_editor():
    definition = "double = exercises.Exercise(lambda function: function(21) == 42)"
    page, get_verdict = make_page([f"{definition}\ndef f(x):\n    return ...\ndouble.check(f)"])
    assert BeautifulSoup(page, "html.parser").textarea.text == "def f(x):\n    return ..."
    assert "42" not in page
    assert get_verdict("double", "def f(x): return 2 * x", "run_code")["code"] == "correct"


def test_a_cell_that_only_names_a_built_in_exercise_gets_its_form():
    document = BeautifulSoup(make_page(["exercises.q1", "exercises.own_ap"])[0], "html.parser")
    assert document.select("#exercise-q1 input") and document.select("#exercise-own_ap textarea")


def plan_editors(*tags):
    return plan_page("11-spam", [SourceCell("x = 1", [tag]) for tag in tags]).cells


def test_an_editor_keeps_its_key_when_another_is_inserted():
    (alone,), (_, second) = plan_editors("editable:a"), plan_editors("editable:b", "editable:a")
    assert alone.key == second.key == "11-spam/editor-a"


@pytest.mark.parametrize("tags", [["editable"], ["editable:"], ["editable:a", "editable:a"]])
def test_an_editor_needs_a_name_of_its_own(tags):
    with pytest.raises(BuildError, match="Lesson 11-spam: the tag 'editable.*needs a name"):
        plan_editors(*tags)


def test_only_a_numeric_exercise_survives_a_file_that_the_site_lacks(tmp_path):
    path = tmp_path / "value.txt"
    path.write_text("0.25")
    _, get_verdict = make_page(
        [
            f"value = float(__import__('pathlib').Path({str(path)!r}).read_text())",
            "share = exercises.numeric(value)\nshare.check(...)",
            "same = exercises.Exercise(lambda answer: answer == value)\nsame.check(...)",
        ]
    )
    path.unlink()
    assert get_verdict("share", "1/4")["code"] == "correct"
    assert "Use the notebook" in get_verdict("same", "answer = 0.25", "run_code")["message"]


@pytest.mark.parametrize(
    "expected", [Fraction(2, 5), Fraction(-1, 300), Fraction(2, 3 * 10**12), 12345, 10**20, 0, 0.1]
)
def test_a_numeric_exercise_gives_the_verdicts_of_the_notebook(expected):
    arguments = expected, {"Doubled?": 2 * expected + (not expected)}
    source = f"from fractions import Fraction\nown = exercises.numeric{arguments}\nown.check(...)"
    _, get_verdict = make_page([source])
    for factor in [0, -1, 0.5, 0.9, 0.99, 0.999, 1, 1.001, 1.01, 1.1, 2, 3]:
        text = repr(round(float(expected) * factor, 15))
        verdict = numeric(*arguments).check(text)
        assert get_verdict("own", text) == {"code": verdict.code, "message": verdict.message}
