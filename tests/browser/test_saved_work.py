"""A student's work in JupyterLab survives a save, a reload, a new kernel and Run All."""

import shutil

import nbformat
from playwright.sync_api import expect

from tests.support.page import locate_caption
from tools import lab

SETUP_SOURCE = "from apteach import exercises, explorers, predictions"
DOCUMENT_CONTEXT_JS = "jupyterapp.shell.currentWidget.context"


def read_saved_text(page, server):
    path = server.root_directory / page.evaluate(f"{DOCUMENT_CONTEXT_JS}.path")
    return str(nbformat.read(path, as_version=4))


def save_with_keyboard(page, server, expected_text):
    """Press Ctrl+S once, and wait until the saved file contains `expected_text`."""
    page.keyboard.press("Control+s")
    for _ in range(300):
        page.wait_for_timeout(100)
        is_dirty = page.evaluate(f"{DOCUMENT_CONTEXT_JS}.model.dirty")
        if not is_dirty and expected_text in read_saved_text(page, server):
            return
    raise AssertionError(f"{expected_text!r} was not saved")


def reload_page(page):
    page.reload()
    lab.wait_until_idle(page)


def drag_night_row(cell, offset_x):
    box = cell.get_by_role("slider", name="night photos").bounding_box()
    x, y = box["x"] + 6, box["y"] + box["height"] / 2
    mouse = cell.page.mouse
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + offset_x, y, steps=4)
    mouse.up()


def upload_scores(page, second_positive_score):
    content = f"label,score\n1,0.9\n0,0.7\n1,{second_positive_score}\n".encode()
    page.locator(".apteach input[type=file]").set_input_files(
        {"name": "mine.csv", "mimeType": "text/csv", "buffer": content}
    )


def test_prediction_and_explorer_state_persist_across_reload_and_new_kernel(open_notebook, server):
    lesson = nbformat.read(server.root_directory / "05-paradox-1.ipynb", as_version=4)
    all_sources = [cell.source for cell in lesson.cells if cell.cell_type == "code"]
    sources = [source for source in all_sources if "night_sinks" in source or "board" in source]
    check_source = "exercises.own_paradox_1.check(board.ranking)"
    name = lab.write_notebook(server, SETUP_SOURCE, *sources, check_source)
    page = open_notebook(name)
    page.set_viewport_size({"width": 1280, "height": 1400})
    lab.run_all(page)
    expect(page.get_by_text("✗ Not yet.")).to_be_visible()
    lab.run_command(page, "docmanager:save")
    page.get_by_role("button", name="Night far down").click()
    expect(page.locator(".apteach-still", has_text="49/60")).to_be_attached()
    page.get_by_role("button", name="Only night's falls").click()
    expect(page.get_by_text("You said: “Only night's falls”")).to_be_attached()

    # The kernel has recorded those clicks, but the file that is reloaded has not.
    reload_page(page)
    expect(page.get_by_text("You said: “Only night's falls”")).to_be_attached()
    page.get_by_role("button", name="Only the pooled one falls").click()
    save_with_keyboard(page, server, "You said: “Only the pooled one falls”")
    explorer_cell = lab.show_cell(page, "day_and_night")
    expect(locate_caption(explorer_cell)).to_contain_text("49/60")
    expect(explorer_cell.locator(".apteach-still")).to_contain_text("49/60")
    lab.drag_slider(explorer_cell, "night shift", 1)
    expect(locate_caption(explorer_cell)).to_contain_text("is level with")
    drag_night_row(explorer_cell, -60)
    expect(locate_caption(explorer_cell)).to_contain_text("is below both groups")
    caption_text = locate_caption(explorer_cell).inner_text()
    save_with_keyboard(page, server, caption_text)

    page = open_notebook(name)  # with a new kernel
    expect(page.get_by_text("● Only the pooled one falls")).to_be_visible()
    expect(page.get_by_text("Error displaying widget").first).to_be_hidden()
    lab.run_all(page)
    expect(page.get_by_text("✓ Right.")).to_be_visible()
    expect(page.get_by_text("● Only the pooled one falls")).to_be_hidden()
    expect(page.locator(".apteach button.mod-active")).to_have_text("Only the pooled one falls")
    feedback = page.get_by_text("You said: “Only the pooled one falls”")
    expect(feedback).to_be_hidden()
    page.locator("summary", has_text="Tried it?").click()
    expect(feedback).to_be_visible()
    expect(locate_caption(page)).to_have_text(caption_text)
    page.get_by_role("button", name="Reset").click()
    expect(locate_caption(page)).not_to_contain_text("is below both groups")


