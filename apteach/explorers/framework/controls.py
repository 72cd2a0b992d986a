"""The input widgets of an explorer: ipywidgets with validation and a JSON encoding."""

from numbers import Real
from typing import Any

import ipywidgets as widgets
from traitlets import Int

from apteach.metrics import validation

# By control name. The types differ per explorer, whose draw function declares them.
type Values = dict[str, Any]
# A control's value in the browser. For a menu, it is the index of the option.
type EncodedValue = bool | int | float | str

_DECIMALS = 7  # player.js rounds the values in a frame key to as many


class Control(widgets.ValueWidget):
    """Base class. Observers read `is_user_input` to tell a browser event from an assignment."""

    is_user_input = False

    def set_state(self, sync_data: dict[str, object]) -> None:
        self.is_user_input = True
        try:
            super().set_state(sync_data)
        finally:
            self.is_user_input = False

    def require_valid(self, name: str, value: object, maximum: int | None = None) -> None:
        """Raise ValueError for a value that ipywidgets would silently clamp or convert.

        `maximum` replaces an integer slider's current upper bound.
        """
        expected_type = type(self.value)
        if not isinstance(value, expected_type):
            raise ValueError(f"{name} must be a {expected_type.__name__}, but is {value!r}.")

    def encode_value(self, value: Any) -> EncodedValue:
        return value

    def decode_value(self, encoded: EncodedValue) -> object:
        return type(self.value)(encoded)

    def get_stops(self) -> list[float]:
        """Return every encoded value that the user can select. Empty for free text."""
        return []


class Slider(Control):
    def get_stops(self) -> list[float]:
        return compute_stops(self.min, self.max, self.step)

    def round_to_step(self, value: float) -> float:
        return round(self.min + self.step * round((value - self.min) / self.step), _DECIMALS)


class IntSlider(Slider, widgets.IntSlider):
    def require_valid(self, name: str, value: object, maximum: int | None = None) -> None:
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        validation.as_integer(name, value, self.min, maximum or self.max)


class FloatSlider(Slider, widgets.FloatSlider):
    def require_valid(self, name: str, value: object, maximum: int | None = None) -> None:
        if not (isinstance(value, Real) and self.min <= round(value, 9) <= self.max):
            raise ValueError(
                f"{name} must be a number from {self.min:g} to {self.max:g}, but is {value!r}."
            )


class Text(Control, widgets.Text):
    pass


class Checkbox(Control, widgets.Checkbox):
    def require_valid(self, name: str, value: object, maximum: int | None = None) -> None:
        validation.require_option(name, value, (False, True))

    def get_stops(self) -> list[float]:
        return [False, True]


class _IndexTrait(Int):
    """Converts None, which would leave the menu blank, to 0."""

    def validate(self, owner: object, value: int | None) -> int | None:
        return super().validate(owner, value or 0)


class Menu(Control, widgets.Dropdown):
    """A dropdown whose `options` are (text, value) pairs."""

    index = _IndexTrait().tag(sync=True)

    def require_valid(self, name: str, value: object, maximum: int | None = None) -> None:
        validation.require_option(name, value, self._get_option_values())

    def encode_value(self, value: object) -> EncodedValue:
        return self._get_option_values().index(value)

    def decode_value(self, encoded: EncodedValue) -> object:
        return self.options[encoded][1]

    def get_stops(self) -> list[float]:
        return list(range(len(self.options)))

    def _get_option_values(self) -> list[object]:
        return [value for _, value in self.options]


def make_slider(
    label: str, value: float, minimum: float, maximum: float, step: float = 1
) -> Slider:
    """Return a slider of integers if `step` is an int, and of floats otherwise."""
    slider_class = IntSlider if isinstance(step, int) else FloatSlider
    return slider_class(description=label, value=value, min=minimum, max=maximum, step=step)


def compute_stops(minimum: float, maximum: float, step: float) -> list[float]:
    """Return the values of a slider, including both bounds."""
    step_count = round((maximum - minimum) / step)
    return [round(minimum + index * step, _DECIMALS) for index in range(step_count + 1)]
