"""Drag handles, operated by mouse, touch and keyboard over a slow link."""

import re
from itertools import pairwise

import psutil
import pytest
from playwright.sync_api import expect

from apteach import explorers
from tests.support.page import (
    IMPORT_EXPLORERS,
    drag_with_mouse,
    drag_with_touch,
    get_center,
    hold_and_drag_with_touch,
    locate_caption,
    locate_drag_handle,
)
from tools import lab

NAMES = [
    "ranking",
    "threshold",
    "linear_classifier",
    "pooling",
    "reversal",
    "two_models",
    "overlap",
    "detection",
    "pairs",
]


@pytest.fixture(scope="module")
def page(browser, server):
    cells = (f"{name} = explorers.{name}()\n{name}" for name in NAMES)
    with lab.run_new_notebook(
        browser, server, IMPORT_EXPLORERS, *cells, throttled=True, has_touch=True
    ) as page:
        yield page


def show_explorer(page, name):
    cell = lab.show_cell(page, f"explorers.{name}")
    cell.get_by_role("button", name="Reset").click()
    expect(locate_caption(cell)).to_have_text(getattr(explorers, name)().sentence)
    return cell


def get_tick_center(cell, text, index=0):
    """Return the center of an axis tick's label."""
    return get_center(
        cell.locator(".apteach-picture text", has_text=re.compile(f"^{text}$")).nth(index)
    )


def drag_slowly(page, start, *waypoints):
    """Drag with the mouse in steps of at most two pixels."""
    page.mouse.move(start.real, start.imag)
    page.mouse.down()
    for source, target in pairwise([start, *waypoints]):
        page.mouse.move(target.real, target.imag, steps=1 + int(abs(target - source) / 2))
    page.mouse.up()


def wait_for_values(page, cell, name, **values):
    expected = getattr(explorers, name)()
    expected.set(**values)
    expect(locate_caption(cell)).to_have_text(expected.sentence)
    expect(cell.locator(".apteach-player")).to_have_attribute("aria-busy", "false")
    for _ in range(30):  # a prefetched frame shows before the kernel has the new values
        if lab.evaluate_in_kernel(page, f"{name}.values") == pytest.approx(expected.values):
            break
    page.wait_for_timeout(100)
    assert lab.evaluate_in_kernel(page, f"{name}.values") == pytest.approx(expected.values)


parametrize_input_device = pytest.mark.parametrize("drag", [drag_with_mouse, drag_with_touch])


@parametrize_input_device
def test_ranking_item_moves_on_drag_and_flips_on_click(page, drag):
    cell = show_explorer(page, "ranking")
    drag(page, *(get_center(locate_drag_handle(cell, f"rank {rank},")) for rank in (8, 5, 2)))
    wait_for_values(page, cell, "ranking", ranking="1 1 0 0 1 1 0 0 0 0", k=2)
    for rank in (10, 9, 1):  # with no wait for the frames between
        drag(page, get_center(locate_drag_handle(cell, f"rank {rank},")))
    wait_for_values(page, cell, "ranking", ranking="0 1 0 0 1 1 0 0 1 1", k=1)


def test_arrow_keys_move_ranking_item_and_focus_follows(page):
    cell, cell_count = show_explorer(page, "ranking"), page.locator(".jp-Cell").count()
    locate_drag_handle(cell, "rank 8,").focus()
    for _ in range(5):
        page.keyboard.press("ArrowLeft")
    wait_for_values(page, cell, "ranking", ranking="1 0 1 0 1 1 0 0 0 0", k=3)
    expect(locate_drag_handle(cell, "rank 3, relevant")).to_be_focused()
    for key in ("Space", "Tab", "Enter"):
        page.keyboard.press(key)
    wait_for_values(page, cell, "ranking", ranking="1 0 0 1 1 1 0 0 0 0", k=4)
    assert page.locator(".jp-Cell").count() == cell_count


