"""The kinds of practice problem: how each samples its data, and states it as a problem."""

from fractions import Fraction
from functools import partial
from itertools import batched

from apteach.exercises.builders import (
    make_ap_exercise,
    make_interpolated_ap_exercise,
    make_map_exercise,
    make_threshold_exercise,
    make_tied_ap_exercise,
)
from apteach.exercises.checker.number_judges import get_number_judges
from apteach.exercises.mistakes.ap import compute_ap, compute_ap_terms, make_ranking_mistake
from apteach.exercises.mistakes.factories import make_substitutions, make_term_list_mistake
from apteach.exercises.mistakes.interpolation import make_interpolated_calculation
from apteach.exercises.mistakes.missed_objects import make_missed_object_mistakes
from apteach.exercises.mistakes.model import Calculation, Mistake, Stage, Term
from apteach.exercises.mistakes.multiclass import make_per_class_mistakes
from apteach.exercises.mistakes.pooling import GROUPS, make_pooling_mistakes, select_group
from apteach.exercises.practice_problems.formula import make_formula_statement, sample_formula_data
from apteach.exercises.practice_problems.linear import make_linear_statement, sample_linear_data
from apteach.exercises.practice_problems.sampling import (
    UniformSampler,
    sample_integer,
    sample_permutation,
    sample_ranking,
    sample_scores,
)
from apteach.exercises.practice_problems.statement import (
    UNSORTED,
    WHY,
    Columns,
    Kind,
    ProblemData,
    ProblemStatement,
    format_order,
    make_sorting_step,
    sort_by_score,
)
from apteach.metrics.formatting import format_value
from apteach.metrics.notation import format_ap_equation

_SORT_HINT = "Sort the items by score, highest first."
_AVERAGE_HINT = "Average P@k over the relevant items."
_MAX_ITEMS = 15  # that fit across a page
_CLASS_PLURALS = {"cat": "cats", "dog": "dogs", "fox": "foxes"}


def sample_ap_data(
    random: UniformSampler,
    item_range: tuple[int, int] = (8, 11),
    relevant_range: tuple[int, int] = (3, 5),
) -> ProblemData:
    item_count = sample_integer(random, *item_range)
    labels = sample_ranking(random, item_count, sample_integer(random, *relevant_range))
    return _shuffle_items(random, labels, sample_scores(random, item_count))


def _make_ap_statement(labels: list[int], scores: list[float]) -> ProblemStatement:
    ranked = sort_by_score(labels, scores)
    exercise = make_ap_exercise(
        ranked,
        why=WHY,
        hints=[_SORT_HINT, _AVERAGE_HINT],
        mistakes=[make_ranking_mistake(*UNSORTED, labels)],
        first_steps=[make_sorting_step(ranked)],
    )
    solution_lines = [format_order(labels, scores), f"{format_ap_equation(ranked)}."]
    return ProblemStatement(
        "Find the AP of these items.", _make_columns(labels, scores), exercise, solution_lines
    )


def _sample_ties_data(random: UniformSampler) -> ProblemData:
    item_count, tie_size = sample_integer(random, 9, 11), sample_integer(random, 3, 4)
    untied_count = item_count - tie_size
    tie_start = sample_integer(random, 1, untied_count)
    tied_relevant_count = sample_integer(random, 2, tie_size - 1)
    tied_labels = sample_permutation(
        random, [1] * tied_relevant_count + [0] * (tie_size - tied_relevant_count)
    )
    labels = sample_ranking(random, untied_count, sample_integer(random, 2, 3))
    scores = sample_scores(random, untied_count + 1)
    labels[tie_start:tie_start] = tied_labels
    scores[tie_start:tie_start] = [scores[tie_start]] * (tie_size - 1)
    return _shuffle_items(random, labels, scores)


def _make_ties_statement(labels: list[int], scores: list[float]) -> ProblemStatement:
    rule = "Each relevant item in the tie gets the precision at the tie's end."
    exercise = make_tied_ap_exercise(
        sort_by_score(labels, scores),
        sorted(scores, reverse=True),
        why=WHY,
        hints=[_SORT_HINT, rule],
        mistakes=[make_ranking_mistake(*UNSORTED, labels)],
    )
    (judge,) = get_number_judges(exercise)
    return ProblemStatement(
        "Find the AP of these items. Tied scores form one threshold.",
        _make_columns(labels, scores),
        exercise,
        [format_order(labels, scores), rule, _format_calculation(judge.calculation)],
    )


