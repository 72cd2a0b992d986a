"""Answers are checked by Python in a worker. unit/tools/site/test_session.py tests that Python."""

import pytest
from playwright.sync_api import expect

from apteach import exercises
from apteach.exercises.practice_problems.kinds import KINDS
from tests.support.site_forms import list_attempts, read_solutions, send_request

LOAD_TIMEOUT_MS = 90_000  # for anything that may have to wait for a new worker
RUNTIME_FILES = "**/_static/python/*.bin"
RECORD_WORKERS = """
    globalThis.workers = [];
    Worker = class extends Worker {
        constructor(...parameters) { workers.push(super(...parameters)); }
    };
"""
SEND_REQUESTS = """async (requests) => {
    const [worker] = workers, replies = [];
    for (const request of requests) {
        let printed = "";
        const { reply, error } = await new Promise((resolve) => {
            worker.onmessage = ({ data }) =>
                data.printed ? (printed += data.printed) : resolve(data);
            worker.postMessage(request);
        });
        replies.push(error ?? { ...reply, printed });
    }
    return replies;
}"""


@pytest.fixture
def open_lesson(browser, base_url):
    """Open a lesson over HTTP. An uncaught error, or a request to another host, fails the test."""
    errors, urls = [], []
    with browser.new_context() as context:
        context.on("weberror", lambda event: errors.append(event.error.message))
        context.on("request", lambda request: urls.append(request.url))
        context.add_init_script(RECORD_WORKERS)
        page = context.new_page()

        def open_by_name(name):
            page.goto(f"{base_url}notebooks/{name}.html")
            return page

        yield open_by_name
    assert errors == []
    assert [url for url in urls if not url.startswith((base_url, "blob:", "data:"))] == []


def locate_form(page, key):
    return page.locator(f"#exercise-{key} form.answer").first


def submit_text(form, text):
    form.get_by_role("textbox").fill(text)
    form.get_by_role("textbox").press("Enter")


def submit_code(form, source):
    form.scroll_into_view_if_needed()
    form.locator(".cm-content").fill(source)
    form.locator(".cm-content").press("Shift+Enter")


def expect_status(form, text):
    expect(form.get_by_role("status")).to_contain_text(text, timeout=LOAD_TIMEOUT_MS)


def test_the_browser_replies_as_cpython_does(open_lesson):
    requests = [request for attempts in list_attempts().values() for request in attempts]
    for key in ["mock_exam/1", *(f"practice/{kind}/1" for kind in KINDS)]:
        requests.append({"action": "render_problems", "key": key})
        requests.append({"action": "warm_up", "page": "recap", "key": key})
    source = "import numpy.fft, numpy.linalg, numpy.ma, collections, decimal, random, statistics"
    target = {"action": "run_code", "page": "01-rankings", "key": "own_ap"}
    requests.append(target | {"sources": {"own_ap": source}})
    page = open_lesson("00-start")
    page.wait_for_function(
        "performance.getEntriesByName('apteach-warmed-up').length", timeout=LOAD_TIMEOUT_MS
    )
    for request, reply in zip(requests, page.evaluate(SEND_REQUESTS, requests), strict=True):
        assert reply == send_request(request), request


def test_a_number_is_checked_with_steps_and_kept(open_lesson):
    page = open_lesson("01-rankings")
    form, steps = locate_form(page, "q2"), page.locator("#exercise-q2 .steps")
    expect(steps).to_be_hidden()
    submit_text(form, "1/9 + 2/10 + 3/11 / 3")
    expect_status(form, "brackets")
    steps.locator("summary").click()
    first_step, second_step, *_ = steps.locator("form").all()
    expect(second_step).to_be_hidden()
    submit_text(first_step, "9 10 11")
    expect(second_step.get_by_role("textbox")).to_be_focused()
    page.keyboard.type("1/9")

    submit_text(form, "1/3 (1/9 + 2/10 + 3/11)")
    expect_status(form, "Right")
    page.route(RUNTIME_FILES, lambda route: route.abort())  # Restoring needs no Python.
    page.reload()
    expect_status(form, "Right")
    expect(second_step.get_by_role("textbox")).to_have_value("1/9")
    form.get_by_role("textbox").press("0")
    expect(form.get_by_role("status")).to_be_empty()


