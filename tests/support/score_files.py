"""Read scores files from strings."""

import io

from apteach.tables import read_scores


def read_table(text, **column_names):
    """Read a scores file whose content is `text`, a str or bytes."""
    content = text.encode() if isinstance(text, str) else text
    column_names = {"label": "label", "score": "score"} | column_names
    return read_scores(io.BytesIO(content), **column_names)


def read_column(name, cells, separator=";"):
    """Read `cells` as the label, score or group column of an otherwise valid file."""
    valid_row = {"label": "1", "score": "0.5", "group": "a"}
    rows = [valid_row.keys(), *((valid_row | {name: cell}).values() for cell in cells)]
    text = "\n".join(separator.join(row) for row in rows)
    return read_table(text, group="group")[name].tolist()
