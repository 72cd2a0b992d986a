"""The menus of `audit`, whose options depend on the selected file and columns."""

from collections.abc import Sequence
from contextlib import suppress

from apteach.explorers._audit.column_guesses import guess_columns
from apteach.explorers._audit.datasets import CategoryRole, Datasets
from apteach.explorers._audit.results import Selection
from apteach.explorers.framework import Menu
from apteach.plots.palette import GROUP_COLORS
from apteach.plots.truncation import truncate_names

_DESCRIPTIONS = {
    "data": "data",
    "label": "label",
    "score": "score",
    "positive": "positive class",
    "second": "second score",
    "group": "group",
    "highlight": "highlight group",
}
_REQUIRED, _OPTIONAL = "(choose)", "(none)"  # placeholders: the text of the option None
_MAX_OPTION_LENGTH = 34


class AuditMenus:
    """A fault in the file leaves a menu empty. The caption reports the fault."""

    def __init__(self, datasets: Datasets) -> None:
        self._datasets = datasets
        self.controls = {
            name: Menu(description=description, options=[("", None)])
            for name, description in _DESCRIPTIONS.items()
        }

    @property
    def selection(self) -> Selection:
        return Selection(**{name: menu.value for name, menu in self.controls.items()})

    def select_file(self, filename: str) -> None:
        """List the available files, and `filename` even if only its saved results exist."""
        self._set_options("data", list(dict.fromkeys([*self._datasets.files, filename])), filename)
        self.update_dependents("data")

    def update_dependents(self, changed_name: str) -> None:
        """Set the options of the menus that depend on the named one."""
        if upload := self._datasets.get_restored_upload(self.selection.data):
            if changed_name == "data":
                self._restrict_options(upload.selection)
            return
        if changed_name == "data":
            self._update_columns()
        if changed_name in ("data", "label"):
            classes = self._list_categories("label")
            default_class = 1 if classes in ([0, 1], [-1, 1], [1]) else None
            self._set_options("positive", classes, default_class, _REQUIRED)
        if changed_name in ("data", "group"):
            groups = self._list_categories("group")
            if len(groups) > len(GROUP_COLORS):
                self._set_options("highlight", groups, groups[0], _OPTIONAL)
            else:
                self._set_options("highlight", [], None, _OPTIONAL)
            self._update_highlight_visibility()

    def _update_columns(self) -> None:
        # Cleared first, so that no observer reads the previous file's columns from this one.
        self.controls["label"].value = self.controls["group"].value = None
        columns: dict[str, set[str]] = {}
        with suppress(ValueError):
            columns = self._datasets.preview_columns(self.selection.data)
        guesses = guess_columns(columns)
        for name in ("second", "group", "score", "label"):
            placeholder = _REQUIRED if name in ("label", "score") else _OPTIONAL
            self._set_options(name, list(columns), guesses.get(name), placeholder)

    def _restrict_options(self, selection: Selection) -> None:
        """Offer only the saved selection: any other would need the file."""
        for name, value in selection._asdict().items():
            if value is None:
                self._set_options(name, [], None, _OPTIONAL)
            elif name != "data":
                self._set_options(name, [value], value)
        self._update_highlight_visibility()

    def _update_highlight_visibility(self) -> None:
        menu = self.controls["highlight"]
        menu.layout.visibility = "hidden" if menu.value is None else "visible"

    def _list_categories(self, role: CategoryRole) -> list[object]:
        if column := self.controls[role].value:
            with suppress(ValueError):
                return self._datasets.list_categories(self.selection.data, role, column)
        return []

    def _set_options(
        self, name: str, values: Sequence[object], selected: object, placeholder: str | None = None
    ) -> None:
        """Replace a menu's options. Select `selected` if it is one of them, or else the first."""
        texts = truncate_names(list(map(str, values)), _MAX_OPTION_LENGTH)
        placeholders = [(placeholder, None)] if placeholder else []
        menu = self.controls[name]
        menu.options = [*placeholders, *zip(texts, values, strict=True)]
        menu.index = len(placeholders) + values.index(selected) if selected in values else 0
