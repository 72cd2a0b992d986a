"""Each explorer's caption agrees with the numbers in its picture, and with reference values."""

import html
import re
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, f1_score, roc_auc_score

import apteach
from apteach import exercises, explorers
from apteach.explorers.framework.controls import Slider
from apteach.plots.curves import AREA_RULE_NAMES
from tests.support.reference import compute_reference_ap
from tests.support.sentences import DECIMAL_PATTERN, assert_states_position, parse_decimals


def check_ranking(sentence, texts, ranking, k, **_):
    labels = list(map(int, ranking.split()))
    terms, r, ap = re.match(r"AP = \((.*)\) / (\d+) = ([\d/]+)", sentence).groups()
    assert (
        sum(map(Fraction, terms.split("+"))) / int(r)
        == Fraction(ap)
        == compute_reference_ap(labels)
    )
    assert f"P@{k} = {sum(labels[:k])}/{k}" in sentence
    assert ("irrelevant" in sentence) == (labels[k - 1] == 0)


def check_area(sentence, texts, moved):
    terms = re.findall(r"(1/3) × (\d/\d)", sentence)
    assert [height for _, height in terms] == ["1/1", "2/3", "3/6"][: int(moved)]
    expected_area = sum(Fraction(width) * Fraction(height) for width, height in terms)
    assert not terms or f"= {expected_area}" in sentence


def check_score_editor_aps(sentence, texts):
    """Assert that the picture shows the reference APs: day, night and pooled. Return them."""
    aps = [
        compute_reference_ap(
            [1 if item[1] == "+" else 0 for item in ranking.split() if item[0] in groups]
        )
        for ranking in re.findall(r"(?:[DN][+-] ?){8}", sentence)
        for groups in ("D", "N", "DN")
    ]
    sums = (re.fullmatch(r"\((.*)\) / (\d)", text) for text in texts)
    assert [
        sum(map(Fraction, match[1].split("+"))) / int(match[2]) for match in sums if match
    ] == aps
    assert [Fraction(text.split()[2]) for text in texts if text.startswith("AP")] == aps
    return aps


def check_day_and_night(sentence, texts, **_):
    day, night, pooled = check_score_editor_aps(sentence, texts)
    assert_states_position(sentence, pooled, [day, night])
    assert f"AP {pooled} " in sentence and f"(day {day}, night {night})" in sentence


def check_two_models(sentence, texts, **_):
    first, second = np.reshape(check_score_editor_aps(sentence, texts), (2, 3))
    expected = [{1: "1 wins", -1: "2 wins", 0: "tie"}[sign] for sign in np.sign(first - second)]
    assert re.findall(r"\d wins|tie", sentence) == expected
    assert sentence.startswith("Reversal") == (
        expected[0] == expected[1] != expected[2] and "tie" not in expected
    )


def check_baselines(sentence, texts, n, r, **_):
    mean, prevalence, low, high = parse_decimals(sentence)
    assert ("above" in sentence, "equal" in sentence) == (mean > prevalence, mean == prevalence)
    aps = apteach.random_aps(n, r).round(9)
    assert ((low <= aps) & (aps <= high)).mean() >= 0.9
    assert {f"exact mean {mean:.3f}", f"R/N {prevalence:.3f}"} <= set(texts)


def check_threshold(sentence, texts, **_):
    def parse_interval(text):
        """Return the interval of the percentages that round to `text`."""
        if text.startswith("<"):
            return 0, float(text[1:-1])
        half_unit = 10 ** -len(text[:-1].partition(".")[2]) / 2
        assert float(text[:-1]) > 0
        return float(text[:-1]) - half_unit, float(text[:-1]) + half_unit

    tp, fp, fn, _ = (parse_interval(text) for text in texts if text.endswith("%"))
    for ratio, other in zip(parse_decimals(sentence)[1:3], (fp, fn), strict=True):
        assert tp[0] / (tp[0] + other[1]) - 5e-4 <= ratio <= tp[1] / (tp[1] + other[0]) + 5e-4


def check_linear_classifier(sentence, texts, **_):
    correct_count = int(re.search(r"(\d+) are classified", sentence)[1])
    assert (
        parse_decimals(sentence) == parse_decimals(" ".join(texts))
        and parse_decimals(sentence)[0] == correct_count / 20
    )


def check_simpson(sentence, texts, **_):
    day, night, pooled = parse_decimals(sentence)
    trend = "trend rises" if pooled > 0.05 else "falls" if pooled < -0.05 else "flat"
    assert (
        day > 0 < night
        and trend in sentence
        and parse_decimals(" ".join(texts)) == parse_decimals(sentence)
    )


def check_pooling(sentence, texts, **_):
    pooled, *groups = parse_decimals(sentence)
    assert_states_position(sentence, pooled, groups)
    assert parse_decimals(" ".join(texts)) == [pooled, *groups]


def check_reversal(sentence, texts, **_):
    aps = np.reshape(parse_decimals(" ".join(texts)), (2, 2))
    signs = np.sign(aps[:, 0] - aps[:, 1])
    for clause, pair, sign in zip(sentence.split(";"), aps, signs, strict=True):
        assert {1: "model 1 wins", -1: "model 2 wins", 0: "tie"}[sign] in clause
        assert parse_decimals(clause) == sorted(pair, reverse=True)
    assert sentence.startswith("Reversal") == (signs.prod() < 0)


