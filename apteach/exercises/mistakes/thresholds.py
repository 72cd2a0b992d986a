"""The calculation of precision and recall at a threshold, and the mistakes in it."""

from fractions import Fraction
from typing import Literal, NamedTuple

from apteach.exercises.mistakes.arithmetic import PROPORTION_MISTAKES
from apteach.exercises.mistakes.factories import (
    make_denominator_mistake,
    make_numerator_mistake,
    make_result_mistake,
    make_substitutions,
)
from apteach.exercises.mistakes.model import Calculation, Exact, Labels, Mistake, Stage, Term
from apteach.metrics.curves import confusion_counts

type Metric = Literal["Precision", "Recall"]

METRIC_HINTS: dict[Metric, str] = {
    "Precision": "Of the predicted positives, what share is relevant?",
    "Recall": "Of all the relevant items, what share is predicted positive?",
}


class Counts(NamedTuple):
    tp: int
    fp: int
    fn: int
    tn: int


def make_threshold_calculation(
    metric: Metric, labels: Labels, predictions: list[bool]
) -> Calculation:
    counts = Counts(*map(int, confusion_counts(labels, predictions, 1)))
    error_count = counts.fp if metric == "Precision" else counts.fn
    return Calculation([Term(counts.tp, counts.tp + error_count)], problem=counts)


def make_threshold_mistakes(
    metric: Metric, labels: Labels, scores: list[float], threshold: float
) -> list[Mistake]:
    """The items come best first. Both metrics list corresponding mistakes in the same order."""
    hint, is_precision = METRIC_HINTS[metric], metric == "Precision"
    positive_count = len([score for score in scores if score >= threshold])
    return [
        *_make_prediction_mistakes(metric, labels, scores, threshold),
        make_denominator_mistake(
            "precision-recall-swapped",
            f"Did you swap precision and recall? {hint}",
            lambda _, counts: counts.tp + (counts.fn if is_precision else counts.fp),
        ),
        make_denominator_mistake(
            "denominator-n",
            f"Did you divide by all the items? {hint}",
            lambda _, counts: sum(counts),
        ),
        make_denominator_mistake("count-not-proportion", f"Is that a count? {hint}", lambda *_: 1),
        make_result_mistake(
            "denominator-without-brackets",
            "Are the brackets round the denominator missing? Division comes before addition.",
            _compute_without_brackets,
        ),
        make_denominator_mistake(
            "denominator-too-low",
            "Did you overlook an item in the denominator? Count again.",
            lambda term, _: term.denominator - 1,
            rare=True,
        ),
        make_denominator_mistake(
            "denominator-without-tp",
            f"Did you leave the true positives out of the denominator? {hint}",
            lambda _, counts: counts.fp if is_precision else counts.fn,
            rare=True,
        ),
        make_denominator_mistake(
            "denominator-counts-tn",
            f"Did you count the true negatives in the denominator? {hint}",
            lambda _, counts: counts.tp + counts.tn,
            rare=True,
        ),
        make_denominator_mistake(
            "tn-counted-as-fn",
            f"Did you count every item below the threshold as a false negative? {hint}",
            lambda _, counts: counts.tp + counts.fn + counts.tn,
            rare=True,
        ),
        make_numerator_mistake(
            "numerator-counts-fp",
            f"Does your numerator count all the predicted positives? {hint}",
            lambda _, counts: counts.tp + counts.fp,
            rare=True,
        ),
        make_numerator_mistake(
            "numerator-counts-fn",
            f"Does your numerator count all the relevant items? {hint}",
            lambda _, counts: counts.tp + counts.fn,
            rare=True,
        ),
        *make_substitutions(
            "accuracy",
            "Is that the accuracy? Do true negatives play any part here?",
            lambda counts: Fraction(counts.tp + counts.tn, len(labels)),
            rare=True,
        ),
        *make_substitutions(
            "predicted-positive-rate",
            "Is that the share of all items that is predicted positive?",
            Fraction(positive_count, len(labels)),
            rare=True,
        ),
        *make_substitutions(
            "rate-of-negatives",
            "Is that a share of the irrelevant items, like the false positive rate?",
            lambda counts: Fraction(counts.fp, counts.fp + counts.tn),
            lambda counts: Fraction(counts.tn, counts.fp + counts.tn),
            rare=True,
        ),
        *PROPORTION_MISTAKES,
    ]


def _make_prediction_mistakes(
    metric: Metric, labels: Labels, scores: list[float], threshold: float
) -> list[Mistake]:
    """Return the mistakes in deciding which items are predicted positive."""
    mistakes = []

    def add_mistake(id: str, question: str, predictions: list[bool], *, rare: bool = False) -> None:
        def apply(_: Calculation) -> Calculation:
            return make_threshold_calculation(metric, labels, predictions)

        mistakes.append(Mistake(id, question, Stage.INPUT, apply, rare=rare))

    def select_first(count: int) -> list[bool]:
        return [index < count for index in range(len(labels))]

    above_count = len([score for score in scores if score > threshold])
    positive_count = above_count + scores.count(threshold)
    add_mistake(
        "strict-threshold",
        "Did you leave out a score that equals the threshold? 'At least' takes it in.",
        select_first(above_count),
    )

    split_tie = (
        "split-tie",
        "Did you take only some of the tied items? Can a threshold tell them apart?",
    )
    for count in range(above_count + 1, positive_count):
        add_mistake(*split_tie, select_first(count))
    split_by_label = [
        score > threshold or (score == threshold and label == 1)
        for label, score in zip(labels, scores, strict=True)
    ]
    if split_by_label != select_first(positive_count):
        add_mistake(*split_tie, split_by_label)

    inverted = (
        "inverted-comparison",
        "Did you take the scores below the threshold? High ones are predicted positive.",
    )
    add_mistake(*inverted, [score <= threshold for score in scores], rare=True)
    add_mistake(*inverted, [score < threshold for score in scores], rare=True)
    add_mistake(
        "equal-scores-only",
        "Did you take only the scores equal to the threshold? Higher ones count too.",
        [score == threshold for score in scores],
        rare=True,
    )
    for count in range(positive_count + 1, len(labels) + 1):
        question = f"Did you count {count} predicted positives? Look at the threshold again."
        add_mistake("threshold-too-low", question, select_first(count), rare=True)
    return mistakes


def _compute_without_brackets(calculation: Calculation) -> Exact:
    """TP / TP + errors."""
    (term,) = calculation.terms
    return 1 + term.denominator - term.numerator
