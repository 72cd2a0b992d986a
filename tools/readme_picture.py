"""The README's animation of paradox 1."""

from itertools import accumulate, pairwise

from apteach import explorers
from apteach.plots.svg import add_dark_theme_colors

DURATION_SECONDS = 7
NIGHT_SHIFTS = range(0, -41, -4)
FRAME_WEIGHTS = [6, *[1] * (len(NIGHT_SHIFTS) - 2), 12]  # relative durations


def render_svg() -> str:
    """Return a CSS animation. With `prefers-reduced-motion`, it shows only its last frame."""
    spec = explorers.day_and_night().spec
    frames = [
        spec.render_frame(spec.default_values | {"night_shift": shift}) for shift in NIGHT_SHIFTS
    ]
    percentages = [100 * total / sum(FRAME_WEIGHTS) for total in accumulate([0, *FRAME_WEIGHTS])]
    groups = rules = ""
    for index, (start, end) in enumerate(pairwise(percentages)):
        name = f"f{index}"
        rules += f"@keyframes {name}{{0%,{end:.1f}%{{opacity:0}}{start:.1f}%{{opacity:1}}}}"
        rules += f"#{name}{{animation:{name} {DURATION_SECONDS}s step-end infinite}}"
        opacity = 1 if index == len(frames) - 1 else 0
        groups += f'<g id="{name}" opacity="{opacity}">{frames[index].content_svg}</g>'
    animation = f"@media(prefers-reduced-motion:no-preference){{{rules}}}"
    style = f"<style>:root{{color-scheme:light dark}}{animation}</style>"
    return add_dark_theme_colors(spec.layout.wrap_in_svg(style + frames[-1].axes_svg + groups))
