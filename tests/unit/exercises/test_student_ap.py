"""Loading the student's own AP function from lesson 01."""

from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest

from apteach import exercises


@pytest.mark.parametrize(
    ("cells", "is_loaded"),
    [
        (["%time x = (", "def p(y, k): return sum(y[:k]) / k\nopen('ran', 'w')", "CORRECT"], True),
        (["def my_ap(labels): return 1", "def p(y, k): return sum(y[:k]) / k", "CORRECT"], True),
        (
            [
                "import nothing\nfrom fractions import Fraction as F\nq = lambda y, k: "
                "print(k) or F(sum(y[:k]), k)\np = q",
                "CORRECT",
            ],
            True,
        ),
        (["CORRECT"], False),  # its helper is missing
        (["def my_ap(labels):\n    while True: pass"], False),
        (["def my_ap(labels): return ..."], False),
    ],
)
def test_your_ap_uses_the_saved_function_only_if_it_passes(
    cells, is_loaded, tmp_path, monkeypatch, capsys
):
    correct = "def my_ap(y): return sum(p(y, k + 1) for k in range(len(y)) if y[k]) / sum(y)"
    code = [nbformat.v4.new_code_cell(cell.replace("CORRECT", correct)) for cell in cells]
    monkeypatch.chdir(tmp_path)
    nbformat.write(nbformat.v4.new_notebook(cells=code), "01-rankings.ipynb")
    my_ap = exercises.your_ap()
    assert (my_ap.__name__ == "my_ap") == is_loaded and my_ap([0, 1, 1]) == pytest.approx(7 / 12)
    assert type(my_ap([1])) is float and capsys.readouterr().out.count("\n") == 1
    assert [path.name for path in tmp_path.iterdir()] == ["01-rankings.ipynb"]
    (tmp_path / "01-rankings.ipynb").write_text("{ half a file")
    assert exercises.your_ap()([0, 1]) == 0.5


MY_AP = """
def my_ap(labels):
    ranks = [k + 1 for k in range(len(labels)) if labels[k]]
    return sum(labels[:k].count(1) / k for k in ranks) / (len(ranks) + EPS)
"""


SCRATCH = "open('ran', 'w').close()"


@pytest.fixture
def save_lesson(tmp_path, monkeypatch):
    def save_cells(*cells, directory="."):
        (tmp_path / directory).mkdir(exist_ok=True)
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
        nbformat.write(notebook, tmp_path / directory / "01-rankings.ipynb")

    monkeypatch.chdir(tmp_path)
    return save_cells


@pytest.mark.parametrize(
    "cells",
    [
        ["EPS = 10**-12", MY_AP],
        ["EPS: float = -1e-12\nEPS: float", MY_AP],
        ["BASE, (POWER, *_) = 10, [-12]\nEPS = BASE\nEPS **= POWER\nBASE = 1", MY_AP],
        ["import numpy as np", "EPS = np.finfo(float).eps", MY_AP],
        ["from math import *\nEPS = pow(e, -30)", MY_AP],
        ["import xml.dom\nimport xml.sax\nEPS = xml.dom.Node.ELEMENT_NODE - 1", MY_AP],
        ["try:\n    from nothing import EPS\nexcept ImportError:\n    EPS = 0", MY_AP],
        ["class Limits:\n    tiny = 0\ndef get_eps(): return Limits.tiny\nEPS = get_eps()", MY_AP],
        [MY_AP, "EPS = 1 / 10**12"],
        [f"EPS = {SCRATCH}", "EPS = 0", MY_AP, f"EPS = {SCRATCH}"],
        [f"labels = {SCRATCH}\nk = ranks = {SCRATCH}\nEPS = sum([k for k in [0]])", MY_AP],
        [f"EPS = 0\nfor EPS in [0]: {SCRATCH}\ndef unused(x={SCRATCH}): pass\nimport this", MY_AP],
    ],
)
def test_your_ap_runs_only_the_dependencies_of_the_function(cells, save_lesson, capsys):
    save_lesson(*cells)
    assert exercises.your_ap()([0, 1, 1]) == pytest.approx(7 / 12)
    assert capsys.readouterr().out == "my_ap is the function that you wrote in lesson 01.\n"
    assert not Path("ran").exists()


@pytest.mark.parametrize("value", ["input()", "time.sleep(999)", "max(0 for _ in iter(int, 1))"])
def test_your_ap_falls_back_if_a_constant_blocks(value, save_lesson, capsys):
    save_lesson(f"import time\nEPS = {value}", MY_AP)
    assert exercises.your_ap()([0, 1]) == 0.5 and "ours for now" in capsys.readouterr().out


def test_your_ap_passes_any_array_like_as_a_list_of_int(save_lesson):
    save_lesson("EPS = 0", MY_AP)
    my_ap = exercises.your_ap()
    table = pd.DataFrame({"label": [0, 1, 0, 1], "score": [1, 4, 3, 2]})
    ranked = table.sort_values("score", ascending=False).label
    forms = [ranked, ranked == 1, ranked.astype("Int64"), ranked.astype("category"), iter(ranked)]
    forms += [ranked.to_frame(), ranked.to_numpy(np.float32), tuple(ranked), 2 * ranked - 1]
    assert list(map(my_ap, forms)) == pytest.approx([5 / 6] * len(forms))
    with pytest.raises(ValueError, match="missing value"):
        my_ap(ranked.where(ranked == 1))


def test_your_ap_searches_the_newest_archive_first(save_lesson, capsys):
    save_lesson("def my_ap(labels): return ...", directory="before-2027-02-01")
    save_lesson("def my_ap(labels): return ...")
    for directory in ["before-2026-12-31-11", *(f"before-2027-01-05{n}" for n in ("-2", "-10"))]:
        save_lesson("EPS = 0", MY_AP, directory=directory)
        exercises.your_ap()
        assert f"you wrote in lesson 01, now in {directory}." in capsys.readouterr().out
    save_lesson("EPS = 0", MY_AP)
    exercises.your_ap()
    assert "you wrote in lesson 01." in capsys.readouterr().out