def test_threshold_and_density_handles_follow_pointer(page):
    cell = show_explorer(page, "threshold")
    unit = get_tick_center(cell, "1.0").real - get_tick_center(cell, "0.0").real
    line = get_center(locate_drag_handle(cell, "threshold"))
    assert line.real == pytest.approx(get_tick_center(cell, "0.0").real + 0.55 * unit, abs=1.5)
    drag_with_mouse(page, line + 30j, line + 30j - 0.1 * unit, line + 60j - 0.25 * unit)
    wait_for_values(page, cell, "threshold", threshold=0.3)

    cell = show_explorer(page, "pooling")
    unit = get_tick_center(cell, "1.0").real - get_tick_center(cell, "0.0").real
    densities = get_center(locate_drag_handle(cell, "night score distributions"))
    drag_with_mouse(page, densities, densities - 0.2 * unit, densities - 0.5 * unit)
    wait_for_values(page, cell, "pooling", night_shift=-0.5)
    marker = get_center(locate_drag_handle(cell, "day relevant distribution"))
    drag_with_mouse(page, marker, marker - 0.1 * unit)
    wait_for_values(page, cell, "pooling", night_shift=-0.5, day_separation=0.1)


@pytest.mark.parametrize("drag", [hold_and_drag_with_touch, drag_slowly])
def test_linear_classifier_handles_set_angle_length_and_bias(page, drag):
    cell = show_explorer(page, "linear_classifier")
    unit = (get_tick_center(cell, "3").real - get_tick_center(cell, "0").real) / 3
    marker = get_center(locate_drag_handle(cell, "weight vector w"))
    tip = marker - 0.3 * unit * complex(-0.1736, -0.9848)  # at 100 degrees
    origin = tip - unit * complex(-0.1736, -0.9848)
    drag(page, marker, marker + 10, marker - tip + origin + unit)
    wait_for_values(page, cell, "linear_classifier", angle=0)
    marker = get_center(locate_drag_handle(cell, "weight vector w"))
    drag(page, marker, marker + 0.4 * unit, marker + unit)
    wait_for_values(page, cell, "linear_classifier", angle=0, length=2)
    drag(page, origin + 2j * unit, origin + 2j * unit + 0.5 * unit)
    wait_for_values(page, cell, "linear_classifier", angle=0, length=2, b=-1)


@parametrize_input_device
def test_reversal_map_click_sets_both_sliders(page, drag):
    cell = show_explorer(page, "reversal")
    box = locate_drag_handle(cell, "map").bounding_box()
    drag(page, complex(box["x"] + box["width"] * 5 / 55, box["y"] + box["height"] * 2 / 3))
    wait_for_values(page, cell, "reversal", shift_1=-0.5, separation_2=0.1)


def test_score_editor_drags_row_or_single_photo(page):
    cell = show_explorer(page, "two_models")
    unit = (get_tick_center(cell, "100").real - get_tick_center(cell, "0").real) / 100
    marker = get_center(locate_drag_handle(cell, "model 1 night photos").locator("path").last)
    drag_with_mouse(page, marker, marker - 10 * unit, marker - 40 * unit)
    expect(locate_caption(cell)).to_contain_text("Reversal")
    photo = get_center(locate_drag_handle(cell, "model 2 day tree 1"))
    drag_with_mouse(page, photo, photo - 30 * unit, photo - 60 * unit)
    scores = "91 71 21 51 86 56 66 46"
    wait_for_values(page, cell, "two_models", night_shift_1=-40, scores_2=scores)


@pytest.mark.parametrize("drag", [hold_and_drag_with_touch, drag_slowly])
def test_overlap_handles_move_and_resize_box(page, drag):
    cell = show_explorer(page, "overlap")
    unit = (get_tick_center(cell, "24").real - get_tick_center(cell, "0").real) / 24
    box = get_center(locate_drag_handle(cell, "your box"))
    drag(page, box, box + unit, box + (3 + 2j) * unit)
    wait_for_values(page, cell, "overlap", left=5, top=5)
    marker = get_center(locate_drag_handle(cell, "its corner"))
    drag(page, marker, marker - 1j * unit, marker + (1 - 2j) * unit)
    wait_for_values(page, cell, "overlap", left=5, top=5, width=7, height=2)


