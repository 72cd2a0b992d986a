"""Each prediction's correct option and numbers, against the explorer that it is about."""

import io
import re
from contextlib import redirect_stdout
from fractions import Fraction

import apteach
from apteach import exercises, explorers, predictions
from tests.support.reference import compute_reference_ap


def extract_numbers(text):
    return [float(number) for number in re.findall(r"-?\d\.\d{3,4}", text.replace("−", "-"))]


def get_caption(name, **values):
    explorer = getattr(explorers, name)()
    explorer.set(**values)
    return explorer.sentence


def test_predictions_and_feedback_print_in_cp1252():
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "cp1252")) as stdout:
        for exercise in exercises.ALL.values():
            print(exercise, exercise.check(...))
        print(predictions.rarer, exercises.q1.check(1), exercises.practice(seed=1).solution())
    stdout.seek(0)
    assert re.search(r"o Precision.*\+ Right.*C- B\+", stdout.read(), re.S)


def test_slips_matches_the_reference_ap():
    aps = [float(compute_reference_ap([1] * k + [0] + [1] * (4 - k))) for k in (4, 3, 2, 1, 0)]
    costs = [before - after for before, after in zip(aps, aps[1:], strict=False)]
    assert costs == sorted(set(costs)) and "2 to 1" in predictions.slips.correct_option
    assert all(
        abs(actual - expected) < 5.01e-4
        for actual, expected in zip(extract_numbers(predictions.slips.why), aps[1:], strict=True)
    )


def test_chance_matches_the_baselines_explorer():
    short, long = (extract_numbers(get_caption("baselines", n=n, r=n // 4))[0] for n in (12, 60))
    assert extract_numbers(predictions.chance.why) == [short, long] and 0.25 < long < short
    assert "long" in predictions.chance.correct_option


def test_rarer_matches_the_threshold_explorer():
    before, after = (
        extract_numbers(get_caption("threshold", prevalence=prevalence))
        for prevalence in (0.5, 0.05)
    )
    assert after[0] < before[0] - 0.3 and after[1] == before[1]
    assert predictions.rarer.correct_option == "Precision"


def test_accuracy_and_ap_matches_the_classifier_explorer():
    accuracy, ap = extract_numbers(get_caption("linear_classifier", angle=45, b=2))
    assert extract_numbers(predictions.accuracy_and_ap.why) == [ap, accuracy]
    assert ap > 0.9 and accuracy < 0.5 and predictions.accuracy_and_ap.correct_option == "Yes"


def test_paradox_predictions_match_their_explorers():
    assert re.search("y rises with x.*trend falls", explorers.simpson("Far apart").sentence)
    assert "49/60 is below both groups (day 1, night 1)" in get_caption(
        "day_and_night", night_shift=-40
    )
    assert all(
        "pooled" in prediction.correct_option
        for prediction in (predictions.trends, predictions.night_sinks)
    )
    assert extract_numbers(get_caption("pooling", night_shift=-0.55))[:2] == extract_numbers(
        predictions.how_far.why
    )
    assert "0.8" in predictions.how_far.correct_option

    explorer = explorers.two_models("Model 1's night far down")
    assert "both day trees pass both" in predictions.winner.correct_option
    for shift in range(-40, 1, 2):
        sentence = get_caption("two_models", night_shift_1=shift)
        assert ("pooled model 2 wins" in sentence) == ("model 1 D+ D+ D- D- N+" in sentence)
    assert all(ap in explorer.svg() for ap in re.findall(r"\d+/\d+", predictions.winner.why))
    assert [get_caption("reversal", shift_1=shift)[:2] for shift in (-0.14, -0.15)] == ["No", "Re"]
    assert "−0.15" in predictions.how_soon.why and "overlap" in predictions.how_soon.correct_option


def test_islands_and_eleven_point_match_the_library():
    penguins = apteach.penguins()
    aps = apteach.by_group(penguins.sex == "male", penguins.body_mass_g, penguins.island).groups
    assert max(predictions.islands.options, key=aps.get) == predictions.islands.correct_option
    interpolations = None, "11-point"
    step, eleven = (
        apteach.average_precision([1, 1, 1, 0, 1], interpolation=interpolation)
        for interpolation in interpolations
    )
    assert extract_numbers(predictions.eleven_point.why) == [round(step, 4), round(eleven, 4)]
    assert round(eleven, 9) == round((8 + 3 * 4 / 5) / 11, 9) < step
    assert "can be below" in predictions.eleven_point.correct_option


def test_detection_and_metric_predictions_match_their_explorers():
    assert f"IoU {predictions.half_off.correct_option} " in get_caption("overlap", left=5)
    assert "IoU 1/2 " in get_caption("overlap", left=6)  # four of its six columns
    sweep = [get_caption("nms", nms_threshold=value) for value in (1, 0.7, 0.6, 0.4, 0.35, 0)]
    aps = [Fraction(re.search(r"AP = ([\d/]+)", caption)[1]) for caption in sweep]
    assert aps[0] < aps[1] < aps[2] < aps[3] == 1 and aps[4] == aps[5] == aps[0] == Fraction(2, 3)
    assert "then falls" in predictions.nms_sweep.correct_option
    bright, dark = (
        extract_numbers(get_caption("detection", darkness=darkness)) for darkness in (0, 0.7)
    )
    assert extract_numbers(predictions.dimming.why) == [bright[2], dark[0]] and dark[2] == bright[2]
    assert "stays" in predictions.dimming.correct_option and dark[0] < min(dark[1:])

    assert "AUC 0.750 is below both" in get_caption("pairs", night_shift=-40)
    assert predictions.escapes.correct_option == "Only AUC" and extract_numbers(
        predictions.escapes.why
    ) == [0.75]
    few, many = (
        extract_numbers(get_caption("pairs", model=2, copies=copies)) for copies in (1, 10)
    )
    assert extract_numbers(predictions.more_trees.why) == [few[0], many[0]]
    assert few[1] == many[1] == 0.813  # 13/16
    assert predictions.more_trees.correct_option == "Only AP"