def _sample_threshold_data(random: UniformSampler) -> ProblemData:
    tp, fp, fn, tn = (sample_integer(random, low, low + 4) for low in (2, 1, 2, 1))
    above = sample_permutation(random, [1] * (tp - 1) + [0] * fp)
    below = sample_permutation(random, [1] * (fn - 1) + [0] * tn)
    # With a relevant item on each side, a misplaced threshold changes both precision and recall.
    labels = [*above, 1, 1, *below]
    if len(labels) > _MAX_ITEMS:
        return _sample_threshold_data(random)
    scores = sample_scores(random, len(labels))
    return _shuffle_items(random, labels, scores) | {"threshold": scores[len(above)]}


def _make_threshold_statement(
    labels: list[int], scores: list[float], threshold: float
) -> ProblemStatement:
    hints = [
        f"The predicted positives have a score of {threshold:.2f} or more. How many are relevant?",
        "Precision divides that by the predicted positives, and recall by all the relevant items.",
    ]
    exercise = make_threshold_exercise(
        sort_by_score(labels, scores),
        sorted(scores, reverse=True),
        threshold,
        why=WHY,
        hints=hints,
    )
    precision, recall = (judge.calculation for judge in get_number_judges(exercise))
    tp, fp, fn, _ = precision.problem
    return ProblemStatement(
        f"An item is predicted positive if its score is at least {threshold:.2f}. "
        "Find the precision and the recall, in that order.",
        _make_columns(labels, scores),
        exercise,
        [
            format_order(labels, scores),
            f"The first {tp + fp} are predicted positive: TP = {tp}, FP = {fp}, FN = {fn}.",
            f"Precision = {tp} / ({tp} + {fp}) = {format_value(precision.value)}.",
            f"Recall = {tp} / ({tp} + {fn}) = {format_value(recall.value)}.",
        ],
        answer_labels=("Precision", "Recall"),
    )


def _sample_interpolated_data(random: UniformSampler) -> ProblemData:
    labels = sample_ranking(random, sample_integer(random, 8, 11), sample_integer(random, 4, 5))
    n_relevant = sum(labels) + sample_integer(random, 1, 3)
    scores = sample_scores(random, len(labels))
    return _shuffle_items(random, labels, scores) | {"n_relevant": n_relevant}


def _make_interpolated_statement(
    labels: list[int], scores: list[float], n_relevant: int
) -> ProblemStatement:
    make_calculation = partial(make_interpolated_calculation, n_relevant=n_relevant)
    ranked = sort_by_score(labels, scores)
    exercise = make_interpolated_ap_exercise(
        ranked,
        n_relevant,
        why=WHY,
        hints=[
            "Sort the boxes by score, and find the precision at each true positive.",
            "Interpolate: replace each precision by the highest from there on.",
            "R counts every ground-truth car, detected or not.",
        ],
        mistakes=[
            *make_missed_object_mistakes(ranked, n_relevant, make_calculation),
            Mistake(*UNSORTED, Stage.INPUT, lambda _: make_calculation(labels)),
        ],
        first_steps=[make_sorting_step(ranked)],
    )
    precisions = ", ".join(map(str, compute_ap_terms(ranked)))
    return ProblemStatement(
        f"The photos hold {n_relevant} cars. A detector gives these bounding boxes, and each true "
        "positive matches another car. Find the all-point interpolated AP.",
        _make_columns(labels, scores, label_heading="true positive"),
        exercise,
        [
            format_order(labels, scores),
            f"The precisions at the true positives are {precisions}. "
            "Interpolation replaces each by the highest from there on.",
            _format_calculation(make_calculation(ranked)),
        ],
    )


def _sample_pooled_data(random: UniformSampler) -> ProblemData:
    day_count, night_count = sample_integer(random, 4, 6), sample_integer(random, 4, 6)
    day_labels = sample_ranking(random, day_count, sample_integer(random, 1, 3))
    night_labels = sample_ranking(random, night_count, sample_integer(random, 1, 3))
    return {
        "labels": day_labels + night_labels,
        "scores": sample_permutation(random, sample_scores(random, day_count + night_count)),
        "groups": ["day"] * day_count + ["night"] * night_count,
    }


def _make_pooled_statement(
    labels: list[int], scores: list[float], groups: list[str]
) -> ProblemStatement:
    ranked, ranked_groups = sort_by_score(labels, scores), sort_by_score(groups, scores)
    day_labels, night_labels = (select_group(ranked, ranked_groups, name) for name in GROUPS)
    day_ap, night_ap = compute_ap(day_labels), compute_ap(night_labels)
    exercise = make_ap_exercise(
        ranked,
        why=WHY,
        hints=["Pooling forgets the groups.", _SORT_HINT, _AVERAGE_HINT],
        mistakes=[
            *make_pooling_mistakes(ranked, ranked_groups),
            *make_substitutions(
                "one-group-only",
                "Is that one group's AP? Put both into one ranking.",
                day_ap,
                night_ap,
            ),
            make_ranking_mistake(
                "groups-concatenated",
                "Did you put all of day ahead of night? The scores alone set the order.",
                day_labels + night_labels,
            ),
            make_ranking_mistake(*UNSORTED, labels),
        ],
        first_steps=[make_sorting_step(ranked)],
    )
    return ProblemStatement(
        "Find the pooled AP of these two groups.",
        {"group": groups, **_make_columns(labels, scores)},
        exercise,
        [
            format_order(labels, scores),
            f"Pooled {format_ap_equation(ranked)}.",
            f"The groups' own APs play no part: day has {day_ap}, and night {night_ap}.",
        ],
        answer_labels=("Pooled AP",),
    )


