"""Keyboard handling for the lecture, where slides and sliders use the same keys."""

from importlib.resources import files

from IPython.display import display


def share_keys() -> None:
    """In a slideshow, make a clicker change slides, and disable the keys that edit the notebook.

    The server that `apteach` or Binder starts does this automatically.
    """
    script = files("apteach").joinpath("jupyter/labextensions/apteach/lab.js").read_text("utf-8")
    fallback_text = "In the slideshow, PageDown and PageUp turn the slides, even from a slider."
    display({"application/javascript": script, "text/plain": fallback_text}, raw=True)
