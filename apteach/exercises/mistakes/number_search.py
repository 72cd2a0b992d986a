"""The search for the mistakes that explain one number, where a match may be a coincidence.

A catalog of 100 mistakes matches half of all two-decimal numbers. So the diagnoses have a quota:
a small fraction of the numbers with as many decimals as the answer. The likeliest mistakes fill
it first. That fraction is an upper bound on the probability that a guess gets a diagnosis.
"""

from fractions import Fraction
from functools import cache
from math import ceil, floor, trunc

from apteach.exercises.mistakes.model import Diagnosis, Exact
from apteach.exercises.mistakes.search import Catalog, remove_redundant

# By number of decimals. With four or more, all single mistakes together stay below such a quota.
_QUOTA_FRACTIONS = {2: 0.09, 3: 0.038}
_RADII = 0.1, 0.2, 1  # guesses cluster around the correct value: a quota holds within each radius
_MIN_PAIR_DIGITS = 5  # an exercise has hundreds of pairs of mistakes
_MAX_COMPARED_DECIMALS = 6  # a float32 has no more
_MAX_DIAGNOSES = 3
_FLOAT_ERROR = 1e-9

type Thousandths = int
type DiagnosisTable = dict[Thousandths, list[Diagnosis]]


class NumberSearch[Value: (float, Fraction)]:
    """`catalog` lists common mistakes first. `number_count` numbers of one answer share a quota."""

    def __init__(self, catalog: Catalog[Value], expected: Exact, number_count: int = 1) -> None:
        self._catalog: Catalog[Value] = catalog
        self._expected, self._number_count = expected, number_count
        self._get_table = cache(self._make_table)

    def find_diagnoses(self, value: Fraction, decimals: int | None) -> list[Diagnosis]:
        """Return those that explain `value`, likeliest first. `decimals` is None for a fraction."""
        if decimals is not None and decimals <= 3:
            diagnoses = self._get_table(max(decimals, 2)).get(round(1000 * value), [])
        else:
            diagnoses = self._find_precise_matches(value, decimals)
        return remove_redundant(diagnoses)[:_MAX_DIAGNOSES]

    def _find_precise_matches(self, value: Fraction, decimals: int | None) -> list[Diagnosis]:
        compared_decimals = min(decimals or _MAX_COMPARED_DECIMALS, _MAX_COMPARED_DECIMALS)
        float_value, tolerance = float(value), 10.0**-compared_decimals - _FLOAT_ERROR

        def matches(prediction: Value) -> bool:
            return abs(prediction - float_value) < tolerance

        singles = self._catalog.find_matches(1, matches)
        if any(mistake.is_arithmetic_error for (mistake,) in singles):
            return [(mistake,) for (mistake,) in singles if not mistake.rare]
        # About q**2 fractions have a denominator up to q.
        simple_fraction = value.limit_denominator(int(10 ** (_MIN_PAIR_DIGITS / 2)))
        is_simple = abs(simple_fraction - value) < _FLOAT_ERROR
        if singles or is_simple or compared_decimals < _MIN_PAIR_DIGITS:
            return singles
        return self._catalog.find_matches(2, matches)

    def _make_table(self, decimals: int) -> DiagnosisTable:
        """Return the diagnoses of the answers with `decimals` decimals that fit in the quotas."""
        table: DiagnosisTable = {}
        quotas = self._compute_quotas(decimals)

        def add_answers(answers: set[Thousandths], diagnosis: Diagnosis) -> None:
            for answer in sorted(answers):
                # A float drops trailing zeros, so 0.750 has two decimals.
                if (2 if answer % 10 == 0 else 3) != decimals:
                    continue
                intervals = [interval for interval in quotas if answer in interval]
                if answer not in table and all(quotas[interval] for interval in intervals):
                    table[answer] = []
                    for interval in intervals:
                        quotas[interval] -= 1
                if answer in table:
                    table[answer].append(diagnosis)

        predictions = self._catalog.get_predictions(1)
        common = [(diagnosis, value) for diagnosis, value in predictions if not diagnosis[0].rare]
        rare = [(diagnosis, value) for diagnosis, value in predictions if diagnosis[0].rare]
        # Only a common mistake that matches to three decimals outweighs the correct method.
        from_correct_method = compute_coarse_roundings(self._expected)
        for (mistake,), value in rare:
            if mistake.is_arithmetic_error:
                from_correct_method |= _round_to_nearest(value, 3)

        for diagnosis, value in common:
            add_answers(_round_to_nearest(value, 3), diagnosis)
        for diagnosis, value in rare:
            add_answers(_round_to_nearest(value, 3) - from_correct_method, diagnosis)
        # Any remaining quota goes to common mistakes that match less precisely.
        explained = from_correct_method | table.keys()
        for diagnosis, value in common:
            add_answers(_round_to_nearest(value, decimals) - explained, diagnosis)
        explained |= table.keys()
        for diagnosis, value in common:
            add_answers({_truncate(value, decimals)} - explained, diagnosis)
        return table

    def _compute_quotas(self, decimals: int) -> dict[range, int]:
        """Return how many answers may get a diagnosis, by interval around the correct value."""
        quota_per_unit = _QUOTA_FRACTIONS[decimals] * 10**decimals / self._number_count
        quotas = {}
        for radius in _RADII:
            low, high = max(self._expected - radius, 0), min(self._expected + radius, 1)
            interval = range(round(1000 * low), round(1000 * high) + 1)
            quotas[interval] = round(quota_per_unit * (high - low))
        return quotas


def compute_coarse_roundings(value: Exact) -> set[Thousandths]:
    """Return `value` to one and to two decimals, both rounded and truncated."""
    return {
        answer
        for decimals in (1, 2)
        for answer in (*_round_to_nearest(value, decimals), _truncate(value, decimals))
    }


def _round_to_nearest(value: float | Exact, decimals: int) -> set[Thousandths]:
    """Return both neighbors of an exact half, which Python may round down."""
    scaled = round(value * 10**decimals, 9)
    neighbors = floor(scaled + Fraction(1, 2)), ceil(scaled - Fraction(1, 2))
    return {neighbor * 10 ** (3 - decimals) for neighbor in neighbors}


def _truncate(value: float | Exact, decimals: int) -> Thousandths:
    return trunc(round(value * 10**decimals, 9)) * 10 ** (3 - decimals)