def _sample_map_data(random: UniformSampler) -> ProblemData:
    class_sizes = zip(_CLASS_PLURALS, sample_permutation(random, [1, 2, 3]), strict=True)
    labels = sample_permutation(random, [name for name, size in class_sizes for _ in range(size)])
    class_count = len(_CLASS_PLURALS)
    scores = sample_permutation(random, sample_scores(random, len(labels) * class_count))
    rows = [list(row) for row in batched(scores, class_count, strict=True)]
    return {"labels": labels, "scores": rows}


def _make_map_statement(labels: list[str], scores: list[list[float]]) -> ProblemStatement:
    columns: Columns = {"animal": labels}
    classes, rankings, unsorted_terms, solution_lines = {}, [], [], []
    pooled_labels: list[int] = []
    pooled_scores: list[float] = []
    for index, (name, plural) in enumerate(_CLASS_PLURALS.items()):
        class_labels = [int(label == name) for label in labels]
        columns[f"{name} score"] = class_scores = [row[index] for row in scores]
        ranked = sort_by_score(class_labels, class_scores)
        classes[plural] = compute_ap(ranked), sum(ranked)
        rankings.append(ranked)
        unsorted_terms.append(Term(compute_ap(class_labels)))
        pooled_labels += class_labels
        pooled_scores += class_scores
        order = format_order(class_labels, class_scores)
        solution_lines.append(f"{name.title()}. {order} {format_ap_equation(ranked)}.")

    micro_ap = compute_ap(sort_by_score(pooled_labels, pooled_scores))
    hint = "Rank all the photos by one class's score. Its own photos are the relevant ones."
    exercise = make_map_exercise(
        classes,
        why=WHY,
        hints=[hint, "Take the plain mean of the three APs."],
        class_ap_hint=hint,
        mistakes=[
            *make_substitutions(
                "micro-for-macro", "Did you pool the classes? That is micro.", micro_ap
            ),
            make_term_list_mistake(*UNSORTED, Stage.INPUT, lambda _: unsorted_terms),
            *make_per_class_mistakes(rankings),
        ],
    )
    aps = [ap for ap, _ in classes.values()]
    mean_ap = format_value(Fraction(sum(aps), len(aps)))
    solution_lines.append(f"mAP = ({' + '.join(map(str, aps))}) / {len(aps)} = {mean_ap}.")
    prompt = "Each photo shows one animal, and has a score for each class. Find the (macro) mAP."
    return ProblemStatement(prompt, columns, exercise, solution_lines, answer_labels=("mAP",))


KINDS = {
    "ap": Kind(sample_ap_data, _make_ap_statement, "AP by hand", "01-rankings"),
    "ties": Kind(_sample_ties_data, _make_ties_statement, "AP with tied scores", "03-thresholds"),
    "threshold": Kind(
        _sample_threshold_data, _make_threshold_statement, "Precision and recall", "03-thresholds"
    ),
    "interpolated": Kind(
        _sample_interpolated_data,
        _make_interpolated_statement,
        "Interpolated AP",
        "08-why-tools-disagree",
    ),
    "pooled": Kind(_sample_pooled_data, _make_pooled_statement, "Pooled AP", "05-paradox-1"),
    "map": Kind(_sample_map_data, _make_map_statement, "mAP", "04-linear-classifier"),
    "formula": Kind(
        sample_formula_data, make_formula_statement, "AP as a formula", "02-worst-and-chance"
    ),
    "linear": Kind(
        sample_linear_data, make_linear_statement, "A linear classifier", "04-linear-classifier"
    ),
}


def _shuffle_items(random: UniformSampler, labels: list[int], scores: list[float]) -> ProblemData:
    order = sample_permutation(random, range(len(labels)))
    return {
        "labels": [labels[index] for index in order],
        "scores": [scores[index] for index in order],
    }


def _make_columns(
    labels: list[int], scores: list[float], label_heading: str = "relevant"
) -> Columns:
    return {"score": scores, label_heading: list(map(bool, labels))}


def _format_calculation(calculation: Calculation) -> str:
    terms = " + ".join(map(str, calculation.terms))
    return f"AP = ({terms}) / {calculation.divisor} = {format_value(calculation.value)}."
