"""The solution code of lessons 09 and 10, with a mistake introduced by text replacement."""

import re

import jupytext
import pytest

from apteach import average_precision, boxes, exercises
from tools.build import SOURCES

CELLS = [cell.source for source in SOURCES[9:11] for cell in jupytext.read(source).cells]
CODE = "\n".join(
    re.split(r"\n+(verdict|exercises)", cell)[0] for cell in CELLS if cell.startswith("def my_")
)


def check_edited_code(name, replacements):
    code, namespace = CODE, {}
    for old, new in replacements.items():
        assert old in code
        code = code.replace(old, new)
    exec(code, namespace)
    return exercises.ALL[f"own_{name}"].check(namespace[f"my_{name}"])


@pytest.mark.parametrize("name", ["iou", "match", "auc", "f1"])
def test_the_unedited_code_is_correct(name):
    assert check_edited_code(name, {}).code == "correct"


@pytest.mark.parametrize(
    ("name", "replacements", "expected_ids"),
    [
        ("iou", {"max(0, ": "("}, {"overlap-not-clipped"}),
        ("iou", {"max(0, ": "abs("}, {"overlap-absolute-value"}),
        ("iou", {" - width * height)": ")"}, {"intersection-not-subtracted"}),
        ("iou", {"(bottom_b - top_b)": "(bottom_a - top_a)"}, {"side-of-other-box"}),
        ("iou", {"min(bottom_a, bottom_b) - max(top_a, top_b)": "-1"}, {"overlap-always-empty"}),
        (
            "iou",
            {"max(0, ": "(", " - width * height)": ")"},
            {"intersection-not-subtracted", "overlap-not-clipped"},
        ),
        ("match", {"unmatched.remove(best)": "pass"}, {"object-matched-twice"}),
        ("match", {">= iou_threshold": "> iou_threshold"}, {"strict-threshold"}),
        ("match", {">= iou_threshold": ">= 0.5"}, {"constant-threshold"}),
        ("match", {", default=None": ""}, {"no-unmatched-object"}),
        ("match", {"if is_match:": "if best:"}, {"removes-below-threshold"}),
        (
            "match",
            {"max(unmatched,": "max(cars,", "best is not None": "best in unmatched"},
            {"voc-rule"},
        ),
        ("match", {"unmatched = list(cars)": "unmatched = cars"}, {"aliased-list"}),
        ("match", {"    return labels": "        return labels"}, {"return-in-loop"}),
        ("match", {" - width * height)": ")"}, {"intersection-not-subtracted"}),
        ("auc", {"labels[i:]": "labels[:i]"}, {"reversed-ranking"}),
        ("auc", {"labels[i:].count(0)": "len(labels[i + 1 :])"}, {"counts-all-later-items"}),
        ("auc", {"labels.count(1) * ": "labels.count(1) + "}, {"divided-by-item-count"}),
        ("f1", {">= threshold": "> threshold"}, {"strict-threshold"}),
        ("f1", {"(2 * tp + fp": "(tp + fp"}, {"tp-not-doubled"}),
        (
            "f1",
            {"sum(labels) - sum(kept)": "len(labels) - len(kept)"},
            {"denominator-counts-tn"},
        ),
    ],
)
def test_check_names_the_introduced_mistake(name, replacements, expected_ids):
    assert expected_ids <= set(check_edited_code(name, replacements).mistakes)


@pytest.mark.parametrize(
    ("replacements", "expected_text"),
    [
        ({"return labels": "return sum(labels)"}, "should return a list"),
        ({" - width * height)": ")"}, "calls my_iou"),
        ({"for box in detections:": "while box := detections[0]:"}, "does not finish"),
    ],
)
def test_matching_feedback_explains_a_failure_outside_the_catalog(replacements, expected_text):
    assert expected_text in check_edited_code("match", replacements).message


def test_error_message_keeps_the_advice_at_its_end():
    verdict = exercises.own_iou.check(lambda a, b: boxes.iou(a[::-1], b))
    assert "(x, y, x + width, y + height)." in verdict.message


def test_very_long_error_message_is_marked_as_truncated():
    verdict = exercises.own_iou.check(lambda a, b: {}["x" * 5000])
    assert "xxx…" in verdict.message and len(verdict.message) < 1500


@pytest.mark.parametrize("tie_break", [1, -1])
def test_scored_ap_exercises_accept_any_tie_rule(tie_break):
    def compute_ap(labels, scores):
        items = sorted(zip(scores, labels, strict=True), key=lambda x: (-x[0], tie_break * x[1]))
        return average_precision([label for _, label in items])

    def compute_pooled_ap(batches):
        return compute_ap(*(sum(column, []) for column in zip(*batches, strict=True)))

    assert exercises.bug_predictions.check(compute_ap)
    assert exercises.bug_batches.check(compute_pooled_ap)
