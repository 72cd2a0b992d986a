"""End-to-end tests of the lessons, in JupyterLab in Chromium."""

import shutil

import nbformat
import numpy as np
import psutil
import pytest
from playwright.sync_api import expect

from tests.support.page import IMPORT_EXPLORERS, capture_pixels, locate_caption, locate_picture
from tools import lab


def test_slider_drag_updates_picture_and_caption(open_notebook):
    page = open_notebook("05-paradox-1.ipynb")
    saved_image = lab.show_cell(page, "explorers.pooling()").get_by_role("img", name="Score dist")
    expect(saved_image).to_have_js_property("naturalWidth", 820)  # before anything has run
    lab.run_all(page)
    cell = lab.show_cell(page, "explorers.pooling()")
    expect(locate_caption(cell)).to_contain_text("Pooled AP 0.998")
    expect(cell.get_by_role("img", name="Score dist")).to_have_count(1)
    initial_svg, initial_bounds = locate_picture(cell).inner_html(), cell.bounding_box()

    lab.drag_slider(cell, "night shift", 0.09, release=False)
    expect(locate_caption(cell)).to_contain_text("Pooled AP 0.796 is below both groups")
    expect(locate_picture(cell)).to_contain_text("0.796")
    page.mouse.up()
    assert cell.bounding_box()["height"] == initial_bounds["height"]

    cell.get_by_role("button", name="Reset").click()
    expect(locate_caption(cell)).to_contain_text("Pooled AP 0.998")
    assert locate_picture(cell).inner_html() == initial_svg


def test_saved_copy_matches_live_picture_in_both_themes(open_notebook, browser, server):
    name = lab.write_notebook(server, IMPORT_EXPLORERS + "explorers.pooling()")

    def measure_backgrounds(page, image):
        backgrounds = []
        for theme in ("Dark", "Light"):
            lab.run_command(page, "apputils:change-theme", theme=f"JupyterLab {theme}")
            expect(page.locator("body")).to_have_css("color-scheme", theme.lower())
            expect(page.locator("#jupyterlab-splash")).to_have_count(0)
            backgrounds.append(np.median(capture_pixels(image)))
        return backgrounds

    page = open_notebook(name)
    lab.run_all(page)
    assert measure_backgrounds(page, locate_picture(page)) == [17, 255]
    page.get_by_role("button", name="Paradox 1").click()
    expect(page.locator(".apteach-still")).to_contain_text("0.796")
    expect(page.locator(".apteach-still")).to_be_hidden()
    lab.run_command(page, "docmanager:save")
    lab.close_documents(page)
    outputs = nbformat.read(server.root_directory / name, 4).cells[0].outputs
    (svg,) = (output.data["image/svg+xml"] for output in outputs if "image/svg+xml" in output.data)
    assert ">0.796</text>" in svg
    with lab.open_notebook_page(browser, server, name) as page:  # without the widgets' style sheets
        output = page.locator(".jp-OutputArea")
        expect(output.get_by_text("Error displaying widget")).to_be_hidden()
        assert measure_backgrounds(page, output.get_by_role("img", name="Score dist")) == [17, 255]
        text = output.inner_text()
        assert "0.796" in text and "For live controls" in text and "widget" not in text


@pytest.mark.parametrize("stop_method", ["restartKernel()", "shutdown()", "killed"])
def test_explorer_reports_stopped_kernel(run_cells, stop_method):
    page = run_cells(IMPORT_EXPLORERS + "explorers.simpson()")
    expect(locate_picture(page)).to_be_visible()
    if stop_method == "killed":
        psutil.Process(lab.evaluate_in_kernel(page, "__import__('os').getpid()")).kill()
        page.locator(".jp-Dialog .jp-mod-accept").click()
    else:
        page.evaluate(f"jupyterapp.shell.currentWidget.sessionContext.{stop_method}")
    expect(page.get_by_text("The kernel has stopped")).to_be_visible()
    expect(page.locator(".apteach-controls")).to_have_attribute("inert", "")
    expect(locate_picture(page)).to_be_visible()


@pytest.fixture
def audit_page(run_cells):
    return run_cells(IMPORT_EXPLORERS + "explorers.audit()")


