"""Copies of the course's sources with other settings, and a lesson of an instructor's own."""

import json
import re
import shutil

from tools.edition import NOTEBOOK_DIRECTORY, load_edition

MARKUP_TITLE = r"R&D <b>*search*</b> for $5 or $6 [x](y) \(z\) {{title}}"


def read_documented_cells():
    """Return the Python blocks of "Add your own exercise": `numeric`, then a custom judge."""
    manual = (NOTEBOOK_DIRECTORY.parent / "docs/homework.md").read_text("utf-8")
    return re.findall(
        r"```python\n(.*?)\n```", manual.partition("## Add your own exercise")[2], re.S
    )


def write_own_lesson(directory):
    blocks = [f"```python\n{code}\n```" for code in read_documented_cells()]
    header = "# 11 · Spam\n\n**How good is a filter?** · 10 minutes"
    (directory / "source/11-spam.md").write_text("\n\n".join([header, *blocks]), "utf-8")


def configure_edition(directory, **settings):
    """Write `settings` in `directory`, after copying the course's sources if it has none."""
    if not (directory / "source").exists():
        shutil.copytree(NOTEBOOK_DIRECTORY / "source", directory / "source")
        write_own_lesson(directory)
    lines = (f"{key} = {json.dumps(value)}" for key, value in settings.items())
    (directory / "course.toml").write_text("\n".join(lines), "utf-8")
    return load_edition(directory)
