"""The interactive parts of the site give the same results as Python does in a notebook."""

import re
from functools import cache
from random import Random

import pytest
from playwright.sync_api import expect

from apteach import exercises, explorers, predictions
from tests.support.page import drag_with_mouse, get_center, locate_caption, locate_drag_handle
from tools import build
from tools.site.parts import get_cell_program

PAGES = {source.stem[:2]: f"notebooks/{source.stem}.html" for source in build.SOURCES}
CODE = {
    source.stem[:2]: [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    for source in build.SOURCES
    for notebook in list(build.make_editions(source, "site").values())[:1]
    if source.stem[0].isdigit()
}
PROGRAMS = {
    lesson: list(filter(None, map(get_cell_program, cells))) for lesson, cells in CODE.items()
}
EXPLORERS = [
    (lesson, index, re.search(r"explorers\..*", program)[0])
    for lesson, programs in PROGRAMS.items()
    for index, program in enumerate(code for code in programs if "explorers." in code)
]
SET_SLIDER = """(input, value) => {
    const stops = Object.fromEntries(JSON.parse(input.closest('.apteach').lastChild.text).controls);
    if (!stops[input.name].includes(value)) throw Error(`${input.name} has no stop at ${value}`);
    input.value = stops[input.name].indexOf(value);
    input.dispatchEvent(new Event('input'));
}"""


@pytest.fixture(scope="module")
def get_lesson_page(browser, site_directory):
    """Load each lesson once for all the tests here. No script may fail on it."""
    errors = []
    with browser.new_context() as context:
        context.on("weberror", lambda event: errors.append(event.error.message))

        @cache
        def get_page(lesson):
            page = context.new_page()
            page.goto((site_directory / PAGES[lesson]).as_uri())
            return page

        yield get_page
    assert errors == []


def locate_explorer(page, index):
    explorer = page.locator(".live:has(.apteach)").nth(index)
    explorer.locator(".apteach").evaluate(
        "root => { root.rewind(); root.scrollIntoView({block: 'center', behavior: 'instant'}) }"
    )
    return explorer


def wait_until_idle(explorer):
    expect(explorer.locator(".apteach-player")).to_have_attribute("aria-busy", "false")


def extract_texts(svg):
    return re.findall(r">([^<]+)</text>", svg.replace("&gt;", ">"))


# Takes two random numbers per step, which pick a control and its value. Records each result.
RANDOM_WALK = """async (root, randomPairs) => {
    const fields = [...root.querySelectorAll('input, select, button:not(.apteach-sweep)')];
    const player = root.querySelector('.apteach-player'), steps = [];
    for (const [fieldDraw, valueDraw] of randomPairs) {
        const field = fields[Math.floor(fieldDraw * fields.length)];
        if (field.type == 'range') field.value = Math.floor(valueDraw * (+field.max + 1));
        if (field.options) field.selectedIndex = Math.floor(valueDraw * field.length);
        if (field.type == 'range' || field.options) field.dispatchEvent(new Event('input'));
        else field.click();
        for (const deadline = Date.now() + 30000; player.ariaBusy == 'true'; ) {
            if (Date.now() > deadline) throw Error(`No frame after moving ${field.outerHTML}`);
            await new Promise(resolve => setTimeout(resolve, 5));
        }
        steps.push({
            name: field.name,
            type: field.type,
            value: field.type == 'checkbox' ? field.checked
                : field.ariaValueText ?? (field.selectedOptions?.[0] ?? field).textContent,
            sentence: root.querySelector('.apteach-caption p').textContent,
            svg: root.querySelector('.apteach-picture > svg').innerHTML,
        });
    }
    return steps;
}"""


@pytest.mark.parametrize(("lesson", "index", "code"), EXPLORERS)
def test_random_control_changes_match_the_python_explorer(get_lesson_page, lesson, index, code):
    explorer, reference = (
        locate_explorer(get_lesson_page(lesson), index),
        eval(code, {"explorers": explorers}),
    )
    rng = Random(0)
    steps = explorer.evaluate(RANDOM_WALK, [[rng.random(), rng.random()] for _ in range(12)])
    k, previous_name, start_values = reference.values.get("k"), None, None
    for step in steps:
        name, value = step["name"], step["value"]
        if name and name == previous_name:  # as in a notebook, one slider's moves count as one
            reference.set(**start_values)
        previous_name, start_values = name, reference.values
        match step["type"]:
            case "range":
                reference.set(**{name: float(value.replace("−", "-"))})
            case "checkbox":
                reference.set(**{name: value})
            case "select-one":
                reference.set(**{name: dict(reference.controls[name].options)[value]})
            case _ if value == "Reset":
                reference.reset()
            case _:
                reference.preset(value)
        if k:  # on the site, the highlight stays
            reference.set(k=k)
        assert step["sentence"] == reference.sentence
        assert extract_texts(step["svg"]) == extract_texts(reference.svg())
    assert len({step["svg"] for step in steps}) > 1


def make_rank_drag(start, end):
    def drag(page, explorer):
        drag_with_mouse(
            page,
            *(get_center(locate_drag_handle(explorer, f"rank {rank},")) for rank in (start, end)),
        )

    return drag


def make_click(label, x_fraction=0.5, y_fraction=0.5):
    def click(page, explorer):
        box = locate_drag_handle(explorer, label).bounding_box()
        page.mouse.click(
            box["x"] + x_fraction * box["width"], box["y"] + y_fraction * box["height"]
        )

    return click


# Each "Predict" and "Try this", as buttons, sliders and gestures, with what the caption then says.
SCENARIOS = [
    (
        "00",
        0,
        [make_rank_drag(8, 2), make_click("rank 3,"), {"n": 7}],
        "(1/1 + 2/2 + 3/3 + 4/5 + 5/6) / 5",
    ),
    ("01", 0, [make_rank_drag(5, 1)], "0.679"),
    ("01", 0, [make_rank_drag(5, 1), "Perfect", {"n": 12}], "4/4) / 4 = 1"),
    ("01", 0, ["Worst", make_click("rank 6,"), make_click("rank 5,")], "(1/5 + 2/6 + 3/7"),
    ("02", 0, [{"n": 12, "r": 3}], "0.393"),
    ("02", 0, [{"n": 60, "r": 15}], "0.297"),
    ("02", 0, ["12 items, 3 relevant", "Mostly relevant"], "0.914"),
    ("03", 0, ["▶ Sweep"], "13/18"),
    ("03", 1, ["Reset", "▶ Sweep"], "At threshold 0.00, precision = TP / (TP + FP) = 0.500"),
    ("03", 1, [{"prevalence": 0.05}, {"separation": 0}], "AP = 0.050"),
    ("03", 1, ["Rare positives"], "AP = 0.538"),
    ("04", 0, [{"angle": 45, "b": 2}], "accuracy 0.400. The scores give AP 0.942"),
    ("04", 0, [{"b": 1, "length": 0}], "AP 0.400"),
    ("05", 0, [{"offset": 4}], "the trend falls"),
    ("05", 2, ["Paradox 1", {"day_shift": -0.5}], "Pooled AP 0.998"),
    ("05", 2, ["Paradox 1", {"night_size": 100}], "0.954"),
    ("05", 2, ["Paradox 1", {"night_size": 2000}], "0.768"),
    ("06", 0, [{"night_shift_1": -40}], "Reversal"),
    ("06", 1, [{"shift_1": -0.14}], "No reversal"),
    ("06", 1, [{"shift_1": -0.15}], "Reversal"),
    (
        "06",
        1,
        [make_click("map", 0.05 / 0.55, 1 - 0.07 / 0.3)],
        "Reversal: in both groups model 1 wins (0.998 against 0.836)",
    ),
    ("06", 1, ["Paradox 2", {"separation_2": 0.06}], "No reversal"),
    ("06", 1, ["Paradox 2", {"shift_2": -0.5}], "No reversal"),
    ("07", 0, ["By island"], "Torgersen"),
    ("07", 0, ["By island", "Paradox 2"], "Reversal"),
    ("08", 0, [make_click("rank 1,")], "from 0.9438"),
    ("08", 0, ["Interpolation lifts"], "to 0.6250"),
    ("09", 0, [{"left": 5}], "IoU 1/3"),
    ("09", 0, [{"left": 8, "height": 2}], "IoU 1/2"),
    ("09", 0, [{"left": 6, "top": 2, "width": 10, "height": 6}], "IoU 2/5"),
    ("09", 1, [{"nms_threshold": 0.6}], "AP = 29/36"),
    ("09", 1, ["Threshold 0"], "False negatives: 1"),
    ("09", 2, [{"darkness": 0.7}], "Pooled AP 0.751"),
    ("09", 2, ["Night, detector 1", make_click("box on", 0.49, 0.3)], "white box in day photo"),
    ("09", 2, ["Night, detector 1", {"threshold": 0.08}], "FN = 0"),
    ("09", 2, ["Night, detector 2"], "Pooled AP 0.849"),
    ("09", 2, [{"limit": 0.65}], "Pooled AP 1.000"),
    ("10", 0, ["Model 1, night far down", "Model 2"], "13 of 16"),
    ("10", 1, [{"copies": 10}], "AP 0.599"),
]


@pytest.mark.parametrize(("lesson", "index", "actions", "expected"), SCENARIOS)
def test_lesson_instructions_give_the_expected_caption(
    get_lesson_page, lesson, index, actions, expected
):
    page = get_lesson_page(lesson)
    explorer = locate_explorer(page, index)
    for action in actions:
        if isinstance(action, str):
            explorer.get_by_role("button", name=action, exact=True).click()
        elif isinstance(action, dict):
            for name, value in action.items():
                explorer.locator(f"[name={name}]").evaluate(SET_SLIDER, value)
        else:
            action(page, explorer)
        wait_until_idle(explorer)
    expect(locate_caption(explorer)).to_contain_text(expected, timeout=10_000)


def test_a_failed_pack_request_is_reported_and_retried(open_page, base_url):
    page = open_page("index.html")
    page.goto(base_url + PAGES["04"])
    page.route("**/packs/*", lambda route: route.abort())
    explorer = locate_explorer(page, 0)
    explorer.locator("[name=angle]").evaluate(SET_SLIDER, 270)
    expect(explorer.get_by_role("alert")).to_contain_text("could not be loaded")
    page.unroute("**/packs/*")
    explorer.locator("[name=angle]").evaluate(SET_SLIDER, 45)
    expect(locate_caption(explorer)).to_contain_text("AP 0.942")
    expect(explorer.get_by_role("alert")).to_have_count(0)


def test_predictions_and_choices_show_their_feedback(open_page):
    page = open_page(PAGES["06"])
    page.get_by_text("Tried it?").first.click()
    outcome = page.locator("[data-outcomes] > :visible").first
    expect(outcome).to_contain_text("You made no prediction")
    for option, reply in zip(predictions.winner.options, ["It is “", "So it is"], strict=True):
        page.get_by_role("radio", name=option).check()
        expect(outcome).to_contain_text(re.compile(f"You said: “{option}”.*{reply}"))
    for letter, text in exercises.which_model.options.items():
        page.get_by_text(text).click()
        reply = exercises.which_model.check(letter)
        verdict = page.locator("details[name][open] > div")
        expect(verdict).to_contain_text(reply.message.split("\n")[1])
        assert ("✓" in verdict.inner_text()) == (reply.status == "right")
