"""Sentences that several explorers share."""

from fractions import Fraction
from typing import NamedTuple

from apteach.metrics.formatting import format_value
from apteach.metrics.groups import classify_position


class DayNightAps[Number: (float, Fraction)](NamedTuple):
    day: Number
    night: Number
    pooled: Number


def describe_pooled_ap(aps: DayNightAps, decimals: int | None = None) -> str:
    """With `decimals`, the APs are compared after rounding, so the words agree with the digits."""
    format_spec = ""
    if decimals is not None:
        aps = DayNightAps(*(float(format_value(float(ap), decimals)) for ap in aps))
        format_spec = f".{decimals}f"
    position = classify_position(float(aps.pooled), [float(aps.day), float(aps.night)])
    relation = "lies between the groups" if position == "among" else f"is {position} both groups"
    day, night, pooled = (format(ap, format_spec) for ap in aps)
    return f"Pooled AP {pooled} {relation} (day {day}, night {night})."