def check_conventions(sentence, texts, **_):
    areas = dict(zip(AREA_RULE_NAMES.values(), parse_decimals(" ".join(texts)), strict=True))
    assert parse_decimals(sentence) == sorted({min(areas.values()), max(areas.values())})
    for area, rules in re.findall(rf"({DECIMAL_PATTERN}) \((.*?)\)", sentence):
        assert rules.split(", ") == [rule for rule in areas if areas[rule] == float(area)]


def check_overlap(sentence, texts, left, top, width, height):
    box = set(product(range(left, left + width), range(top, top + height)))
    car = set(product(range(8, 14), range(3, 7)))
    intersection, union = len(box & car), len(box | car)
    assert (
        f"IoU {Fraction(intersection, union)}" in sentence
        and f"= {intersection}/{union} =" in texts[-1]
    )
    assert sentence.endswith("true positive." if 2 * intersection >= union else "false positive.")


def check_nms(sentence, texts, **_):
    names, outcomes = zip(*(text.split() for text in texts if text.endswith("P")), strict=True)
    labels = [int(outcome == "TP") for outcome in outcomes]
    assert f"keeps {', '.join(names)}, with labels {' '.join(map(str, labels))}." in sentence
    assert f"Duplicates: {outcomes.count('FP')}. False negatives: {texts.count('FN')}." in sentence
    assert f"AP = {compute_reference_ap(labels) * sum(labels) / 3}" in sentence


def check_detection(sentence, texts, threshold, **_):
    pooled, *groups = parse_decimals(sentence)[:3]
    assert_states_position(sentence.split(" In all")[0], pooled, groups)
    box_labels = [text for text in texts if text.endswith(("TP", "FP"))]
    assert parse_decimals(" ".join(text for text in texts if text not in box_labels)) == [
        pooled,
        *groups,
    ]
    assert all(score >= threshold for score in parse_decimals(" ".join(box_labels)))
    tp, fp, fn = map(int, re.search(r"TP = (\d+), FP = (\d+), FN = (\d+)", sentence).groups())
    assert tp + fn == 48 and (tp + fp == 120 or threshold > 0)


def check_pairs(sentence, texts, night_shift, threshold, copies, **_):
    def compute_f1(labels, scores):
        return f1_score(labels, scores >= threshold)

    is_night, labels = np.repeat([False, True], 4), np.array([1, 1, 0, 0] * 2)
    scores = np.array([91, 81, 71, 61, 88, 78, 68, 58]) + night_shift * is_night
    items = np.arange(8).repeat(np.where(labels, 1, copies))
    groups = items[~is_night[items]], items[is_night[items]], items
    metrics = average_precision_score, roc_auc_score, compute_f1
    table = np.reshape(parse_decimals(" ".join(texts)), (3, 3))
    for metric, row, clause in zip(metrics, table, sentence.split(";"), strict=True):
        *group_values, pooled = (round(metric(labels[group], scores[group]), 9) for group in groups)
        assert row == pytest.approx([*group_values, pooled], abs=5.01e-4)
        assert_states_position(clause, pooled, group_values)
    assert re.search("F1 .* (between|level)", sentence)
    assert texts.count("✓") / 16 == pytest.approx(table[1, 2], abs=5.01e-4)


def sample_slider_values(explorer, count):
    """Return the distinct results of `count` rounds that each move every slider at random."""
    rng, spec, values, samples = np.random.default_rng(0), explorer.spec, explorer.values, {}
    for _ in range(count):
        for name, slider in explorer.controls.items():
            if isinstance(slider, Slider):
                maximum = spec.get_maximum(values, name) or slider.max
                step_count = round((maximum - slider.min) / slider.step)
                step_index = int(rng.choice([0, step_count, *rng.integers(step_count + 1, size=6)]))
                value = type(slider.value)(round(slider.min + step_index * slider.step, 2))
                values = spec.apply_change(values, name, value)
        samples[tuple(values.values())] = values
    return list(samples.values())


@pytest.mark.parametrize("name", sorted(set(explorers.__all__) - {"audit"}))
def test_caption_agrees_with_picture(name):
    explorer = getattr(explorers, name)()
    samples = sample_slider_values(explorer, 60 if name == "pairs" else 250)  # sklearn is slow
    if name == "reversal":  # both pooled APs round to 0.943
        samples.append(explorers.reversal("Paradox 2").values | {"shift_1": -0.15})
    for values in samples:
        frame = explorer.spec.render_frame(values)
        texts = list(map(html.unescape, re.findall(r">([^<>]*)</text>", frame.content_svg)))
        globals()[f"check_{name}"](frame.caption.sentence, texts, **values)


def test_own_paradox_verdict_agrees_with_its_aps():
    rng = np.random.default_rng(0)
    for _ in range(200):
        items = ["D+", "N+", *rng.choice(["D+", "D-", "N+", "N-"], 6)]
        verdict = exercises.own_paradox_1.check(" ".join(rng.permutation(items)))
        day, night, pooled = parse_decimals(verdict.message)
        assert (verdict.status == "right") == (pooled < min(day, night))
