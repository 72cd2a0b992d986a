"""The explorer for a user's own file. explorer.py connects the other modules of this package."""

from apteach.explorers._audit.explorer import audit
