"""An explorer whose menus determine each other's options, so that no frame can be prefetched."""

import json
from abc import abstractmethod
from collections.abc import Mapping

from apteach.explorers.framework.controls import Values
from apteach.explorers.framework.explorer import Explorer


class MenuExplorer(Explorer):
    """The kernel applies each gesture to the menus, and then sends the current frame."""

    can_prefetch = False

    @abstractmethod
    def _update_dependent_menus(self, changed_name: str) -> None: ...

    def _update_controls(self, updates: Mapping[str, object]) -> None:
        previous_values = self.values
        try:
            self._assign_values({}, updates)  # the other menus follow from these
        except ValueError:
            self._assign_values(previous_values, {})
            raise

    def _assign_values(self, base_values: Values, updates: Mapping[str, object]) -> None:
        values = base_values | dict(updates)
        for name, menu in self.controls.items():  # in order: a menu sets the options of later ones
            if name in values:
                menu.require_valid(name, values[name])
                menu.value = values[name]

    def _handle_change(self, name: str) -> None:
        with self.batch_updates():
            self._update_dependent_menus(name)
            if self.controls[name].is_user_input:
                self._record_input()

    def _render_requested_frame(self, key: str) -> None:
        start, *gestures = json.loads(key)
        with self.batch_updates():  # which sends the current frame on exit
            if start is None:
                (button,) = gestures[0]
                if button in self.presets:
                    self.preset(button)
                else:
                    self.reset()
                self._record_input()