def test_detection_curve_click_selects_box(page):
    cell = show_explorer(page, "detection")
    cell.get_by_role("button", name="Night, detector 1").click()
    expect(locate_caption(cell)).to_contain_text("0.751")
    # The handle spans recall from -0.02 to 1.04, and precision from 0 to 1.05.
    box = locate_drag_handle(cell, "PR curve").bounding_box()
    x, y = (0.02 + 24 / 48) / 1.06, 1 - 24 / 30 / 1.05
    drag_with_mouse(page, complex(box["x"] + x * box["width"], box["y"] + y * box["height"]))
    expected = explorers.detection("Night, detector 1")
    wait_for_values(page, cell, "detection", **expected.spec.moves["pick"](expected.values, 30))
    page.keyboard.press("ArrowRight")
    wait_for_values(page, cell, "detection", **expected.spec.moves["pick"](expected.values, 31))


@pytest.mark.parametrize(
    ("name", "label", "keys", "values"),
    [
        ("threshold", "threshold line", "Left Left", {"threshold": 0.53}),
        (
            "linear_classifier",
            "weight vector w",
            "Right Up Up Right",
            {"angle": 110, "length": 1.2},
        ),
        (
            "linear_classifier",
            "weight vector w",
            "Down " * 10 + "Right Up",
            {"angle": 105, "length": 0.1},
        ),
        ("linear_classifier", "boundary", "Left", {"b": -0.1}),
        ("overlap", "your box", "Right Up Up", {"left": 3, "top": 1}),
        ("pairs", "night photos", "Left Left", {"night_shift": -4}),
        ("pairs", "threshold line", "Right", {"threshold": 77}),
        ("pooling", "night score distributions", "Right Left Left", {"night_shift": -0.02}),
        ("reversal", "map", "Left Down Left", {"shift_1": -0.02, "separation_2": 0.11}),
        ("two_models", "model 1 day cat 1", "Left Left", {"scores_1": "87 81 71 61 88 78 68 58"}),
    ],
)
def test_arrow_keys_step_handle_values(page, name, label, keys, values):
    cell = show_explorer(page, name)
    locate_drag_handle(cell, label).focus()
    for key in keys.split():
        page.keyboard.press(f"Arrow{key}")
    wait_for_values(page, cell, name, **values)


def test_drag_uses_prefetched_frames_after_hover(page):
    cell = show_explorer(page, "ranking")
    start, end = (get_center(locate_drag_handle(cell, f"rank {rank},")) for rank in (1, 10))
    page.mouse.move(start.real, start.imag)
    page.wait_for_timeout(1200)
    kernel = psutil.Process(lab.evaluate_in_kernel(page, "__import__('os').getpid()"))
    kernel.suspend()
    try:
        drag_with_mouse(page, start, end)
        expect(locate_caption(cell)).to_contain_text("(1/3 + 2/4 + 3/7 + 4/10)")
    finally:
        kernel.resume()


def test_drag_handle_works_on_exported_page(browser, tmp_path):
    (tmp_path / "page.html").write_text(explorers.pooling().page("night_shift"), encoding="utf-8")
    with browser.new_page() as page:
        page.goto((tmp_path / "page.html").as_uri())
        # The sliders of the other handles are not on this page.
        expect(locate_drag_handle(page, "distribution")).to_have_count(1)
        start = get_center(locate_drag_handle(page, "night score distributions"))
        drag_with_mouse(page, start, start - 300)
        expect(locate_caption(page)).to_contain_text("Pooled AP 0.796")
        expect(page.locator("output")).to_have_text("−0.55")
