"""What the author of a new explorer may draw, and the errors that they get."""

import numpy as np
import pytest

from apteach.explorers.framework import Caption, Explorer, ExplorerSpec, Layout, make_slider
from apteach.explorers.framework.drag_handles import DragHandle, make_horizontal_path
from tools.site.export_options import plan_export


def make_explorer(*, linestyle="--", drag_target="k"):
    def draw_frame(panel, k):
        panel.set_axes(xlim=(0, 6), ylim=(0, 1), xticks=np.arange(7))
        panel.draw_line([k, k], [0, 1], color="#000000", linestyle=linestyle)
        panel.add_drag_handle(DragHandle("line", [make_horizontal_path(drag_target)]))
        return Caption(f"k = {k}")

    spec = ExplorerSpec(
        description="A vertical line.",
        layout=Layout("panel", 200),
        controls={"k": make_slider("rank k", 1, 1, 6)},
        presets={},
        draw=draw_frame,
    )
    return Explorer(spec, None)


def test_ticks_may_be_an_array():
    assert ">6</text>" in make_explorer().svg()
    assert len(make_explorer().figure().axes[0].get_xticks()) == 7


def test_unsupported_linestyle_is_rejected():
    with pytest.raises(ValueError, match="linestyle 'dashed'"):
        make_explorer(linestyle="dashed")


def test_unknown_drag_target_is_rejected():
    with pytest.raises(ValueError, match="drag target 'rank'. Use one of 'k'"):
        make_explorer(drag_target="rank")


def test_site_exports_a_slider_whose_name_is_a_highlight_elsewhere():
    options = plan_export("new", make_explorer()).options
    assert options.filter_result({"k": 4}, "k") == {"k": 4}
