"""The search for the mistakes that explain a wrong answer.

A `Catalog` predicts the answer that each mistake, or pair of mistakes, leads to. `find_diagnoses`
is for an answer that cannot match by chance, such as a function. `number_search` is for one number.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import combinations

from apteach.exercises.mistakes.model import Diagnosis, Mistake, Stage


class Catalog[Prediction]:
    """`mistakes`, likeliest first. `predict` returns None for a diagnosis that gives no answer."""

    def __init__(
        self,
        mistakes: Sequence[Mistake],
        predict: Callable[[Diagnosis], Prediction | None],
        *,
        max_rare_count: int = 2,
    ) -> None:
        self._mistakes, self._predict, self._max_rare_count = mistakes, predict, max_rare_count
        self.get_predictions = cache(self._compute_predictions)

    def find_matches(
        self, mistake_count: int, matches: Callable[[Prediction], bool]
    ) -> list[Diagnosis]:
        predictions = self.get_predictions(mistake_count)
        return [diagnosis for diagnosis, prediction in predictions if matches(prediction)]

    def _compute_predictions(self, mistake_count: int) -> list[tuple[Diagnosis, Prediction]]:
        """Return each diagnosis of `mistake_count` mistakes, 1 or 2, with its prediction."""
        diagnoses: Iterable[Diagnosis] = zip(self._mistakes)
        if mistake_count == 2:
            diagnoses = _list_pairs(self._mistakes, self._max_rare_count)
        return [
            (diagnosis, prediction)
            for diagnosis in diagnoses
            if (prediction := self._predict(diagnosis)) is not None
        ]


def find_diagnoses[Prediction](
    catalog: Catalog[Prediction],
    matches: Callable[[Prediction], bool],
    *,
    include_pairs: bool = True,
) -> list[Diagnosis]:
    """Return up to two diagnoses whose prediction matches, likeliest first."""
    diagnoses = catalog.find_matches(1, matches)
    if include_pairs and not diagnoses:
        diagnoses = catalog.find_matches(2, matches)
    return remove_redundant(diagnoses)[:2]


def _list_pairs(mistakes: Sequence[Mistake], max_rare_count: int) -> list[Diagnosis]:
    """Return the pairs that can occur together, likeliest first, each in stage order."""
    pairs: list[Diagnosis] = []
    masks = [(mistake, mistake.stages.value) for mistake in mistakes]
    for (first, first_mask), (second, second_mask) in combinations(masks, 2):
        rare_count = _count_rare((first, second))
        if first_mask & second_mask or rare_count > max_rare_count:
            continue
        if rare_count and Stage.OUTPUT in (first.stages, second.stages):
            continue
        pairs.append((second, first) if second_mask < first_mask else (first, second))
    return sorted(pairs, key=_count_rare)


def _count_rare(diagnosis: Diagnosis) -> int:
    return len([mistake for mistake in diagnosis if mistake.rare])


def remove_redundant(diagnoses: Sequence[Diagnosis]) -> list[Diagnosis]:
    """Keep the first diagnosis, and each later one that adds a plausible, different question."""
    by_questions: dict[tuple[str, ...], Diagnosis] = {}
    for diagnosis in diagnoses:
        mistake, likeliest = diagnosis[0], diagnoses[0][0]
        is_unlikely = len(by_questions) > 1 and mistake.rare and not likeliest.rare
        is_same_divisor = mistake.stages is likeliest.stages is Stage.DIVISOR
        if not by_questions or not (is_unlikely or is_same_divisor):
            by_questions.setdefault(tuple(part.question for part in diagnosis), diagnosis)
    return list(by_questions.values())
