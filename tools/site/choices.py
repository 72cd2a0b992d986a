"""The HTML of predictions and multiple choices, which js/choices.js saves and restores."""

from html import escape

from apteach.exercises import display
from apteach.exercises.checker.choices import Choice
from apteach.exercises.prediction import Prediction


def render_choice(choice: Choice) -> str:
    """Return the HTML for the inside of an element with a `data-exercise` attribute."""
    codes = " ".join(choice.get_option_verdict(letter).code for letter in choice.options)
    return f'<div data-verdict-codes="{codes}">{display.render_choice(choice)}</div>'


def render_prediction(name: str, prediction: Prediction) -> str:
    # Without autocomplete="off", Back restores an old choice over the stored one.
    radio_button = f'<input type="radio" name="{name}" autocomplete="off">'
    options = "".join(
        f"<label>{radio_button} {escape(option)}</label>" for option in prediction.options
    )
    return f'<fieldset class="prediction" aria-label="Your prediction">{options}</fieldset>'


def render_prediction_answers(name: str, prediction: Prediction) -> str:
    """Render the answer for no choice, then a hidden one for each option."""
    html = f"<div>{display.render_prediction_answer(prediction, None)}</div>"
    for option in prediction.options:
        html += f"<div hidden>{display.render_prediction_answer(prediction, option)}</div>"
    html = f'<div data-outcomes="{name}">{html}</div>'
    return display.render_details(display.ANSWER_TITLE, html)
