from contextlib import suppress
from html import escape
from typing import Any

import ipywidgets as widgets

from apteach.explorers._audit import rendering, storage
from apteach.explorers._audit.datasets import BUILT_IN_FILES, PENGUINS, TWO_SPECIES, Datasets
from apteach.explorers._audit.menus import AuditMenus
from apteach.explorers._audit.results import SavedUpload, Selection
from apteach.explorers.framework import Canvas, Caption, Explorer, ExplorerSpec, Presets
from apteach.explorers.framework.menu_explorer import MenuExplorer
from apteach.explorers.framework.transfer import Download, FileTransfer
from apteach.metrics.formatting import disable_mathjax

DEFAULT_COLUMNS = {
    "label": "sex",
    "score": "body_mass_g",
    "positive": "male",
    "second": "bill_length_mm",
    "group": "species",
}
PRESETS: Presets = {
    "Paradox 1": {"second": None},
    "Paradox 2": {"data": TWO_SPECIES, "score": "bill_depth_mm"},
    "By island": {"group": "island"},
}
EARLIER_UPLOAD_SUFFIX = " (earlier upload)"
FILE_NOT_KEPT = "The notebook has kept this result, but not the file. To change it, upload again."


def audit(preset: str | None = None) -> Explorer:
    """AP per group and pooled, for the penguins or for an uploaded CSV file.

    Parameters
    ----------
    preset : str, optional
        The preset to start with. `.presets` lists them.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> print(*audit("Paradox 1").controls)  # the names that .set() takes
    data label score positive second group highlight
    """
    return AuditExplorer(preset)


class AuditExplorer(MenuExplorer):
    def __init__(self, preset: str | None = None) -> None:
        self._status = widgets.HTML()
        self._datasets = Datasets(self._show_status)
        self._menus = AuditMenus(self._datasets)
        self._menus.select_file(PENGUINS)
        for name, value in DEFAULT_COLUMNS.items():
            self._menus.controls[name].value = value
            self._menus.update_dependents(name)
        spec = ExplorerSpec(
            description="PR curves of each group and of all groups pooled, for one or two scores.",
            layout=rendering.LAYOUT,
            controls=self._menus.controls,
            presets=PRESETS,
            draw=self._draw_frame,
        )
        downloads = {"Download table": self._export_table, "Download picture": self._export_picture}
        transfer = FileTransfer(self._load_upload, self._show_status, downloads)
        super().__init__(spec, preset, [widgets.VBox([transfer, self._status])])

    def _update_dependent_menus(self, changed_name: str) -> None:
        self._menus.update_dependents(changed_name)

    def _show_status(self, text: str) -> None:
        self._status.value = disable_mathjax(f"<b>{escape(text)}</b>") if text else ""

    def _draw_frame(self, left: Canvas, right: Canvas, **values: Any) -> Caption:
        selection = Selection(**values)
        try:
            results = self._datasets.compute_results(selection)
        except ValueError as error:
            return rendering.draw_error(left, right, selection, error)
        finally:
            is_restored = self._datasets.get_restored_upload(selection.data)
            self._show_status(FILE_NOT_KEPT if is_restored else "")
        return rendering.draw_results(left, right, selection, results)

    def _export_table(self) -> Download:
        selection = self._menus.selection
        return rendering.export_table(selection, self._datasets.compute_results(selection))

    def _export_picture(self) -> Download:
        selection = self._menus.selection
        self._datasets.compute_results(selection)  # raises if the picture is only an error
        return rendering.export_picture(selection, self.svg())

    def _load_upload(self, filename: str, content: bytes) -> None:
        self._show_status(f"Opening {filename} ...")
        with self.batch_updates():
            self._datasets.replace_upload(filename, content)
            self._menus.select_file(filename)
            previous = self._datasets.saved_upload
            earlier_name = filename + EARLIER_UPLOAD_SUFFIX
            if previous and previous.selection.data in (filename, earlier_name):
                # A corrected file. The earlier result is kept until this one has a result.
                renamed_selection = previous.selection._replace(data=earlier_name)
                self._datasets.saved_upload = previous._replace(selection=renamed_selection)
                with suppress(ValueError):  # its columns or classes have changed
                    self.set(**previous.selection._replace(data=filename)._asdict())
            self._record_input()

    def _record_input(self) -> None:
        """Also keep the upload's latest result, which outlasts a switch to a built-in file."""
        selection = self._menus.selection
        if self._saved_copy and selection.data not in BUILT_IN_FILES:
            with suppress(ValueError):  # the caption reports it
                results = self._datasets.compute_results(selection)
                self._datasets.saved_upload = SavedUpload(selection, results)
        super()._record_input()

    def _encode_input(self) -> dict[str, object]:
        upload = self._datasets.saved_upload
        return {"values": self.values, "upload": storage.encode_upload(upload) if upload else None}

    def _restore_input(self, state: dict[str, Any]) -> None:
        if state["upload"]:
            self._datasets.saved_upload = storage.decode_upload(state["upload"])
            self._menus.select_file(self._datasets.saved_upload.selection.data)
        self._assign_values({}, state["values"])
