"""Show exercises in a notebook. No other part of `exercises` uses HTML, IPython or ipywidgets."""

from apteach.exercises.display.choices import render_choice
from apteach.exercises.display.elements import render_details
from apteach.exercises.display.practice import render_exam, render_exam_result, render_question
from apteach.exercises.display.predictions import (
    ANSWER_TITLE,
    render_prediction_answer,
    show_prediction,
    show_prediction_answer,
)
from apteach.exercises.display.step_form import show_verdict
from apteach.exercises.display.verdicts import render_hints, render_note, render_verdict
