"""The search, on mistakes that each add a constant to the answer 0."""

import pytest

from apteach.exercises.mistakes.model import Mistake, Stage
from apteach.exercises.mistakes.search import Catalog, find_diagnoses

OFFSETS = {
    Mistake("one", "1?", Stage.DIVISOR): 1,
    Mistake("two", "2?", Stage.NUMERATOR): 2,
    Mistake("four", "4?", Stage.NUMERATOR): 4,
    Mistake("rare-five", "5?", Stage.INPUT, rare=True): 5,
    Mistake("rare-ten", "10?", Stage.INPUT, rare=True): 10,
}


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (2, [["two"]]),
        (3, [["two", "one"]]),  # in stage order
        (5, [["rare-five"]]),  # rather than "four" and "one"
        (6, [["rare-five", "one"]]),  # "two" and "four" share a stage
        (99, []),
    ],
)
def test_find_diagnoses_ranks_matches_by_likelihood(answer, expected):
    catalog = Catalog(list(OFFSETS), lambda diagnosis: sum(map(OFFSETS.get, diagnosis)))
    diagnoses = find_diagnoses(catalog, lambda value: value == answer)
    assert [[mistake.id for mistake in diagnosis] for diagnosis in diagnoses] == expected
