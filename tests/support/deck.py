"""The slide structure of the lecture notebook."""

import nbformat

from apteach.cli.installation import get_course_directory


class Deck:
    """A slide notebook. A slide or a step is identified by the index of its first cell."""

    def __init__(self, notebook):
        self.notebook = notebook
        self.cells = notebook.cells
        self.slide_types = [
            cell.metadata.get("slideshow", {}).get("slide_type") for cell in self.cells
        ]
        self.slides = self._find_cells("slide")
        self.steps = self._find_cells("slide", "fragment")

    def _find_cells(self, *slide_types):
        return [
            index for index, slide_type in enumerate(self.slide_types) if slide_type in slide_types
        ]

    def select_slides(self, *slide_numbers):
        """Return a deck of these slides, counted from 1, with the same metadata and outputs."""
        bounds = [*self.slides, len(self.cells)]
        cells = []
        for number in slide_numbers:
            cells += self.cells[bounds[number - 1] : bounds[number]]
        return Deck(nbformat.NotebookNode(self.notebook, cells=cells))

    def is_explorer(self, index):
        return self.cells[index].cell_type == "code" and "explorers." in self.cells[index].source

    def get_visible_cells(self, step):
        """Return the cell indices from the start of the slide to the end of `step`.

        Speaker notes are excluded, and so is every explorer but the last.
        """
        start = max(index for index in self.slides if index <= step)
        stop = next((index for index in self.steps if index > step), len(self.cells))
        replaced_explorers = list(filter(self.is_explorer, range(start, stop)))[:-1]
        return [
            index
            for index in range(start, stop)
            if self.slide_types[index] != "skip" and index not in replaced_explorers
        ]


LECTURE = Deck(nbformat.read(get_course_directory() / "lecture.ipynb", as_version=4))
