"""The lecture's text agrees with its explorers, and its speaker notes with its duration."""

import re
from itertools import accumulate

import pytest

from tools.edition import load_edition

if load_edition().is_omitted("lecture.ipynb"):
    pytest.skip("This edition has no lecture.", allow_module_level=True)

from tests.support.deck import LECTURE

NUMBER_PATTERN = re.compile(r"-?\d+(?:[./]\d+)?")
NOTES_PATTERN = re.compile(r"\*\*Notes\*\* · (?P<duration>\d+) min, until 0:(?P<end_minute>\d+)")


def extract_numbers(text):
    """Return fractions as strings like "13/18", and other numbers rounded to three decimals."""
    text = re.sub(r"\\frac(?:\{(\d+)\}|(\d))(?:\{(\d+)\}|(\d))", r" \1\2/\3\4 ", text)
    text = re.sub(r"length 0|[Mm]odel \d", "", text)  # These digits are not computed values.
    numbers = NUMBER_PATTERN.findall(text.replace("−", "-"))
    return {number if "/" in number else round(float(number), 3) for number in numbers}


def evaluate_cell(source):
    *statements, expression = source.splitlines()
    namespace = {}
    exec("\n".join(["from apteach import explorers", *statements]), namespace)
    return eval(expression, namespace)


def test_numbers_in_answers_appear_in_preceding_explorer():
    checked_numbers = set()
    for step in LECTURE.steps:
        cell_indices = LECTURE.get_visible_cells(step)
        for explorer_index in filter(LECTURE.is_explorer, cell_indices):
            explorer = evaluate_cell(LECTURE.cells[explorer_index].source)
            visible_values = [
                control.value
                for control in explorer.controls.values()
                if control.layout.display != "none"
            ]
            explorer_numbers = extract_numbers(f"{explorer.sentence} {visible_values}")
            answer_text = " ".join(
                LECTURE.cells[index].source for index in cell_indices if index > explorer_index
            )
            answer_numbers = extract_numbers(answer_text)
            assert answer_numbers <= explorer_numbers, LECTURE.cells[cell_indices[0]].source
            checked_numbers |= answer_numbers
    assert checked_numbers >= {0.679, 0.5, "13/18", 0.796, -0.15}


def test_speaker_notes_cover_every_slide_and_total_45_minutes():
    durations, end_minutes = [], []
    for cell, slide_type in zip(LECTURE.cells, LECTURE.slide_types, strict=True):
        if match := NOTES_PATTERN.match(cell.source):
            assert slide_type == "skip"
            durations.append(int(match["duration"]))
            end_minutes.append(int(match["end_minute"]))
    assert len(durations) == len(LECTURE.slides) - 2  # The title and the credits have no notes.
    assert list(accumulate(durations)) == end_minutes
    assert end_minutes[-1] == 45
