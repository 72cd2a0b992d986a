"""Mistakes in the AP of a detector that misses some objects."""

from collections.abc import Callable
from fractions import Fraction

from apteach.exercises.mistakes.ap import make_ap_calculation
from apteach.exercises.mistakes.factories import (
    make_denominator_mistake,
    make_divisor_mistake,
    make_substitutions,
)
from apteach.exercises.mistakes.model import Calculation, Labels, Mistake, Stage


def make_final_recall_mistakes(labels: Labels, object_count: int) -> list[Mistake]:
    recall, precision = Fraction(sum(labels), object_count), Fraction(sum(labels), len(labels))
    return [
        *make_substitutions(
            "final-recall",
            "Is that the final recall? What about the precision at each true positive?",
            recall,
        ),
        *make_substitutions(
            "precision-times-recall",
            "Did you multiply the final precision by the recall? Each true positive has its own.",
            precision * recall,
        ),
    ]


def make_missed_object_mistakes(
    labels: Labels,
    object_count: int,
    make_calculation: Callable[[Labels], Calculation] = make_ap_calculation,
) -> list[Mistake]:
    """`make_calculation` is the correct method for a ranking that contains every object."""
    tp, box_count = sum(labels), len(labels)
    padded_labels = [*labels, *[1] * (object_count - tp)]
    return [
        make_divisor_mistake(
            "divided-by-hit-count",
            "Did you divide by the number of true positives? How many cars are there?",
            tp,
        ),
        make_divisor_mistake(
            "divided-by-n",
            "Did you divide by the number of boxes? How many cars are there?",
            box_count,
        ),
        *(
            make_divisor_mistake(
                "boxes-added-to-objects",
                "Did you add boxes to the cars? R is the number of cars alone.",
                object_count + added_count,
            )
            for added_count in (box_count - tp, tp, box_count)
        ),
        Mistake(
            "missed-objects-appended",
            "Did you add the false negatives to the end of the ranking? "
            "Does any threshold ever find them?",
            Stage.INPUT,
            lambda _: make_calculation(padded_labels),
        ),
        make_denominator_mistake(
            "denominator-r",
            f"Is each denominator {object_count}, the number of cars? It should be the rank.",
            lambda *_: object_count,
        ),
        *make_final_recall_mistakes(labels, object_count),
    ]
