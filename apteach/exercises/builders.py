"""One function per type of exercise, which combines a calculation, its mistakes and its steps."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from apteach.exercises.checker.exercise import Exercise
from apteach.exercises.checker.function_judges import FunctionJudge
from apteach.exercises.checker.number_judges import NumberJudge, PairJudge
from apteach.exercises.checker.pictures import Picture, RankingFigure
from apteach.exercises.checker.steps import Step
from apteach.exercises.mistakes import (
    ap,
    arithmetic,
    interpolation,
    multiclass,
    thresholds,
    ties,
)
from apteach.exercises.mistakes.factories import make_divisor_mistake
from apteach.exercises.mistakes.model import Calculation, Labels, Mistake, Term
from apteach.metrics.formatting import (
    format_value,
)

DIVISOR_PROMPT = "What their sum is divided by"
_MAX_PICTURE_ITEMS = 16


def make_mean_exercise(
    calculation: Calculation,
    *,
    why: str,
    hints: Sequence[str],
    mistakes: Sequence[Mistake],
    steps: Sequence[Step],
    term_names: Sequence[str],
) -> Exercise:
    """A mean of terms, each with a name such as "the one for the foxes".

    Here and below, an exercise's own `mistakes` rank before the general ones.
    """
    all_mistakes = [
        *mistakes,
        *arithmetic.MEAN_MISTAKES,
        *arithmetic.make_arithmetic_mistakes(calculation, term_names),
        *arithmetic.PROPORTION_MISTAKES,
    ]
    judge = NumberJudge(calculation, list(dict.fromkeys(all_mistakes)))
    return Exercise(judge, hints, steps=steps, why=why)


def make_ap_exercise(
    labels: Labels,
    *,
    why: str,
    hints: Sequence[str],
    mistakes: Sequence[Mistake] = (),
    first_steps: Sequence[Step] = (),
    n_relevant: int | None = None,
) -> Exercise:
    """The AP of `labels`, which come best first."""
    calculation = ap.make_ap_calculation(labels)._replace(divisor=n_relevant or sum(labels))
    return make_mean_exercise(
        calculation,
        why=why,
        hints=hints,
        mistakes=[
            *mistakes,
            *ap.AP_MISTAKES,
            *ap.make_transcription_mistakes(labels),
            make_divisor_mistake(*ap.DIVIDED_BY_N, len(labels)),
        ],
        steps=[*first_steps, *make_ap_steps(calculation)],
        term_names=make_ap_term_names(labels),
    )


def make_ap_term_names(labels: Labels) -> list[str]:
    return [f"the one at rank {rank}" for rank in ap.find_ranks(labels)]


def make_ap_steps(calculation: Calculation) -> list[Step]:
    """Return the steps for the ranks, the precisions and the divisor."""
    ranks = [term.denominator for term in calculation.terms]
    precision_hints = [
        f"How many of the first {rank} are relevant, out of how many?" for rank in ranks
    ]
    return [
        Step(
            "The ranks of the relevant items",
            ranks,
            "Count the items from the best one, which has rank 1.",
        ),
        Step("The precision at each of those ranks", calculation.term_values, precision_hints),
        Step(DIVISOR_PROMPT, [calculation.divisor], "How many relevant items are there in all?"),
    ]


def make_threshold_exercise(
    labels: list[int], scores: list[float], threshold: float, *, why: str, hints: Sequence[str]
) -> Exercise:
    """The precision and recall of items that come best first."""
    predictions = [score >= threshold for score in scores]
    judges: dict[str, NumberJudge] = {
        metric: NumberJudge(
            thresholds.make_threshold_calculation(metric, labels, predictions),
            thresholds.make_threshold_mistakes(metric, labels, scores, threshold),
        )
        for metric in thresholds.METRIC_HINTS
    }
    tp, fp, fn, _ = judges["Precision"].calculation.problem
    expected = [judge.expected for judge in judges.values()]
    steps = [
        Step(
            "How many items are predicted positive",
            [tp + fp],
            f"Count every score of {threshold} or more.",
        ),
        Step("How many of those are relevant", [tp], "Look at the labels of those scores."),
        Step("How many are relevant in all", [tp + fn], "Count them, whatever their score."),
        Step("Precision, then recall", expected, list(thresholds.METRIC_HINTS.values())),
    ]
    return Exercise(PairJudge(judges), hints, steps=steps, why=why)


def make_tied_ap_exercise(
    labels: list[int],
    scores: list[float],
    *,
    why: str,
    hints: Sequence[str],
    mistakes: Sequence[Mistake] = (),
) -> Exercise:
    """The AP of items that come best first, with exactly one tie."""
    relevant_count = sum(labels)
    groups = [group for group in ties.group_by_score(labels, scores) if group.relevant_count]
    term_groups = [group for group in groups for _ in range(group.relevant_count)]
    return make_mean_exercise(
        Calculation([group.precision for group in term_groups], relevant_count, ap.Ranking(labels)),
        why=why,
        hints=hints,
        mistakes=[*ties.make_tie_mistakes(labels, scores), *mistakes],
        steps=[
            Step(
                "The scores at which recall grows",
                [Fraction(str(group.score)) for group in groups],
                "Go down the distinct scores. Which have a relevant item?",
            ),
            Step(
                "The recall gained at each",
                [Fraction(group.relevant_count, relevant_count) for group in groups],
                f"How many relevant items have just that score, out of all {relevant_count}?",
            ),
            Step(
                "The precision at each",
                [group.precision.value for group in groups],
                "At that threshold, what share of the predicted positives is relevant?",
            ),
        ],
        term_names=[f"the one at score {group.score}" for group in term_groups],
    )


def make_interpolated_ap_exercise(
    labels: Labels,
    n_relevant: int,
    *,
    why: str,
    hints: Sequence[str],
    mistakes: Sequence[Mistake] = (),
    first_steps: Sequence[Step] = (),
) -> Exercise:
    """The all-point interpolated AP of `labels`, which come best first."""
    calculation = interpolation.make_interpolated_calculation(labels, n_relevant)
    uninterpolated = Calculation(ap.compute_ap_terms(labels), n_relevant)
    rank_step, precision_step, divisor_step = make_ap_steps(uninterpolated)
    interpolation_step = Step(
        "The interpolated precision at each",
        calculation.term_values,
        "Take the largest precision at this rank or any later one.",
    )
    return make_mean_exercise(
        calculation,
        why=why,
        hints=hints,
        mistakes=interpolation.make_interpolation_mistakes(labels, n_relevant, mistakes),
        steps=[*first_steps, rank_step, precision_step, interpolation_step, divisor_step],
        term_names=make_ap_term_names(labels),
    )


def make_map_exercise(
    classes: Mapping[str, tuple[Fraction, int]],
    *,
    why: str,
    hints: Sequence[str],
    class_ap_hint: str,
    mistakes: Sequence[Mistake] = (),
) -> Exercise:
    """The macro mAP of `classes`, which maps each name to its AP and its size."""
    aps, sizes = zip(*classes.values(), strict=True)
    return make_mean_exercise(
        Calculation(list(map(_as_written_term, aps)), len(aps)),
        why=why,
        hints=hints,
        mistakes=[*multiclass.make_class_weighting_mistakes(aps, sizes), *mistakes],
        steps=[
            Step("The numbers that you average", aps, class_ap_hint),
            Step(DIVISOR_PROMPT, [len(aps)], "How many classes are there?"),
        ],
        term_names=[f"the one for the {name}" for name in classes],
    )


def _as_written_term(value: Fraction) -> Term:
    """Use tenths if they are exact, as a student would."""
    tenths = 10 * value
    return Term(int(tenths), 10) if tenths.is_integer() else Term(*value.as_integer_ratio())


def make_function_exercise[Expected, Result](
    judge: FunctionJudge[Expected, Result], *, why: str, hints: Sequence[str]
) -> Exercise:
    return Exercise(judge, hints, why=lambda _: f"It passed all {len(judge.cases)} cases. {why}")


def make_ap_picture(calculation: Calculation) -> Picture | None:
    """Return the ranking with each term under its rank, or None if it is too long to draw."""
    labels = calculation.problem.labels
    if len(labels) > _MAX_PICTURE_ITEMS:
        return None
    annotations = {int(term.denominator): str(term) for term in calculation.terms}
    result = format_value(calculation.value)
    if len(annotations) > 1:
        result = f"({' + '.join(annotations.values())}) / {calculation.divisor} = {result}"
    return Picture(RankingFigure(labels, annotations), [f"right: {result}"])
