"""Lesson 10: ROC AUC, F1 and AP@k."""

from fractions import Fraction
from itertools import product

from apteach.exercises.builders import (
    DIVISOR_PROMPT,
    make_ap_steps,
    make_ap_term_names,
    make_function_exercise,
    make_mean_exercise,
)
from apteach.exercises.checker.choices import Choice, Option
from apteach.exercises.checker.function_judges import (
    NumberFunctionJudge,
)
from apteach.exercises.checker.pictures import Picture, RankingFigure
from apteach.exercises.checker.steps import Step
from apteach.exercises.givens import Givens
from apteach.exercises.mistakes.ap import (
    AP_MISTAKES,
    compute_ap_terms,
    find_ranks,
    make_ap_calculation,
)
from apteach.exercises.mistakes.auc import AUC_MISTAKES, PAIR_COUNT_HINT, make_auc_calculation
from apteach.exercises.mistakes.f1 import F1_MISTAKES, make_f1_calculation
from apteach.exercises.mistakes.factories import (
    make_divisor_mistake,
    make_substitutions,
    make_term_list_mistake,
)
from apteach.exercises.mistakes.model import Calculation, Labels, Mistake, Stage
from apteach.metrics.formatting import (
    format_value,
)


def _make_auc_cases() -> list[tuple[Labels]]:
    """Return a typical ranking, then every short ranking that has both labels."""
    rankings = (list(labels) for length in range(2, 7) for labels in product((1, 0), repeat=length))
    return [([1, 0, 0, 1, 0],), *((labels,) for labels in rankings if 0 in labels and 1 in labels)]


def _make_auc_picture(calculation: Calculation) -> Picture:
    labels = calculation.problem.labels
    counts = [str(term.numerator) for term in calculation.terms]
    result = format_value(calculation.value)
    caption = f"right: ({' + '.join(counts)}) / {calculation.divisor} pairs = {result}"
    annotations = dict(zip(find_ranks(labels), counts, strict=True))
    return Picture(RankingFigure(labels, annotations), [caption])


own_auc = make_function_exercise(
    NumberFunctionJudge(
        parameters=("labels",),
        make_cases=_make_auc_cases,
        make_calculation=make_auc_calculation,
        mistakes=AUC_MISTAKES,
        make_picture=_make_auc_picture,
        fallback_advice="Under each relevant item stands the number of irrelevant items that it is "
        "ahead of. Print yours.",
        crash_mistakes={
            "by zero": Mistake("division-by-zero", PAIR_COUNT_HINT),
            "out of range": Mistake("index-out-of-range", "Does an index run past the last item?"),
        },
    ),
    why="A perfect ranking has AUC 1, and a random one 1/2 on average.",
    hints=[
        "For each relevant item, count the zeros that come after it.",
        "If that item has index i, that is labels[i:].count(0).",
        "There are labels.count(1) * labels.count(0) pairs.",
    ],
)


def _make_f1_cases() -> list[tuple[Labels, list[int], int]]:
    """The scores are unsorted, and the last threshold is above all of them."""
    scores, thresholds = [70, 90, 20, 50, 80, 40, 60], [45, 70, 85, 20, 60, 95]
    label_lists = [1, 1, 1, 0, 0, 0, 0], [0, 1, 0, 1, 0, 1, 1], [1, 0, 0, 0, 1, 1, 0]
    return [(labels, scores, threshold) for labels in label_lists for threshold in thresholds]


def _make_f1_picture(calculation: Calculation) -> Picture:
    labels, scores, threshold, (tp, fp, fn, _) = calculation.problem
    ranked = sorted(zip(scores, labels, strict=True), reverse=True)
    annotations = {}
    for rank, (score, label) in enumerate(ranked, 1):
        if score >= threshold:
            annotations[rank] = "TP" if label else "FP"
        elif label:
            annotations[rank] = "FN"
    caption = f"right: 2·{tp} / (2·{tp} + {fp} + {fn}) = {format_value(calculation.value)}"
    return Picture(RankingFigure([label for _, label in ranked], annotations), [caption])


