"""Shared plot styles: Okabe-Ito colors, each paired with a marker or a dash pattern."""

from typing import Any

Style = dict[str, Any]  # keyword arguments for a matplotlib artist

BLUE, ORANGE, FOREGROUND, GRAY, PALE = "#0072B2", "#D55E00", "#1A1A1A", "#666666", "#E4E4E4"
LIGHT_BLUE, LIGHT_ORANGE, YELLOW = "#B3D5E8", "#FAE3D1", "#FBF3B0"
BACKGROUND, SILVER = "#FFFFFF", "#C4C4C4"
MID_BLUE, FAINT_BLUE, MID_ORANGE, FAINT_ORANGE = "#6FB1D6", "#E1EEF6", "#F0A870", "#FCEFE4"

RELEVANT: Style = {"marker": "o", "color": BLUE}
IRRELEVANT: Style = {"marker": "s", "color": ORANGE, "markerfacecolor": BACKGROUND}
RELEVANT_AREA: Style = {"facecolor": LIGHT_BLUE, "edgecolor": BLUE, "linewidth": 1.5}
IRRELEVANT_AREA: Style = {
    "facecolor": LIGHT_ORANGE,
    "edgecolor": ORANGE,
    "linewidth": 1.5,
    "linestyle": "--",
}
POOLED: Style = {"color": FOREGROUND, "linewidth": 2.5}
GUIDE: Style = {"color": GRAY, "linewidth": 1}

# Blue and orange always mean relevant and irrelevant, so groups use the other colors.
GROUP_COLORS = ["#00855F", "#A8508A", "#7D7A00", "#7B4FC9", GRAY]
GROUP_LINE_STYLES = ["--", (0, (1, 1)), "-.", (0, (6, 1.5)), (0, (3, 1, 1, 1, 1, 1))]
GROUP_MARKERS = ["^", "D", "P", "v", "X"]

DARK_THEME_COLORS = {
    BACKGROUND: "#111111",  # matches JupyterLab's dark theme
    FOREGROUND: "#EEEEEE",
    "#000000": "#EEEEEE",
    GRAY: "#AAAAAA",
    SILVER: "#5C5C5C",
    PALE: "#333333",
    YELLOW: "#47411A",
    BLUE: "#56B4E9",
    MID_BLUE: "#23658B",
    LIGHT_BLUE: "#1D465E",
    FAINT_BLUE: "#16262F",
    ORANGE: "#F58B3C",
    MID_ORANGE: "#8F4A14",
    LIGHT_ORANGE: "#4D2E16",
    FAINT_ORANGE: "#2C1E13",
    GROUP_COLORS[0]: "#2FC497",
    GROUP_COLORS[1]: "#DB8FBE",
    GROUP_COLORS[2]: "#C9C64A",
    GROUP_COLORS[3]: "#B394F0",
}

FONTS = ["DejaVu Sans", "Verdana"]  # similar metrics; most systems have one of them
RC_PARAMS: dict[Any, Any] = {
    "font.size": 11,
    "figure.constrained_layout.wspace": 0.05,
    "svg.hashsalt": "apteach",  # makes element ids deterministic
    "axes.edgecolor": GRAY,
    "xtick.labelsize": 10,
    "ytick.labelsize": 10,
}


def get_group_line_style(index: int) -> Style:
    index %= len(GROUP_COLORS)
    return {"color": GROUP_COLORS[index], "linestyle": GROUP_LINE_STYLES[index], "linewidth": 2.2}
