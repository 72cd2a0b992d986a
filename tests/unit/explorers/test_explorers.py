import gc
import json
import re
import sys
import tracemalloc
from itertools import product

import numpy as np
import pytest
from matplotlib.colors import to_hex
from pytest import approx

from apteach import exercises, explorers
from apteach.explorers.framework.controls import Slider
from tests.support.axes import BLUE, compute_polygon_area, get_photos

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
SLIDER_EXPLORERS = [name for name in explorers.__all__ if name != "audit"]


def get_sliders(explorer):
    controls = explorer.controls.items()
    return {name: control for name, control in controls if isinstance(control, Slider)}


def press_button(explorer, text):
    """Request a button's frame and apply its values, as the browser does."""
    buttons = explorer.buttons
    (button,) = (name for name in buttons.actions + buttons.presets if name.endswith(text))
    start = explorer.player.frame["values"] if button in buttons.actions else None
    if frame := explorer._render_requested_frame(json.dumps([start, [button]])):
        explorer.set(**explorer.spec.decode_values(frame["values"]))


@pytest.mark.parametrize("name", SLIDER_EXPLORERS)
def test_extreme_slider_values_give_finite_frames(name):
    explorer = getattr(explorers, name)()
    for bounds in product(["min", "max"], repeat=len(get_sliders(explorer))):
        for slider, bound in zip(get_sliders(explorer).values(), bounds, strict=True):
            slider.value = getattr(slider, bound)
            assert not re.search(r"\b(nan|inf)\b", explorer.sentence)
            assert not re.search(
                r"nan|inf", re.sub('href=".*?"', "", explorer.player.frame["strokes"])
            )
            assert explorer.values.get("r", 0) <= explorer.values.get("n", 0)


@pytest.mark.parametrize("name", explorers.__all__)
def test_reset_restores_initial_frame_and_instances_are_independent(name):
    explorer, other_explorer = getattr(explorers, name)(), getattr(explorers, name)()
    initial_state = explorer.svg(), explorer.sentence, explorer.values
    for preset in explorer.presets:
        explorer.preset(preset)
    assert explorer.svg() != initial_state[0]
    assert (other_explorer.svg(), other_explorer.sentence, other_explorer.values) == initial_state
    press_button(explorer, "Reset")
    assert (explorer.svg(), explorer.sentence, explorer.values) == initial_state


PRESET_PATTERNS = {
    "area": {
        "One cat": "= 1/3 so far",
        "Two cats": "= 5/9 so far",
        "All three": r"1/3 × 1/1 \+ 1/3 × 2/3 \+ 1/3 × 3/6 = 13/18",
    },
    "day_and_night": {"Night far down": r"49/60 is below both groups \(day 1, night 1\)"},
    "two_models": {"Model 1's night far down": "Reversal: by day model 1 .* pooled model 2 wins"},
    "ranking": {
        "Perfect": r"/ 4 = 1\.",
        "A slip at the top": r"\(1/2 \+ 2/3 \+ 3/4 \+ 4/5\) / 4 = 163/240",
        "A slip lower down": r"\(1/1 \+ 2/2 \+ 3/3 \+ 4/5\) / 4 = 19/20",
        "Worst": r"\(1/7 \+ 2/8 \+ 3/9 \+ 4/10\)",
    },
    "baselines": {
        "12 items, 3 relevant": "12 items with 3 relevant scores 0.393",
        "Same share, longer list": "60 items .* R/N = 0.250",
        "One needle": "with 1 relevant",
        "Mostly relevant": "R/N = 0.900",
    },
    "threshold": {
        "Strict": r"FP\) = 0.99.* = 0.1",
        "Lenient": r"FP\) = 0.5.* = 0.99",
        "Whole curve": r"FN\) = 1.000",
        "Useless scores": "AP = 0.500",
        "Rare positives": "AP = 0.538",
    },
    "linear_classifier": {
        "Good direction": "accuracy 0.[89].*AP 0.942",
        "Same, b far off": "accuracy 0.4.*AP 0.942",
        "Same, w doubled": "accuracy 0.[89].*AP 0.942",
        "Backwards": "AP 0.2",
        "w = 0": "AP 0.400",
    },
    "simpson": {
        "Together": "trend rises",
        "Apart": "nearly flat",
        "Far apart": "y rises with x.*trend falls",
    },
    "pooling": {
        "Paradox 1": r"0.796 is below both groups \(day 0.998, night 0.998\)",
        "Small night group": "0.9.. is below both groups",
        "Between the groups": "between the groups",
    },
    "reversal": {
        "Paradox 2": "Reversal: in both groups model 1 wins.*pooled, model 2 wins",
        "Model 2 too weak": "No reversal.*pooled, model 1 wins",
        "Both shifted": "No reversal.*pooled, model 1 wins",
        "Roles swapped": "Reversal: in both groups model 2 wins.*pooled, model 1 wins",
    },
    "conventions": {
        "All agree": "all five rules give 1.0000",
        "Interpolation lifts": r"to 0.6250 \(all-point",
        "One object missed": r"from 0.9091 \(11-point\) to 0.9167 \(non-interpolated",
        "Half were missed": r"R = 6.*0.5000 \(non-interpolated",
    },
    "overlap": {
        "Exact": "IoU 1\\. .* a true positive",
        "Inside the car": "IoU 1/3 .* a false positive",
        "Round the car": "IoU 2/5 .* a false positive",
    },
    "nms": {
        "Threshold 0.5": "keeps A, D, F, .* AP = 1\\.",
        "Threshold 0": "keeps A, D, .* False negatives: 1. AP = 2/3",
    },
    "detection": {
        "Night, detector 1": r"0.751 is below both groups \(day 1.000, night 1.000\)",
        "Night, detector 2": r"0.849 lies between the groups \(day 0.843, night 0.861\)",
        "Strict IoU": r"Pooled AP 0\.[2-5]",
    },
    "pairs": {
        "Model 1, night far down": "12 of 16 .*AUC 0.750 is below both.*F1 0.667 is between",
        "Model 2": "13 of 16",
    },
    "audit": {
        "Paradox 1": "0.7670 is below all 3 groups",
        "Paradox 2": "Reversal: bill_depth_mm wins in every group",
        "By island": "Biscoe.*Dream.*Torgersen",
    },
}


