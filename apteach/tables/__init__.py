"""Read CSV files as programs and spreadsheets save them. docs/files.md is the manual.

`loading` gives the text, `table` splits it into the columns of `columns`, and `categories` and
`scores` convert those. `score_file` combines them, with `header` and `summary_rows`.
"""

from apteach.tables.columns import escape_spreadsheet_cell
from apteach.tables.score_file import ScoreFile, read_scores

MAX_FILE_BYTES = 2_000_000_000
