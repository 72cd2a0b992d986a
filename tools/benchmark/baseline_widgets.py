"""The widgets that an explorer's latency is compared with. They run in the notebook's kernel."""

import ipywidgets as widgets
from IPython.display import display

from apteach.explorers.framework import Explorer, Menu


def make_label_slider() -> widgets.Widget:
    """Return a slider that only sets a label: the cost of one round trip to the kernel."""
    slider, label = widgets.IntSlider(50, description="label only"), widgets.Label()
    slider.observe(lambda change: setattr(label, "value", str(change.new)), "value")
    return widgets.VBox([slider, label.add_class("floor")])  # moves.js finds it by this class


def make_interactive(explorer: Explorer, control_name: str) -> widgets.Widget:
    """Return a copy of one control, which redraws the explorer's figure with `interact`."""
    spec, control = explorer.spec, explorer.controls[control_name]

    def show_figure(value: object) -> None:
        display(spec.render_figure(spec.apply_change(explorer.values, control_name, value)))

    range_traits = ["options"] if isinstance(control, Menu) else ["min", "max", "step"]
    traits = {name: getattr(control, name) for name in ["description", "value", *range_traits]}
    return widgets.interactive(show_figure, value=type(control)(**traits))