def test_chunked_upload_works_after_rejected_upload(audit_page, tmp_path):
    file_input = audit_page.locator(".apteach input[type=file]")
    (tmp_path / "huge.csv").write_bytes(b"0" * 50_000_001)
    file_input.set_input_files(tmp_path / "huge.csv")
    expect(audit_page.get_by_text("over the upload limit of 50 MB")).to_be_visible()

    names = "<b>白天</b>", "$1 or $2"
    rows = f"1,0.9,{names[0]}\n0,0.7,{names[0]}\n1,0.4,{names[1]}\n0,0.2,{names[1]}\n"
    (tmp_path / "big.csv").write_text("label,score,group\n" + rows * 200_000, encoding="utf-8")
    assert (tmp_path / "big.csv").stat().st_size > 10 * 2**20  # Jupyter's limit for one message
    file_input.set_input_files(tmp_path / "big.csv")
    expect(locate_caption(audit_page)).to_contain_text("Pooled AP 0.8333 is below both groups")
    for name in names:
        expect(locate_caption(audit_page).locator("td", has_text=name)).to_be_visible()
        expect(locate_picture(audit_page).locator("text", has_text=name)).to_be_visible()


def test_upload_result_is_downloadable_and_saved(audit_page, server, tmp_path):
    audit_page.get_by_role("button", name="Paradox 1").click()
    expect(audit_page.get_by_label("second score").locator("option:checked")).to_have_text("(none)")
    audit_page.get_by_label("group", exact=True).select_option("island")
    expect(locate_caption(audit_page)).to_contain_text("Torgersen")

    (tmp_path / "mine.csv").write_text("label,score\n1,0.9\n0,0.7\n1,0.4\n")
    audit_page.locator(".apteach input[type=file]").set_input_files(tmp_path / "mine.csv")
    expect(locate_caption(audit_page)).to_contain_text("AP is 0.8333")
    for button, suffix, expected_content in [
        ("table", "csv", b",0.83333"),
        ("picture", "svg", b">0.8333<"),
    ]:
        with audit_page.expect_download() as download:
            audit_page.get_by_role("button", name=f"Download {button}").click()
        assert download.value.suggested_filename == f"mine-ap.{suffix}"
        assert expected_content in download.value.path().read_bytes()
    lab.run_command(audit_page, "docmanager:save")
    notebook_path = server.root_directory / audit_page.evaluate(
        "jupyterapp.shell.currentWidget.context.path"
    )
    text = notebook_path.read_text("utf-8")
    assert "AP is 0.8333" in text and "0.7670" not in text


def test_dollar_signs_in_table_are_not_typeset(open_notebook, server):
    source = "import apteach\napteach.by_group([1, 1], [2, 1], ['$a$ and $b$', '<i>x</i>'])"
    name = lab.write_notebook(server, source, "import IPython\nIPython.display.Math('x')")
    page = open_notebook(name)
    lab.run_all(page)
    expect(page.locator("mjx-container")).to_have_count(1)
    expect(page.locator("td:first-child")).to_have_text(["$a$ and $b$", "<i>x</i>", "pooled"])


def test_name_error_advice_appears_only_in_lessons(open_notebook, server):
    for name, advice_count in [
        ("00-start.ipynb", 1),
        (lab.write_notebook(server, "explorers.x"), 0),
    ]:
        page = open_notebook(name)
        cell = lab.show_cell(page, "explorers.")
        lab.run_command(page, "notebook:run-cell")
        expect(cell).to_contain_text("NameError")
        page.wait_for_timeout(500)
        advice = page.get_by_text("an earlier cell has not run")
        expect(advice).to_have_count(advice_count)
        if advice_count:
            expect(advice).to_contain_text("put text in quotes.")  # its end is not truncated
            page.get_by_role("button", name="Run All Cells", exact=True).click()
            lab.wait_until_idle(page)
            expect(locate_caption(lab.show_cell(page, "explorers."))).to_contain_text("AP")


def test_start_page_keyboard_and_shutdown_instructions_work(open_notebook, server):
    shutil.copy(server.root_directory / "00-start.ipynb", server.root_directory / "start.ipynb")
    page = open_notebook("start.ipynb")
    lab.run_all(page)
    cell = lab.show_cell(page, "explorers.")
    cell.locator(".cm-content").click()
    page.keyboard.press("Shift+Enter")
    lab.wait_until_idle(page)
    cell = lab.show_cell(page, "explorers.")
    before = cell.locator(".widget-readout:visible").inner_text()
    cell.locator(".noUi-handle:visible").click()
    page.keyboard.press("ArrowLeft")
    expect(cell.locator(".widget-readout:visible")).not_to_have_text(before)

    lab.run_command(page, "docmanager:save")
    kernel_id = page.evaluate("jupyterapp.shell.currentWidget.sessionContext.session.kernel.id")
    page.get_by_role("menuitem", name="File").click()
    page.get_by_text("Close and Shut Down Notebook…").click()
    page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(page.locator(".jp-Notebook")).to_have_count(0)
    assert kernel_id not in page.request.get(f"{server.url}api/kernels?token={server.token}").text()
    lab.run_command(page, "docmanager:open", path="start.ipynb")
    lab.wait_until_idle(page)
    lab.run_all(page)
    expect(locate_caption(lab.show_cell(page, "explorers."))).to_contain_text("AP")
