"""The closing case, solved with scikit-learn and the bootstrap as a student would."""

import json
import subprocess
import sys
from hashlib import sha256

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from apteach import average_precision, bootstrap_difference, exercises
from tools.build import make_notebook
from tools.edition import NOTEBOOK_DIRECTORY, load_edition

# Runs the lesson's cells for each seed, and answers from their printed output alone.
STUDENT_SCRIPT = """
import json, sys

sys.modules.update(dict.fromkeys(["pandas", "scipy", "matplotlib", "tqdm", "IPython"]))
import numpy as np
import apteach
from apteach import exercises

my_ap = exercises.your_ap()


def run_cell(source):
    *statements, expression = source.splitlines()
    exec("\\n".join(statements), globals())
    return repr(eval(expression))


case_cell, example_cell, difference_cell, answer_cell = json.load(sys.stdin)
for seed in map(int, sys.argv[1:]):
    question = run_cell(case_cell.replace("seed=0", f"seed={seed}"))
    example_ap = float(run_cell(example_cell))
    rows = [line.split() for line in run_cell(difference_cell).splitlines()[1:4]]
    if "mixed" in question:
        row_names = ["pooled"]
    else:
        row_names = [first, second] if "inspector" in question else [second]
    (winner,) = {
        1 if float(low) > 0 else 2 if float(high) < 0 else None
        for name, _, low, high, _ in rows
        if name in row_names
    }
    run_cell(answer_cell)
    cheaper_model = 1 if "Model 1 is cheaper" in question else 2
    assert example_ap == round(aps[0][0], 4), seed
    assert case.check(aps, winner is None, winner or cheaper_model), seed
"""


def solve_case(case, seed=0):
    table, question = case.table, repr(case)
    subsets = [rows for _, rows in table.groupby("group", sort=False)] + [table]
    aps = [
        [average_precision_score(rows.label, rows[f"model_{model}"]) for rows in subsets]
        for model in (1, 2)
    ]
    if "mixed" in question:
        deciding_subsets = subsets[2:]
    elif "inspector" in question:
        deciding_subsets = subsets[:2]
    else:
        deciding_subsets = subsets[1:2]
        assert f"only the {subsets[1].group.iloc[0]}" in question
    leads = [
        bootstrap_difference(rows.label, rows.model_1, rows.model_2, n_resamples=100, seed=seed)
        for rows in deciding_subsets
    ]
    (winner,) = {1 if lead.low > 0 else 2 if lead.high < 0 else None for lead in leads}
    return aps, winner is None, winner or (1 if "Model 1 is cheaper" in question else 2)


def test_seeds_give_distinct_cases_with_an_unambiguous_answer():
    answers, tables = set(), set()
    for seed in range(60):
        case = exercises.case(seed)
        aps, is_noise, choice = solve_case(case, seed)
        assert case.table.model_1.is_unique and case.table.model_2.is_unique  # my_ap takes no ties
        assert case.check(np.round(aps, 3), is_noise, choice).status == "right"
        assert case.check(aps, not is_noise, choice).mistakes == ("noise-misjudged",)
        expected_id = "pays-for-noise" if is_noise else "wrong-ap-for-use"
        assert case.check(aps, is_noise, 3 - choice).mistakes == (expected_id,)
        answers.add((is_noise, choice, "mixed" in repr(case)))
        tables.add(case.table.model_1[0])
    assert len(answers) == 8 and len(tables) == 60


def follow_lesson(seeds):
    source = NOTEBOOK_DIRECTORY / "source" / "10-which-metric.md"
    cells = make_notebook(source, "solution", "site", load_edition()).cells
    sources = [cell.source for cell in cells if cell.cell_type == "code" and "case" in cell.source]
    command = [sys.executable, "-c", STUDENT_SCRIPT, *map(str, seeds)]
    return subprocess.run(command, input=json.dumps(sources), capture_output=True, text=True)


def test_following_the_lesson_with_numpy_alone_gives_the_accepted_answer():
    result = follow_lesson(range(1390, 1420))  # the lesson suggests 1403
    assert result.returncode == 0, result.stderr


def test_arrays_match_the_table_and_cannot_be_sorted_in_place():
    case = exercises.case(0)
    arrays = case.groups, case.labels, case.scores_1, case.scores_2
    for array, column in zip(arrays, ["group", "label", "model_1", "model_2"], strict=True):
        assert array.tolist() == case.table[column].tolist()
        with pytest.raises(ValueError, match="read-only"):
            array.sort()
    case.table.loc[0, "model_1"] = 99
    assert case.scores_1[0] != 99


def test_aps_may_be_text_with_decimal_commas():
    case = exercises.case(0)
    aps, is_noise, choice = solve_case(case)
    texts = [[f"{ap:.3f}".replace(".", ",") for ap in row] for row in aps]
    assert case.check(texts, is_noise, choice).status == "right"


def test_a_seed_gives_a_stable_case():
    text = "".join(
        repr(case).partition("cheaper")[0] + case.table.round(6).to_csv(lineterminator=" ")
        for case in map(exercises.case, range(8))
    )
    assert sha256(text.encode()).hexdigest()[:12] == "1f383efb8a0d"


def test_check_accepts_partial_answers_and_diagnoses_wrong_aps():
    case = exercises.case(0)
    aps, is_noise, choice = solve_case(case)
    verdicts = [case.check(*(aps, is_noise)[:count]) for count in range(3)]
    assert [verdict.status for verdict in verdicts] == ["blank"] * 3 and "Reversal" in verdicts[
        1
    ].message
    titles = [verdict.title for verdict in verdicts]
    assert titles == ["○ No answer yet.", "✓ Right so far.", "✓ Right so far."]
    for form in (np.transpose(aps), sum(aps, []), dict(zip("ab", aps, strict=True))):
        assert case.check(form, np.bool_(is_noise), f"model_{choice}").status == "right"
    mean = [[day, night, (day + night) / 2] for day, night, _ in aps]
    joined, unselected = np.array(aps), np.array(aps)
    for index, scores in enumerate([case.scores_1, case.scores_2]):
        masks = [case.groups == name for name in case.group_names]
        rankings = [case.labels[mask][np.argsort(-scores[mask])] for mask in masks]
        joined[index, 2] = average_precision(np.concatenate(rankings))
        unselected[index, 1] = average_precision(case.labels[np.argsort(-scores[masks[1]])])
    for wrong, expected in [
        (joined, ("mistake", ("rankings-joined",))),
        (unselected, ("mistake", ("labels-not-selected",))),
        (np.round(aps, 1), ("rounding", ())),
        (np.multiply(aps, 100).round(), ("unreadable", ())),
        (aps[::-1], ("mistake", ("models-swapped",))),
        ([aps[0], aps[0]], ("mistake", ("one-model-twice",))),
        ([aps[1], aps[1]], ("mistake", ("one-model-twice",))),
        (np.round(aps, 2), ("rounding", ())),
        (mean, ("mistake", ("mean-of-group-aps",))),
        (aps[0], ("unreadable", ())),
    ]:
        verdict = case.check(wrong, is_noise, choice)
        assert (verdict.code, verdict.mistakes) == expected


@pytest.mark.parametrize(
    "invalid", ["<b>", [], {}, object(), 10**5000, np.ones(3), float("nan")], ids=range(7)
)
def test_check_rejects_and_escapes_an_invalid_argument(invalid):
    case = exercises.case(0)
    correct = solve_case(case)
    for index in range(3):
        verdict = case.check(*correct[:index], invalid, *correct[index + 1 :])
        assert verdict.status == "wrong" and "'<b>" not in verdict._repr_html_()
