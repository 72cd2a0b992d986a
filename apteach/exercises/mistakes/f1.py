"""The calculation of F1 at a threshold, and the mistakes in it."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from apteach.exercises.mistakes.arithmetic import COMMON_PROPORTION_MISTAKES
from apteach.exercises.mistakes.factories import make_term_mistake
from apteach.exercises.mistakes.model import Calculation, Labels, Mistake, Stage, Term
from apteach.exercises.mistakes.thresholds import Counts
from apteach.metrics.curves import confusion_counts

type Arguments = tuple[Labels, Sequence[float], float]
type Formula = Callable[[int, int, int, int], Term]  # takes TP, FP, FN and TN


class ThresholdedItems(NamedTuple):
    labels: Labels
    scores: Sequence[float]
    threshold: float
    counts: Counts


def make_f1_calculation(labels: Labels, scores: Sequence[float], threshold: float) -> Calculation:
    counts = Counts(*map(int, confusion_counts(labels, scores, threshold)))
    term = Term(2 * counts.tp, 2 * counts.tp + counts.fp + counts.fn)
    return Calculation([term], problem=ThresholdedItems(labels, scores, threshold, counts))


def _replace_arguments(
    id: str, question: str, convert: Callable[[Labels, Sequence[float], float], Arguments]
) -> Mistake:
    def apply(calculation: Calculation) -> Calculation:
        labels, scores, threshold, _ = calculation.problem
        return make_f1_calculation(*convert(labels, scores, threshold))

    return Mistake(id, question, Stage.INPUT, apply)


def _replace_formula(id: str, question: str, *formulas: Formula) -> list[Mistake]:
    def evaluate(formula: Formula, _: Term, items: ThresholdedItems) -> Term:
        return formula(*items.counts)

    stages = Stage.NUMERATOR | Stage.DENOMINATOR
    return [
        make_term_mistake(id, question, stages, partial(evaluate, formula)) for formula in formulas
    ]


_INVERTED = "inverted-comparison", "Do you take the low scores? High ones are predicted positive."

# The scores are integers, so moving the threshold by 0.5 makes the comparison strict.
F1_MISTAKES = [
    _replace_arguments(
        "strict-threshold",
        "Is a score that equals the threshold left out? 'At least' takes it in.",
        lambda labels, scores, threshold: (labels, scores, threshold + 0.5),
    ),
    _replace_arguments(
        *_INVERTED,
        lambda labels, scores, threshold: (labels, [-score for score in scores], -threshold),
    ),
    _replace_arguments(
        *_INVERTED,
        lambda labels, scores, threshold: (labels, [-score for score in scores], 0.5 - threshold),
    ),
    _replace_arguments(
        "constant-threshold",
        "Is every item predicted positive? Compare each score with the given threshold.",
        lambda labels, scores, _: (labels, scores, 0.5),
    ),
    _replace_arguments(
        "inverted-labels",
        "Do you take 0 for relevant? It is 1.",
        lambda labels, scores, threshold: ([1 - label for label in labels], scores, threshold),
    ),
    _replace_arguments(
        "return-in-loop",
        "Is your return inside the loop?",
        lambda labels, scores, threshold: (labels[:1], scores[:1], threshold),
    ),
    *_replace_formula(
        "tp-not-doubled",
        "Is a 2 missing? TP is doubled in the numerator and in the denominator.",
        lambda tp, fp, fn, tn: Term(tp, tp + fp + fn),
        lambda tp, fp, fn, tn: Term(tp, 2 * tp + fp + fn),
        lambda tp, fp, fn, tn: Term(2 * tp, tp + fp + fn),
    ),
    *_replace_formula(
        "precision-for-f1",
        "Is that the precision? F1 takes in FN too.",
        lambda tp, fp, fn, tn: Term(tp, tp + fp),
    ),
    *_replace_formula(
        "recall-for-f1",
        "Is that the recall? F1 takes in FP too.",
        lambda tp, fp, fn, tn: Term(tp, tp + fn),
    ),
    *_replace_formula(
        "accuracy",
        "Is that the accuracy? F1 has no TN.",
        lambda tp, fp, fn, tn: Term(tp + tn, tp + fp + fn + tn),
    ),
    *_replace_formula(
        "fp-or-fn-missing",
        "Is FP or FN missing from your denominator, or always 0?",
        lambda tp, fp, fn, tn: Term(2 * tp, 2 * tp + fp),
        lambda tp, fp, fn, tn: Term(2 * tp, 2 * tp + fn),
    ),
    *_replace_formula(
        "denominator-counts-tn",
        "Do you count TN as FN or FP? An irrelevant item below the threshold counts nowhere.",
        lambda tp, fp, fn, tn: Term(2 * tp, 2 * tp + fp + fn + tn),
        lambda tp, fp, fn, tn: Term(2 * tp, 2 * tp + fp + tn),
        lambda tp, fp, fn, tn: Term(2 * tp, 2 * tp + fn + tn),
    ),
    *_replace_formula(
        "errors-include-tp",
        "Is your FP all the predicted positives, or your FN all the relevant items? "
        "Both leave out TP.",
        lambda tp, fp, fn, tn: Term(2 * tp, 3 * tp + fp + fn),
        lambda tp, fp, fn, tn: Term(2 * tp, 4 * tp + fp + fn),
    ),
    *_replace_formula(
        "arithmetic-mean",
        "Is that the arithmetic mean of precision and recall? F1 is their harmonic mean.",
        lambda tp, fp, fn, tn: Term(Fraction(tp, tp + fp) + Fraction(tp, tp + fn), 2),
    ),
    *_replace_formula(
        "denominator-without-brackets",
        "Are the brackets round the denominator missing?",
        lambda tp, fp, fn, tn: Term(tp * tp + fp + fn),
    ),
    *COMMON_PROPORTION_MISTAKES,
]
