"""The contents page's list of lessons, and the glossary page."""

from pathlib import Path

from bs4 import BeautifulSoup

from tools.site.contents import extract_glossary, render_lesson_list
from tools.site.lessons import wrap_raw_html


def make_exercise_block(name):
    return wrap_raw_html(f'<div id="at-{name}" data-exercise="{name}"></div>')


def test_list_has_each_exercise_of_a_lesson_once_under_its_section_title():
    blocks = [
        r"# 11 · R&D \<b\>",
        make_exercise_block("first"),
        "## The *second* `k`",
        "```python\n## a comment\n```",
        *map(make_exercise_block, ["second", "second", "third", "practice", "mock_exam"]),
    ]
    names = ["11-spam", "recap", "solutions/solved-11-spam"]
    pages = {Path(f"notebooks/{name}.ipynb"): "\n\n".join(blocks) for name in names}
    (row,) = BeautifulSoup(render_lesson_list(pages), "html.parser").select("li")
    assert row.a.text == "11 · R&D <b>"
    assert [(link["href"], link.text) for link in row.select("[data-name]")] == [
        ("notebooks/11-spam.html#at-first", "11 · R&D <b>"),
        ("notebooks/11-spam.html#at-second", "The second k"),
        ("notebooks/11-spam.html#at-third", "The second k · 2"),
    ]


def test_glossary_page_has_nothing_else_of_the_recap():
    recap = "# Recap\n\nAnswers\n\n## Glossary\n\nTerms\n\n### More\n\n## Mock exam\n"
    assert extract_glossary(recap) == "# Glossary\n\nTerms\n\n## More\n\n"
    assert extract_glossary("# Recap\n") is None