def test_a_failed_download_is_retried_and_a_formula_is_typeset(open_lesson):
    page = open_lesson("02-worst-and-chance")
    page.route(RUNTIME_FILES, lambda route: route.abort())
    page.reload()
    form = locate_form(page, "q4")
    submit_text(form, "R/N")
    expect_status(form, "could not be downloaded")
    page.unroute(RUNTIME_FILES)
    form.get_by_role("button").click()
    expect_status(form, "Right")
    form.get_by_role("textbox").fill(r"\frac{R}{N + 1}")
    expect(form.locator(".preview mfrac")).to_have_text("RN+1")


def test_code_that_never_ends_gets_a_verdict_and_a_new_worker(open_lesson):
    page = open_lesson("01-rankings")
    page.clock.install()
    helper_form, form = locate_form(page, "own_precision"), locate_form(page, "own_ap")
    helper_form.scroll_into_view_if_needed()
    helper_form.locator(".cm-content").clear()
    page.keyboard.type("def precision_at(labels, k):\nreturn sum(labels[:k]) / k")
    page.keyboard.press("Shift+Enter")
    expect_status(helper_form, "Right")

    source = "print('started')\nsum(__import__('itertools').count())"
    submit_code(form, source)
    expect(form.locator(".printed")).to_have_text("started")
    page.clock.fast_forward(20_000)
    expect_status(form, "was stopped after")
    expect(form.locator("textarea")).to_have_value(source)
    submit_code(form, "blocks = []\nwhile True: blocks.append(bytes(10**7))")
    expect_status(form, "too much memory")
    submit_code(form, read_solutions()["own_ap"])
    expect_status(form, "Right")
    assert page.evaluate("workers.length") == 3

    form = locate_form(open_lesson("10-which-metric"), "own_auc")
    submit_code(form, "print(my_ap([0, 1]))\nwhile True: pass")
    expect(form.locator(".printed")).to_have_text(
        "my_ap is the function that you wrote in lesson 01.\n0.5", timeout=LOAD_TIMEOUT_MS
    )
    form.get_by_role("button", name="Stop").click()
    expect_status(form, "Stopped")
    form.locator(".cm-content").press("Escape")
    page.keyboard.press("Tab")
    expect(form.get_by_role("button", name="Run and check")).to_be_focused()


def test_practice_keeps_its_kind_seed_and_answer(open_lesson):
    page = open_lesson("01-rankings")
    practice, form = page.locator("#exercise-practice"), locate_form(page, "practice")
    practice.get_by_label("Kind").select_option("ties")
    practice.get_by_role("button", name="New problem").click()
    expect(form).to_have_attribute("data-key", "practice/ties/2", timeout=LOAD_TIMEOUT_MS)
    answer = str(exercises.practice(2, "ties").answer)
    submit_text(form, answer)
    expect_status(form, "Right")
    page.reload()
    expect(form.get_by_role("textbox")).to_have_value(answer, timeout=LOAD_TIMEOUT_MS)


def test_an_exam_is_scored_only_by_its_button(open_lesson):
    page = open_lesson("recap")
    form = locate_form(page, "mock_exam")
    form.get_by_role("textbox").first.fill(str(exercises.mock_exam(1).problems[0].answer))
    page.keyboard.press("Enter")
    expect(form.get_by_role("textbox").nth(1)).to_be_focused()
    form.get_by_role("button", name="Hand in").click()
    expect_status(form, "1 of 6")


def test_a_page_from_disk_says_how_to_serve_the_site(open_page):
    page = open_page("notebooks/01-rankings.html")
    form = locate_form(page, "q2")
    expect_status(form, "--serve")
    submit_text(form, "1/2")
    expect_status(form, "--serve")
    page.locator("#exercise-q2").get_by_text("Hint 1 of").click()
    expect(page.get_by_text(exercises.q2.hints[0])).to_be_visible()


def test_a_new_seed_clears_the_verdict_of_the_closing_case(open_lesson):
    page = open_lesson("10-which-metric")
    case_form, seed_form = locate_form(page, "case"), page.locator("form[data-defines]")
    submit_code(case_form, read_solutions()["case"])
    expect_status(case_form, "Right.")
    submit_code(seed_form, "case = exercises.case(seed=1403)\ncase")
    expect(case_form.get_by_role("status")).to_be_empty()
    page.reload()
    expect_status(seed_form, "Run this code")
    expect(case_form.get_by_role("status")).to_be_empty()
    expect(case_form.locator("textarea")).to_have_value(read_solutions()["case"])
