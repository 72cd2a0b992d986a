"""Translate between text in plain, Python or LaTeX notation and the trees of `expressions`.

`normalization` reduces the spellings of each symbol to one, `grammar` and `parsing` build the tree,
and `printing` writes it as text again.
"""
