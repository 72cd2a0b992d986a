"""The kind "linear": how the accuracy and the AP of a linear classifier respond to w and b.

Part (a) changes b or the length of w by an amount that is not given, so it can be solved only by
seeing that the ranking stays. Part (b) turns w, which reorders the points.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from apteach.exercises.builders import make_ap_exercise
from apteach.exercises.checker.exercise import Exercise
from apteach.exercises.checker.number_judges import NumberJudge, get_number_judges
from apteach.exercises.checker.steps import Step
from apteach.exercises.mistakes.ap import (
    compute_ap,
    compute_ap_terms,
    make_ap_calculation,
    make_ranking_mistake,
)
from apteach.exercises.mistakes.factories import make_substitutions, make_term_selections
from apteach.exercises.mistakes.model import Calculation, Term
from apteach.exercises.practice_problems.sampling import (
    UniformSampler,
    sample_choice,
    sample_integer,
    sample_permutation,
)
from apteach.exercises.practice_problems.statement import (
    UNSORTED,
    WHY,
    ProblemData,
    ProblemStatement,
    format_integer,
    format_order,
    make_sorting_step,
    sort_by_score,
)
from apteach.exercises.practice_problems.tuple_judge import TupleJudge
from apteach.metrics.formatting import format_value
from apteach.metrics.notation import format_ap_equation

type Vector = Sequence[int]
type Change = Literal["bias", "length", "both"]

_POINT_COUNT = 7  # with 6, some mistake almost always gives a right number
_CHANGES = "bias", "length", "length", "both"  # "length" is rejected most often
_ANSWER_LABELS = "Accuracy in (a)", "AP in (a)", "Accuracy in (b)", "AP in (b)"
_ORDER_QUESTION = "Does any point overtake another in (a)? What else does AP depend on?"
_ACCURACY_AS_AP = "accuracy", "Is that the accuracy? AP comes from the order."


def sample_linear_data(random: UniformSampler) -> ProblemData:
    while True:
        data = _sample_candidate(random)
        if _is_well_posed(**data):
            return data


def _sample_candidate(random: UniformSampler) -> ProblemData:
    def sample_sign() -> int:
        return sample_choice(random, [-1, 1])

    relevant_count = sample_integer(random, 3, 4)
    magnitudes = sample_permutation(random, [1, 2, 3])[:2]
    w1, w2 = (sample_sign() * magnitude for magnitude in magnitudes)
    # Each has the length of w.
    turns = [[-w2, w1], [w2, -w1], [w2, w1], [w1, -w2], [-w1, w2], [-w1, -w2]]
    labels = [1] * relevant_count + [0] * (_POINT_COUNT - relevant_count)
    return {
        "points": [[sample_integer(random, -3, 3) for _ in range(2)] for _ in labels],
        "labels": sample_permutation(random, labels),
        "weights": [w1, w2],
        "bias": sample_sign() * sample_integer(random, 1, 4),
        "change": sample_choice(random, _CHANGES),
        "factor": sample_integer(random, 2, 5),
        "predicted_count": sample_integer(random, 1, _POINT_COUNT - 1),
        "turned_weights": sample_choice(random, turns),
    }


def _is_well_posed(
    points: list[Vector],
    labels: list[int],
    weights: Vector,
    bias: int,
    change: Change,
    predicted_count: int,
    turned_weights: Vector,
    **_: object,
) -> bool:
    """Whether no scores tie, no point is on a decision boundary, and part (a) can happen."""
    scores = _compute_scores(points, weights, bias)
    for values in scores, _compute_scores(points, turned_weights, bias):
        if len({0, *values}) <= len(values) or not min(values) < 0 < max(values):
            return False
    # Scaling w moves the threshold on w·x, which is -b, but never across 0.
    products = sorted(_compute_scores(points, weights, 0), reverse=True)
    is_reachable = products[predicted_count - 1] > 0 if bias < 0 else products[predicted_count] < 0
    ranked = sort_by_score(labels, scores)
    beats_guessing = _compute_accuracy(ranked, _count_predicted(scores)).value > Fraction(1, 2)
    return beats_guessing and (is_reachable or change != "length")


def make_linear_statement(
    points: list[Vector],
    labels: list[int],
    weights: Vector,
    bias: int,
    change: Change,
    factor: int,
    predicted_count: int,
    turned_weights: Vector,
) -> ProblemStatement:
    """`change` and `predicted_count` describe part (a). `factor` scales w if both change."""
    scores = _compute_scores(points, weights, bias)
    turned_scores = _compute_scores(points, turned_weights, bias)
    ranked, turned = sort_by_score(labels, scores), sort_by_score(labels, turned_scores)
    turned_count = _count_predicted(turned_scores)
    accuracy, ap = _compute_accuracy(ranked, _count_predicted(scores)).value, compute_ap(ranked)
    is_reversed = list(turned_weights) == [-weight for weight in weights]

    judges = [
        _make_accuracy_judge(ranked, predicted_count, accuracy),
        _make_unchanged_ap_judge(ranked, predicted_count, factor if change == "both" else None),
        _make_accuracy_judge(turned, turned_count, accuracy),
        _make_turned_ap_judge(labels, turned, turned_count, ap, is_reversed=is_reversed),
    ]
    accuracy_hint = "Add the true positives and the true negatives, and divide by all the points."
    precision_hint = "How many relevant points have you met by then, out of how many?"
    exercise = Exercise(
        TupleJudge(
            dict(zip(_ANSWER_LABELS, judges, strict=True)), {_ANSWER_LABELS[1]: _ORDER_QUESTION}
        ),
        hints=[
            "In (a) you need not find the new w or b. Can any point overtake another?",
            "In (a), the predicted positives are the points with the highest scores in the table.",
            "In (b), work out every score afresh. Accuracy needs their signs, and AP their order.",
        ],
        steps=[
            Step("(a) The labels by falling score", ranked, _ORDER_QUESTION),
            Step(
                "(a) The accuracy, then the AP",
                [judges[0].expected, ap],
                [accuracy_hint, _ORDER_QUESTION],
            ),
            Step(
                "(b) The new scores, highest first",
                sorted(turned_scores, reverse=True),
                "Take w₁x₁ + w₂x₂ + b with the new w.",
            ),
            make_sorting_step(turned, "(b) Their labels, as 1 and 0"),
            Step("(b) The accuracy", [judges[2].expected], accuracy_hint),
            Step(
                "(b) The precision at each relevant point",
                judges[3].calculation.term_values,
                precision_hint,
            ),
        ],
        why=WHY,
    )

    scaled_weights = _format_vector([factor * weight for weight in weights])
    action, reason = {
        "bias": ("w stays, and b changes", "A new b adds the same amount to every score"),
        "length": (
            "b stays, and w is multiplied by a positive number",
            "A positive factor on w multiplies every difference between two scores",
        ),
        "both": (
            f"w becomes {scaled_weights}, and b changes",
            f"The new w is {factor} times the old one, and b adds the same amount to every score",
        ),
    }[change]
    subject = "1 point is" if predicted_count == 1 else f"{predicted_count} points are"
    prompt = (
        f"A linear classifier has the score s(x) = w·x + b, with w = {_format_vector(weights)} and "
        f"b = {format_integer(bias)}. A point is predicted positive if s(x) ≥ 0. On these points, "
        f"its accuracy is {accuracy} and its AP is {ap}. "
        "Find the accuracy and then the AP after each of two separate changes.\n"
        f"(a) {action}, so that exactly {subject} predicted positive.\n"
        f"(b) b stays, and w becomes {_format_vector(turned_weights)}."
    )
    x1_values, x2_values = zip(*points, strict=True)
    return ProblemStatement(
        prompt,
        {"x₁": x1_values, "x₂": x2_values, "score": scores, "relevant": list(map(bool, labels))},
        exercise,
        [
            f"(a) {reason}, so no point overtakes another. {format_order(labels, scores)}",
            _format_accuracy(ranked, predicted_count),
            f"AP depends on the order alone, so it stays {format_value(ap)}.",
            f"(b) w has a new direction. In the table's order, the scores are now "
            f"{', '.join(map(format_integer, turned_scores))}. "
            f"{format_order(labels, turned_scores)}",
            _format_accuracy(turned, turned_count),
            f"{format_ap_equation(turned)}.",
        ],
        answer_labels=_ANSWER_LABELS,
        item_heading="point",
    )


def _make_accuracy_judge(
    ranked: list[int], predicted_count: int, old_accuracy: Fraction
) -> NumberJudge:
    """An accuracy has few possible values, so a longer list of mistakes would match by chance."""
    calculation = _compute_accuracy(ranked, predicted_count)
    mistakes = [
        *make_substitutions(
            "accuracy-unchanged",
            "Is that the old accuracy? Which points are predicted positive now?",
            old_accuracy,
        ),
        *make_substitutions(
            "error-rate",
            "Is that the share of wrong decisions? Accuracy counts the right ones.",
            1 - calculation.value,
        ),
        *make_substitutions(
            "true-negatives-omitted",
            "Did you count only the true positives? A true negative is a right decision too.",
            Fraction(sum(ranked[:predicted_count]), len(ranked)),
        ),
    ]
    return NumberJudge(calculation, mistakes)


def _make_unchanged_ap_judge(
    ranked: list[int], predicted_count: int, factor: int | None
) -> NumberJudge:
    calculation = make_ap_calculation(ranked)
    mistakes = [
        *make_term_selections(
            "ap-counts-predicted-positives",
            "Did you use only the predicted positives? AP ranks all points, on both sides of 0.",
            compute_ap_terms(ranked[:predicted_count]),
        ),
        *make_substitutions(*_ACCURACY_AS_AP, _compute_accuracy(ranked, predicted_count).value),
    ]
    if factor:
        mistakes += make_substitutions(
            "ap-depends-on-scale",
            "Did you scale AP along with w? The scores move apart, but does AP look at gaps?",
            calculation.value * factor,
        )
    return NumberJudge(calculation, mistakes)


def _make_turned_ap_judge(
    labels: list[int],
    turned: list[int],
    predicted_count: int,
    old_ap: Fraction,
    *,
    is_reversed: bool,
) -> NumberJudge:
    mistakes = [
        *make_substitutions(
            "ranking-unchanged",
            "Is that the old AP? Work out the new scores: is their order the same?",
            old_ap,
        ),
        *make_substitutions(*_ACCURACY_AS_AP, _compute_accuracy(turned, predicted_count).value),
        make_ranking_mistake(*UNSORTED, labels),
    ]
    if is_reversed:
        mistakes += make_substitutions(
            "reversal-is-complement",
            "Did you take 1 − AP? Would a reversed perfect ranking then score 0?",
            1 - old_ap,
        )
    (judge,) = get_number_judges(make_ap_exercise(turned, why="", hints=[], mistakes=mistakes))
    return judge


def _compute_scores(points: list[Vector], weights: Vector, bias: int) -> list[int]:
    return [weights[0] * x1 + weights[1] * x2 + bias for x1, x2 in points]


def _count_predicted(scores: list[int]) -> int:
    return len([score for score in scores if score >= 0])


def _count_correct(ranked: list[int], predicted_count: int) -> tuple[int, int]:
    """Return TP and TN, if the first `predicted_count` of `ranked` are predicted positive."""
    return ranked[:predicted_count].count(1), ranked[predicted_count:].count(0)


def _compute_accuracy(ranked: list[int], predicted_count: int) -> Calculation:
    return Calculation([Term(sum(_count_correct(ranked, predicted_count)), len(ranked))])


def _format_accuracy(ranked: list[int], predicted_count: int) -> str:
    tp, tn = _count_correct(ranked, predicted_count)
    subject = "The first is" if predicted_count == 1 else f"The first {predicted_count} are"
    accuracy = format_value(_compute_accuracy(ranked, predicted_count).value)
    return (
        f"{subject} predicted positive: TP = {tp}, TN = {tn}. "
        f"Accuracy = ({tp} + {tn}) / {len(ranked)} = {accuracy}."
    )


def _format_vector(vector: Vector) -> str:
    return f"({', '.join(map(format_integer, vector))})"
