"""The mechanism of checking: an `Exercise` passes an answer to its judge and returns a `Verdict`.

It needs only the standard library, NumPy and Lark. Its IPython hooks import `display` when called.
"""
