"""Interactive pictures. Each function returns a new `Explorer`, optionally set to a preset."""

from apteach._lazy import make_lazy_exports

# __init__.pyi lists the names. Each is imported on first use, with the libraries that it needs.
__getattr__, __dir__, __all__ = make_lazy_exports(__name__)
