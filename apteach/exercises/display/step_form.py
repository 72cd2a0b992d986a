"""Show a verdict, followed by the form in which a student enters its steps one at a time."""

from collections.abc import Sequence
from html import escape

from apteach.exercises.checker.steps import Step, check_steps
from apteach.exercises.checker.verdicts import Verdict
from apteach.exercises.display.elements import BLUE, render_panel
from apteach.exercises.display.verdicts import render_verdict
from apteach.jupyter.saved_work import MimeBundle, WidgetCopy, make_state_key, make_verdict_metadata
from apteach.metrics.formatting import disable_mathjax

_TITLE = "Work it out together"


def show_verdict(verdict: Verdict) -> None:
    from IPython.display import display

    bundle = {"text/plain": repr(verdict), "text/html": render_verdict(verdict)}
    metadata = make_verdict_metadata(verdict.code, is_partial=verdict.is_partial)
    display(bundle, raw=True, metadata=metadata)
    if verdict.steps:
        _show_form(verdict.steps)


def _show_form(steps: Sequence[Step]) -> None:
    """Show one text field per step. Each is hidden until the previous one is correct."""
    import ipywidgets as widgets

    fields = [
        widgets.Text(
            description=step.prompt,
            layout={"width": "560px"},
            style={"description_width": "290px"},
            continuous_update=False,
        )
        for step in steps
    ]
    reply = widgets.HTML()
    form = widgets.Accordion([widgets.VBox([*fields, reply])], titles=[_TITLE])

    def check_entries() -> int | None:
        """Show the verdict. Return the index of the next step, if that is still blank."""
        correct_count, verdict = check_steps(steps, [field.value for field in fields])
        for index, field in enumerate(fields):
            field.layout.display = None if index <= correct_count else "none"
        html = render_verdict(verdict)
        if verdict.status == "blank":
            title = f"✓ Step {correct_count} is right." if correct_count else ""
            html = render_panel(title, BLUE, escape(verdict.message))
        reply.value = f'<div role="status" style="line-height:1.4">{html}</div>'
        return correct_count if verdict.status == "blank" else None

    def render_copy() -> MimeBundle:
        lines = [escape(f"{field.description}: {field.value}") for field in fields if field.value]
        lines.append("<em>Run the cell again to work it out together.</em>")
        return {"text/html": disable_mathjax("<br>".join(lines)), "text/plain": ""}

    def save_entries() -> None:
        saved_copy.record_input([field.value for field in fields])
        saved_copy.update(render_copy())

    def submit_entry(_: object) -> None:
        if next_index := check_entries():
            fields[next_index].focus()
        save_entries()

    key = make_state_key("steps", [list(step.expected) for step in steps])
    saved_copy = WidgetCopy(key, form, save_entries)
    if isinstance(saved_copy.state, list):
        form.selected_index = 0
        for field, entry in zip(fields, saved_copy.state, strict=False):
            field.value = str(entry)
    for field in fields:
        field.observe(submit_entry, "value")
    check_entries()
    saved_copy.display(render_copy())