def test_upload_result_is_saved_after_reload_without_extension(browser, server):
    name = lab.write_notebook(server, SETUP_SOURCE, "explorers.audit()")
    with lab.open_notebook_page(browser, server, name) as page:
        lab.run_all(page)
        upload_scores(page, 0.4)
        save_with_keyboard(page, server, "AP is 0.8333")
        page.route("**/extensions/apteach/**", lambda route: route.abort())
        reload_page(page)
        assert page.evaluate("window._JUPYTERLAB.apteach === undefined")
        upload_scores(page, 0.8)
        save_with_keyboard(page, server, "AP is 1.0000")
        assert "0.8333" not in read_saved_text(page, server)

        page.evaluate(f"{DOCUMENT_CONTEXT_JS}.sessionContext.restartKernel()")
        lab.run_all(page)
        expect(locate_caption(page)).to_contain_text("mine.csv")
        expect(locate_caption(page)).to_contain_text("AP is 1.0000")
        expect(page.get_by_text("kept this result, but not the file")).to_be_visible()
        page.get_by_role("button", name="Paradox 1").click()
        expect(locate_caption(page)).to_contain_text("0.7670")


def test_input_in_one_tab_does_not_write_metadata_in_another(run_cells, browser, server):
    page = run_cells(SETUP_SOURCE, "predictions.rarer")
    lab.run_command(page, "docmanager:save")
    with lab.open_notebook_page(
        browser, server, page.evaluate(f"{DOCUMENT_CONTEXT_JS}.path")
    ) as other_page:
        button = other_page.get_by_role("button", name="Recall")
        expect(button).to_be_visible()
        page.get_by_role("button", name="Recall").click()
        expect(page.get_by_text("● Recall")).to_be_attached()
        expect(button).to_contain_class("mod-active")
        lab.evaluate_in_kernel(
            other_page, "0"
        )  # A barrier: the reply arrives after the widget update.
        assert (
            other_page.evaluate(f"{DOCUMENT_CONTEXT_JS}.model.cells.get(1).metadata.apteach")
            is None
        )
        assert (
            page.evaluate(f"{DOCUMENT_CONTEXT_JS}.model.cells.get(1).metadata.apteach") is not None
        )


def test_multiple_choice_works_without_execution_and_persists(open_notebook, server):
    shutil.copy(
        server.root_directory / "06-paradox-2.ipynb", server.root_directory / "choices.ipynb"
    )
    page = open_notebook("choices.ipynb")
    cell = lab.show_cell(page, "exercises.which_model")
    for summary_text, expected_text in [
        ("Model 1, because", "Can this camera use two?"),
        ("Hint 1", "Hint 2"),
        ("Hint 2", "animals come at night"),
        ("Model 2, because", "✓ Right."),
    ]:
        expect(cell.get_by_text(expected_text)).to_be_hidden()
        cell.locator("summary", has_text=summary_text).press("Enter")
        expect(cell.get_by_text(expected_text)).to_be_visible()
    save_with_keyboard(page, server, "'exercises.which_model': 1")
    expect(cell.locator("summary", has_text="Model 2, because")).to_be_focused()
    expect(cell.get_by_text("animals come at night")).to_be_visible()

    for action in (reload_page, lab.run_all):
        action(page)
        cell = lab.show_cell(page, "exercises.which_model")
        expect(cell.get_by_text("✓ Right.")).to_be_visible()
        expect(cell.get_by_text("Can this camera use two?")).to_be_hidden()
    cell.locator("summary", has_text="Model 1, because").click()
    save_with_keyboard(page, server, "'exercises.which_model': 0")


def test_step_inputs_are_checked_and_saved_regardless_of_focus(run_cells, server):
    page = run_cells(SETUP_SOURCE, "exercises.ap_by_hand.check(0.123)")
    page.locator("summary", has_text="Hint 1").click()
    save_with_keyboard(page, server, "Not yet")

    page.get_by_text("Work it out together", exact=True).click()
    status = page.locator(".apteach [role=status]")
    for label, input_text, expected_text in [
        (
            "The ranks",
            "1 3 4 6",
            "Step 1. The ranks of the relevant items: Your number 1 (1) is not right",
        ),
        ("The ranks", "2, 4, 5, 7", "Step 2 of 3"),
        ("precision", "1/2 2/4 <b>3</b>", "<b>3</b>"),
        ("precision", "1/2 + 2/4 + 3/6 + 4/7", "How many of the first 5 are relevant"),
        ("precision", "1/2 0.5 3 / 5 0.571", "Step 3 of 3"),
        ("divided", "7", "How many relevant items are there in all?"),
    ]:
        page.get_by_label(label).fill(input_text)
        page.get_by_label(label).press("Enter")
        expect(status).to_contain_text(expected_text)
    page.get_by_label("divided").fill("4")
    save_with_keyboard(page, server, "divided by: 4")

    page.evaluate(f"{DOCUMENT_CONTEXT_JS}.sessionContext.restartKernel()")
    expect(page.get_by_label("The ranks")).to_have_css("pointer-events", "none")
    lab.run_all(page)
    expect(status).to_contain_text("Every step is right")
    expect(page.get_by_label("The ranks")).to_have_value("2, 4, 5, 7")
