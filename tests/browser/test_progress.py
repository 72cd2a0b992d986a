"""`show_progress` reads what JupyterLab really saves, and its link scrolls to the exercise."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from tools import lab


def test_progress_counts_saved_work_and_leads_to_the_next_exercise(server, open_notebook):
    # Its own directory keeps out the notebooks of the other tests.
    directory = server.root_directory / "progress"
    directory.mkdir()
    lesson = nbformat.read(server.root_directory / lab.write_notebook(server), as_version=4)
    lesson.cells = [
        new_code_cell("from apteach import exercises\nexercises.q1.check(1)"),
        new_code_cell("exercises.q5_direction"),
        new_code_cell("exercises.warm_up.check(3 / 4)"),
        *(new_markdown_cell("Text\n\n" * 10) for _ in range(10)),
        new_markdown_cell("## The next one"),
        new_code_cell("exercises.q2.check(...)"),
    ]
    nbformat.write(lesson, directory / "01-rankings.ipynb")
    page = open_notebook("progress/01-rankings.ipynb")
    lab.run_all(page)
    choice = lab.show_cell(page, "q5_direction")
    choice.get_by_text("Higher", exact=True).click()
    page.wait_for_function(
        "jupyterapp.shell.currentWidget.model.cells.get(1).getMetadata('apteach')"
    )
    page.evaluate(
        "jupyterapp.shell.currentWidget.model.cells.get(2).sharedModel"
        ".setSource('exercises.warm_up.check(1)')"
    )
    lab.run_command(page, "docmanager:save")

    name = lab.write_notebook(server, "from apteach import exercises\nexercises.show_progress()")
    (server.root_directory / name).rename(directory / name)
    page = open_notebook(f"progress/{name}")
    lab.run_all(page)
    expect(page.get_by_text("2 of 4 exercises solved.")).to_be_visible()
    page.get_by_role("link", name="The next one").first.click()
    expect(page.get_by_role("heading", name="The next one")).to_be_in_viewport()
