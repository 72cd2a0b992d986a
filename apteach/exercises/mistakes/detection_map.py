"""The calculation of a detector's mAP, with a term per class, and the mistakes in it."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import NamedTuple

from apteach.exercises.mistakes.ap import compute_ap_terms, interpolate_terms
from apteach.exercises.mistakes.factories import make_substitutions
from apteach.exercises.mistakes.model import Calculation, Labels, Mistake, Stage, Term


class ClassRanking(NamedTuple):
    labels: Labels  # of the boxes that predict this class
    object_count: int


type ClassRankings = Mapping[str, ClassRanking]


def _compute_class_ap(ranking: ClassRanking) -> Fraction:
    return Calculation(compute_ap_terms(ranking.labels), ranking.object_count).value


def make_detection_map_calculation(
    rankings: ClassRankings, compute_ap: Callable[[ClassRanking], Fraction] = _compute_class_ap
) -> Calculation:
    terms = [Term(*compute_ap(ranking).as_integer_ratio()) for ranking in rankings.values()]
    return Calculation(terms, len(terms), rankings)


def make_class_ranking_mistake(id: str, question: str, **labels_by_class: Labels) -> Mistake:
    """Replace the labels of the named classes, and keep their object counts."""

    def apply(calculation: Calculation) -> Calculation:
        rankings = dict(calculation.problem)
        for name, labels in labels_by_class.items():
            rankings[name] = rankings[name]._replace(labels=labels)
        return make_detection_map_calculation(rankings)

    return Mistake(id, question, Stage.INPUT, apply)


def make_class_size_mistake(id: str, question: str, **counts_by_class: int) -> Mistake:
    """Replace the object counts of the named classes, and keep their labels."""

    def apply(calculation: Calculation) -> Calculation:
        rankings = dict(calculation.problem)
        for name, object_count in counts_by_class.items():
            rankings[name] = rankings[name]._replace(object_count=object_count)
        return make_detection_map_calculation(rankings)

    return Mistake(id, question, Stage.SELECTION, apply)


def _make_class_ap_mistake(
    id: str, question: str, compute_ap: Callable[[ClassRanking], Fraction]
) -> Mistake:
    """Compute the AP of every class with `compute_ap`."""

    def apply(calculation: Calculation) -> Calculation:
        return make_detection_map_calculation(calculation.problem, compute_ap)

    return Mistake(id, question, Stage.SELECTION, apply)


def _make_object_count_mistake(
    id: str, question: str, count_objects: Callable[[ClassRanking], int]
) -> Mistake:
    def compute_ap(ranking: ClassRanking) -> Fraction:
        return _compute_class_ap(ranking._replace(object_count=count_objects(ranking)))

    return _make_class_ap_mistake(id, question, compute_ap)


def make_detection_map_mistakes(rankings: ClassRankings) -> list[Mistake]:
    """Return the mistakes that do not depend on how the boxes were matched."""
    total_count = sum(ranking.object_count for ranking in rankings.values())
    aps = list(map(_compute_class_ap, rankings.values()))
    weighted_sum = sum(_compute_class_ap(item) * item.object_count for item in rankings.values())
    return [
        _make_object_count_mistake(
            "divided-by-hit-count",
            "Did you divide a class's sum by its true positives? R counts its false negatives too.",
            lambda ranking: sum(ranking.labels),
        ),
        _make_object_count_mistake(
            "divided-by-n",
            "Did you divide a class's sum by its number of boxes? R is its number of objects.",
            lambda ranking: len(ranking.labels),
        ),
        _make_object_count_mistake(
            "r-across-classes",
            f"Did you take R = {total_count} for each class? Each has its own R.",
            lambda _: total_count,
        ),
        _make_class_ap_mistake(
            "interpolated",
            "Did you interpolate? The question asks for the non-interpolated AP.",
            lambda ranking: (
                Calculation(
                    interpolate_terms(compute_ap_terms(ranking.labels)), ranking.object_count
                ).value
            ),
        ),
        _make_class_ap_mistake(
            "numerator-always-1",
            "Is each numerator 1? It counts that class's true positives so far.",
            lambda ranking: (
                Calculation(
                    [term._replace(numerator=1) for term in compute_ap_terms(ranking.labels)],
                    ranking.object_count,
                ).value
            ),
        ),
        _make_class_ap_mistake(
            "final-recall",
            "Did you average the classes' final recalls? Each class needs its AP.",
            lambda ranking: Fraction(sum(ranking.labels), ranking.object_count),
        ),
        *make_substitutions(
            "weighted-by-class-size",
            "Did you weight each class by its number of objects? In mAP each counts once.",
            Fraction(weighted_sum, total_count),
        ),
        *make_substitutions(
            "one-class-only", "Is that the AP of one class? mAP is the mean over all.", *aps
        ),
    ]
