import subprocess
import sys

import numpy as np
from matplotlib.figure import Figure

from apteach import plots
from tests.support.axes import create_axes


def test_plot_draws_only_on_axes_passed_positionally():
    target_axes, other_axes = Figure().subplots(1, 2)
    assert plots.precision_bars(target_axes, np.array([1, 0, 1])) is target_axes
    assert target_axes.patches
    assert not other_axes.has_data()


def test_spines_end_at_outer_ticks_and_stay_within_zoomed_limits():
    ax = plots.pr_curve([1, 0, 1], ax=create_axes())
    ax.set(xlim=(0.2, 0.3), ylim=(0.5, 2))
    assert ax.spines["bottom"].get_bounds() == (0.2, 0.3)
    assert ax.spines["left"].get_bounds() == (0.5, 1)
    ax.set(xlim=(-1, 2))
    assert ax.spines["bottom"].get_bounds() == (0, 1)


def test_importing_plots_loads_neither_ipython_nor_streets():
    code = "import sys, apteach.plots; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "apteach.plots.svg" in modules
    assert not {"IPython", "apteach.streets"} & set(modules)