@pytest.mark.parametrize("name", explorers.__all__)
def test_preset_captions_match_expected_patterns(name):
    explorer = getattr(explorers, name)()
    assert list(explorer.presets) == list(PRESET_PATTERNS[name])
    for preset in [*PRESET_PATTERNS[name], *reversed(PRESET_PATTERNS[name])]:
        press_button(explorer, preset)
        assert re.search(PRESET_PATTERNS[name][preset], explorer.caption.format_html())
        assert getattr(explorers, name)(preset).values == explorer.values


def test_ranking_controls_stay_consistent_through_edits():
    explorer = explorers.ranking("Perfect")
    explorer.set(k=5)
    press_button(explorer, "it up")
    assert explorer.values == {"n": 10, "r": 4, "ranking": "1 1 1 0 1 0 0 0 0 0", "k": 4}
    press_button(explorer, "Flip item k")
    explorer.set(n=3)
    assert explorer.values == {"n": 3, "r": 3, "ranking": "1 1 1", "k": 3}
    explorer.set(ranking="[0, 1]")
    press_button(explorer, "Flip item k")
    assert "only relevant item" in explorer.sentence and "= 1/2" in explorer.sentence
    explorer.set(ranking="0 <b>")
    assert "zeros and ones" in explorer.sentence and "AP" not in explorer.svg()
    explorer.set(n=20, r=15)
    assert explorer.values["ranking"].count("1") == 15
    explorer.set(ranking="1 " * 22, r=22)
    assert explorer.values["n"] == 22


def format_ranking(photos):
    return " ".join(
        ("N" if is_night else "D") + ("+" if is_relevant else "-")
        for _, _, is_relevant, is_night in photos
    )


@pytest.mark.parametrize("name", ["day_and_night", "two_models"])
def test_score_editor_ranking_matches_picture_and_checker(name):
    editor, rng, statuses = getattr(explorers, name)(), np.random.default_rng(0), set()
    exercise = exercises.own_paradox_1 if name == "day_and_night" else exercises.own_paradox_2
    for iteration in range(12):
        if iteration % 6 == 0:
            editor.preset(next(iter(editor.presets)))
        frame = editor.player.frame
        path = rng.choice(frame["grips"])["tracks"][0]
        value = int(rng.choice(path["stops"] or range(-40, 1, 2)))
        next_frame = editor._render_requested_frame(
            json.dumps([frame["values"], [*path["gesture"], value]])
        )
        editor.set(**dict(zip(editor.controls, next_frame["values"], strict=True)))

        rankings = np.atleast_1d(editor.ranking)
        for ax, ranking in zip(editor.figure().axes, rankings, strict=True):
            photos = sorted(get_photos(ax))  # (x, y, is_relevant, is_night)
            axis_photos = [photo for photo in photos if photo[1] > -2]
            pooled_photos = [photo for photo in photos if photo[1] < -2]
            assert format_ranking(reversed(axis_photos)) == format_ranking(pooled_photos) == ranking
            scores = {score for score, *_ in axis_photos}
            assert len(scores) == 8 and min(scores) >= 0 and max(scores) <= 100
        verdict = exercise.check(editor.ranking).status
        assert (verdict == "right") == bool(re.search("is below|Reversal", editor.sentence))
        statuses.add(verdict)
    editor.preset(next(iter(editor.presets)))
    assert "wrong" in statuses and exercise.check(editor.ranking).status == "right"


