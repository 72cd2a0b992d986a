"""Load the student's own AP function from lesson 01, for use in the later lessons."""

from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import wraps
from io import StringIO
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from apteach.cli.installation import list_archives
from apteach.exercises.definitions import load_definitions
from apteach.exercises.lessons.rankings import own_ap
from apteach.metrics.ranking import average_precision
from apteach.metrics.validation import as_binary_labels

_LESSON_PATTERN = "*01-rankings.ipynb"


def your_ap() -> Callable[[ArrayLike], float]:
    """Return the `my_ap` saved in lesson 01 if it passes its check, or else the package's AP.

    It searches the current directory, then the archives of `apteach --update`, newest first. Only
    the imports, functions and constants that `my_ap` needs are run. The notebook is not changed.

    Returns
    -------
    function
        It takes labels, best first, as any array-like. Yours gets them as a list of 0 and 1.

    Examples
    --------
    >>> your_ap()([0, 1])  # doctest: +ELLIPSIS
    my_ap is ...
    0.5
    """
    for directory in [Path(), *list_archives(Path())]:
        for path in sorted(directory.glob(_LESSON_PATTERN)):
            for function in load_definitions(path, "my_ap"):
                if callable(function) and own_ap.check(function):
                    location = f", now in {directory}" if directory.name else ""
                    print(f"my_ap is the function that you wrote in lesson 01{location}.")
                    return wrap_student_function(function)
    reason = "lesson 01, as saved, has none that passes its check by itself"
    if not any(Path().glob(_LESSON_PATTERN)):  # as in an edition that omits it
        reason = "where this lesson speaks of your AP function, it uses the package's"
    print(f"my_ap is ours for now: {reason}.")
    return wrap_student_function(average_precision)


def wrap_student_function(function: Callable[..., object]) -> Callable[[ArrayLike], float]:
    """Wrap `function` to get a list of int as in its check, discard stdout and return a float."""

    @wraps(function)
    def my_ap(labels: ArrayLike) -> float:
        is_relevant = as_binary_labels(
            list(labels) if isinstance(labels, Iterator) else labels, may_be_empty=True
        )
        with redirect_stdout(StringIO()):
            return float(np.asarray(function(is_relevant.astype(int).tolist())).item())

    return my_ap
