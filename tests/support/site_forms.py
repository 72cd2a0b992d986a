"""The forms of the site's lessons, and a right, a wrong and a blank request for each."""

import ast
import json
import re
from functools import cache

from apteach import exercises
from tests.support.attempts import ATTEMPTS
from tools import build
from tools.site import lessons
from tools.site.session import Session


@cache
def load_pages():
    """Return the cells of each student page, with their forms, and the plan of each page."""
    cells_by_page, plans = {}, {}
    for source in build.SOURCES:
        if source.stem != "lecture":
            student_copy, *_ = build.make_editions(source, "site").values()
            cells_by_page[source.stem] = student_copy.cells
            plans[source.stem] = lessons.add_forms(source.stem, student_copy.cells)
    return cells_by_page, plans


@cache
def make_session():
    return Session.from_json(json.dumps(load_pages()[1]))


def send_request(request, session=None):
    """Return the reply to `request`, with what it printed."""
    printed = []
    reply_json = (session or make_session()).handle_request(json.dumps(request), printed.append)
    return json.loads(reply_json) | {"printed": "".join(printed)}


@cache
def read_solutions():
    """Return the code before each check in the solution copies, by the exercise's key."""
    return {
        match[2]: match[1]
        for source in build.SOURCES
        for path, notebook in build.make_editions(source, "site").items()
        for cell in notebook.cells
        if lessons.is_solution(path) and cell.cell_type == "code"
        if (match := re.match(r"(?s)(.*)\n[^\n]*?\b(\w+)\.check\(", cell.source))
    }


def _format_texts(answer):
    return list(map(str, answer if isinstance(answer, tuple | list) else [answer]))


def _list_text_attempts(key):
    correct, wrong, _ = ATTEMPTS[key]
    if exercises.ALL[key].formula_parameters:
        correct, wrong = ast.literal_eval(read_solutions()[key].partition("=")[2].strip()), "1/2"
    return _format_texts(correct), _format_texts(wrong), [""] * len(_format_texts(correct))


def list_attempts():
    """Return the right, wrong and blank request of every exercise with a form, by its key."""
    cells_by_page, plans = load_pages()
    attempts = {}
    for page, cells in cells_by_page.items():
        html = "".join(cell.get("form_html", "") for cell in cells)
        for key, kind in re.findall(r'data-exercise="([^"]+)" data-kind="(text|code)"', html):
            target = {"page": page, "key": key}
            if kind == "text":
                attempts[key] = [
                    {"action": "check_text", **target, "texts": texts}
                    for texts in _list_text_attempts(key)
                ]
                continue
            starter = next(cell.source for cell in plans[page] if cell.key == key)
            attempts[key] = [
                {"action": "run_code", **target, "sources": read_solutions() | {key: source}}
                for source in (read_solutions()[key], starter.replace("...", "0.5"), starter)
            ]
    return attempts