def test_score_editor_drag_reaches_every_available_rank():
    editor = explorers.day_and_night()
    frame = editor.player.frame
    (path,) = next(handle for handle in frame["grips"] if "day tree 1" in handle["label"])["tracks"]
    results = (editor.spec.moves["place"](editor.values, "", 2, stop) for stop in path["stops"])
    assert len({editor.spec.render_frame(values).caption.sentence for values in results}) == 7


def test_area_rectangles_keep_bar_heights_and_sum_to_ap():
    def get_blue_rectangles(preset):
        shapes = explorers.area(preset).figure().axes[0].patches
        return [shape for shape in shapes if to_hex(shape.get_edgecolor()) == BLUE]

    for preset in (None, "All three"):
        assert [shape.get_xy()[:, 1].max() for shape in get_blue_rectangles(preset)] == approx(
            [1, 2 / 3, 1 / 2]
        )
    edges = np.array(
        [sorted(set(shape.get_xy()[:, 0])) for shape in get_blue_rectangles("All three")]
    )
    assert edges[1:, 0] == approx(edges[:-1, 1]) and np.ptp(edges) == approx(1)
    assert sum(map(compute_polygon_area, get_blue_rectangles("All three"))) == approx(13 / 18)


def test_reversal_map_shading_agrees_with_caption():
    explorer, rng, verdicts = explorers.reversal(), np.random.default_rng(0), []
    for _ in range(40):
        explorer.set(
            **{
                name: round(rng.uniform(slider.min + 0.01, slider.max - 0.01), 2)
                for name, slider in get_sliders(explorer).items()
            }
        )
        values = explorer.values
        if values["separation_1"] != values["separation_2"]:
            shaded_region = explorer.figure().axes[2].patches[0].get_path()
            verdicts.append(explorer.sentence.startswith("Reversal"))
            assert (
                shaded_region.contains_point((values["shift_1"], values["separation_2"]))
                == verdicts[-1]
            )
    assert 0 < sum(verdicts) < len(verdicts)


def test_repeated_updates_use_constant_memory():
    explorer = explorers.pooling()
    slider, sizes = explorer.controls["night_shift"], []
    for step in range(1000):
        slider.value = -(step % 51) / 100
        if step == 796:
            tracemalloc.start()
        if step in (898, 999):
            gc.collect()
            sys._clear_internal_caches()  # the type cache fills slowly, up to a fixed size
            sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[1] == approx(sizes[0], abs=60_000)  # one kept frame would be 7 kB a step
    slider.value = -0.5
    assert explorer.player.frame == explorers.pooling("Paradox 1").player.frame


def test_unknown_preset_and_control_names_are_rejected():
    with pytest.raises(ValueError, match="Unknown preset.*'Paradox 1'"):
        explorers.pooling("paradox")
    with pytest.raises(ValueError, match="Unknown control.*'night_shift'"):
        explorers.pooling().set(shift=1)


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("pooling", {"day_shift": -0.1, "night_shift": -2}, "night_shift .* from -0.55 to 0,"),
        ("pooling", {"day_shift": float("nan")}, "from -0.55 to 0,"),
        ("pooling", {"day_shift": "low"}, "from -0.55 to 0,"),
        ("baselines", {"n": 2, "r": 3}, "r .* from 1 to 2,"),
        ("ranking", {"n": 3, "k": 4}, "k .* from 1 to 3,"),
        ("ranking", {"ranking": "1 0 1", "n": 8}, "does not fit the other values"),
        ("ranking", {"n": 3.7}, "must be an integer from 1 to 24,"),
        ("ranking", {"n": 3, "ranking": [1, 0]}, "must be a str"),
        ("threshold", {"focus": "F1"}, "one of 'all'"),
        ("audit", {"label": "species", "group": "nest"}, "one of None, 'species'"),
    ],
)
def test_set_rejects_invalid_values_atomically(name, values, message):
    explorer = getattr(explorers, name)()
    before = explorer.values, explorer.sentence
    with pytest.raises(ValueError, match=message):
        explorer.set(**values)
    assert (explorer.values, explorer.sentence) == before
