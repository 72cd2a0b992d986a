"""Helpers for a course on average precision. Start with `help(apteach.average_precision)`."""

from apteach._lazy import make_lazy_exports

# __init__.pyi lists the public names.
__getattr__, __dir__, __all__ = make_lazy_exports(__name__)
