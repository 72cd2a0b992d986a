"""The mechanism that all explorers share. These are the names that an explorer's module needs."""

from apteach.explorers.framework.controls import Checkbox, Control, Menu, Text, Values, make_slider
from apteach.explorers.framework.drag_handles import (
    DragHandle,
    DragPath,
    make_horizontal_path,
    make_rectangle,
)
from apteach.explorers.framework.explorer import Explorer
from apteach.explorers.framework.layout import Layout
from apteach.explorers.framework.spec import Caption, ExplorerSpec, Presets
from apteach.plots.canvas import Canvas