own_f1 = make_function_exercise(
    NumberFunctionJudge(
        parameters=("labels", "scores", "threshold"),
        make_cases=_make_f1_cases,
        make_calculation=make_f1_calculation,
        mistakes=F1_MISTAKES,
        make_picture=_make_f1_picture,
        fallback_advice="The picture sorts the items by score. Print your TP, FP and FN, "
        "and compare.",
        crash_mistakes={
            "by zero": Mistake(
                "division-by-zero",
                "What if TP is 0? Then the harmonic mean is 0/0. The formula with the counts never "
                "divides by 0.",
            ),
            "not supported between": Mistake(
                "list-compared-with-threshold",
                "Do you compare the whole list? Take one score at a time.",
            ),
        },
    ),
    why="It judges one threshold, as accuracy does, but it ignores TN.",
    hints=[
        "Loop over zip(labels, scores). An item is predicted positive if score >= threshold.",
        "Among the predicted positives, TP counts the relevant items and FP the irrelevant ones. "
        "FN counts the relevant items below the threshold.",
    ],
)

_LABELS, _K, _R = [0, 1, 1, 0, 1, 1, 0, 1], 5, 7  # the lesson's search results
_AP_AT_K = make_ap_calculation(_LABELS[:_K])._replace(divisor=min(_K, _R))
_DIVISOR_RULE = "This denominator is the smaller of k and R."

ap_at_k = make_mean_exercise(
    _AP_AT_K,
    why="Five results can hold at most five of the seven, so a perfect top five scores 1.",
    hints=["Only the first five results count.", "Add the precisions at ranks 2, 3 and 5."],
    mistakes=[
        make_divisor_mistake("divided-by-r", f"Did you divide by R? {_DIVISOR_RULE}", _R),
        make_divisor_mistake(
            "divided-by-hit-count",
            f"Did you divide by the relevant items found? {_DIVISOR_RULE}",
            lambda calculation: len(calculation.terms),
        ),
        make_divisor_mistake(
            "divided-by-n",
            f"Did you divide by the length of the list? {_DIVISOR_RULE}",
            len(_LABELS),
        ),
        make_term_list_mistake(
            "cutoff-ignored",
            "Did you include the relevant items after rank 5?",
            Stage.SELECTION,
            lambda _: compute_ap_terms(_LABELS),
        ),
        *make_substitutions(
            "ap-for-ap-at-k",
            "Is that the ordinary AP, of the whole list? AP@5 stops at rank 5.",
            Calculation(compute_ap_terms(_LABELS), _R).value,
        ),
        make_term_list_mistake(
            "cutoff-too-low",
            "Did you stop before rank 5? It is among the first five.",
            Stage.SELECTION,
            lambda calculation: calculation.terms[:-1],
        ),
        *make_substitutions(
            "precision-for-ap",
            "Is that P@5? AP@5 adds the precision at each relevant item.",
            Fraction(sum(_LABELS[:_K]), _K),
        ),
        *AP_MISTAKES,
    ],
    steps=[
        *(
            step._replace(prompt=f"{step.prompt}, to rank 5")
            for step in make_ap_steps(_AP_AT_K)[:2]
        ),
        Step(DIVISOR_PROMPT, [_AP_AT_K.divisor], "Which is smaller, k or R?"),
    ],
    term_names=make_ap_term_names(_LABELS[:_K]),
)

finding_less = Choice(
    [
        Option(
            "Dividing by R",
            "R stays as it was, and the sum gains a term. Can that lower it?",
            mistake_id="r-grows-with-hits",
        ),
        Option(
            "Dividing by min(k, R)",
            "Does that denominator change when one more relevant item is found?",
            mistake_id="min-k-r-grows-with-hits",
        ),
        Option(
            "Dividing by the relevant items found",
            "The new term, 2/5, lies below the mean so far. So 1 falls to 7/10, and a search "
            "is punished for finding more.",
        ),
        Option(
            "None of them",
            "Work out both lists under the third rule.",
            mistake_id="ap-at-k-never-falls",
        ),
    ],
    hints=["The sum grows from 1/1 to 1/1 + 2/5.", "Which denominator grows too?"],
)

GIVENS = {
    "ap_at_k": Givens([_R, *_LABELS, _K]),
    "finding_less": Givens([5, *(1, 0, 0, 0, 0), *(1, 0, 0, 0, 1), 5]),  # the options assume these
}
