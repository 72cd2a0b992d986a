"""Show a prediction as buttons, and its answer as a collapsed section that follows the click."""

from html import escape

from apteach.exercises.display.elements import BLUE, GREEN, render_details, render_panel
from apteach.exercises.prediction import Prediction
from apteach.jupyter.saved_work import MimeBundle, WidgetCopy, publish_output, read_cell_state

ANSWER_TITLE = "Tried it? See how your prediction did"
_CHOSEN_STYLE = "<style>.apteach button.mod-active{outline:2px solid;outline-offset:-2px}</style>"


def show_prediction(prediction: Prediction) -> None:
    import ipywidgets as widgets

    def save_choice() -> None:
        prediction.chosen, saved_copy.state = buttons.value, buttons.index
        saved_copy.update(_render_saved_copy(prediction))
        show_prediction_answer(prediction, update=True)

    buttons = widgets.ToggleButtons(options=prediction.options, style={"button_width": "auto"})
    saved_copy = WidgetCopy(prediction.name, buttons, save_choice)
    buttons.index = saved_copy.state = _get_chosen_index(prediction, saved_copy.state)
    prediction.chosen = buttons.value
    buttons.observe(lambda _: save_choice(), "value")
    saved_copy.display(_render_saved_copy(prediction))


def show_prediction_answer(prediction: Prediction, *, update: bool = False) -> None:
    name = prediction.name
    index = _get_chosen_index(prediction, read_cell_state(name))
    chosen = None if index is None else prediction.options[index]
    html = render_details(ANSWER_TITLE, render_prediction_answer(prediction, chosen))
    # With a constant display_id, a click also updates an answer that an earlier kernel showed.
    bundle = {"text/html": html, "text/plain": ANSWER_TITLE}
    publish_output(bundle, display_id=name, key=name, state=index, update=update)


def render_prediction_answer(prediction: Prediction, chosen: str | None) -> str:
    title = "You made no prediction." if chosen is None else f"You said: “{chosen}”."
    color, text = BLUE, f"It is “{prediction.correct_option}”."
    if chosen == prediction.correct_option:
        color, text = GREEN, "✓ So it is."
    return render_panel(title, color, escape(f"{text} {prediction.why}"))


def _get_chosen_index(prediction: Prediction, stored_index: object) -> int | None:
    """Return the index that was clicked in this kernel, or else `stored_index` if it is valid."""
    if prediction.chosen:
        return prediction.options.index(prediction.chosen)
    if isinstance(stored_index, int) and 0 <= stored_index < len(prediction.options):
        return stored_index
    return None


def _render_saved_copy(prediction: Prediction) -> MimeBundle:
    note = "<br><em>To click one, choose Run ▸ Run All Cells.</em>"
    options = escape(repr(prediction)).replace("   ", "&emsp;")
    return {"text/html": options + note + _CHOSEN_STYLE, "text/plain": repr(prediction)}
