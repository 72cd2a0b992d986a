"""The calculation of AP from scores, which may come in batches, and the mistakes in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from statistics import median

from apteach.exercises.mistakes.ap import Ranking, compute_precision_terms
from apteach.exercises.mistakes.factories import make_substitutions
from apteach.exercises.mistakes.model import Calculation, Exact, Labels, Mistake
from apteach.metrics.curves import confusion_counts
from apteach.metrics.ranking import average_precision

type Batch = tuple[list[int], list[float]]  # labels and scores, in any order


@dataclass(frozen=True)
class ScoredItems(Ranking):
    """`labels` is sorted by score. The other fields are in input order."""

    input_labels: list[int]
    scores: list[float]
    batches: list[Batch]


def _compute_scored_ap(labels: Labels, scores: Sequence[float] | None = None) -> Fraction:
    return average_precision(labels, scores, exact=True)


def _concatenate(batches: list[Batch]) -> Batch:
    all_labels = [label for labels, _ in batches for label in labels]
    all_scores = [score for _, scores in batches for score in scores]
    return all_labels, all_scores


def _sort_labels(labels: list[int], scores: list[float]) -> list[int]:
    return [label for _, label in sorted(zip(scores, labels, strict=True), reverse=True)]


def make_scored_calculation(batches: list[Batch]) -> Calculation:
    labels, scores = _concatenate(batches)
    ranked_labels = _sort_labels(labels, scores)
    # A tied item takes the precision at the last rank of its tie.
    last_ranks = {score: rank for rank, score in enumerate(sorted(scores, reverse=True), 1)}
    ranks = sorted(last_ranks[score] for label, score in zip(labels, scores, strict=True) if label)
    terms = compute_precision_terms(ranked_labels, ranks)
    return Calculation(terms, sum(labels), ScoredItems(ranked_labels, labels, scores, batches))


def _replace_scores(
    id: str, question: str, *conversions: Callable[[list[float]], Sequence[float]]
) -> list[Mistake]:
    def evaluate(convert: Callable[[list[float]], Sequence[float]], items: ScoredItems) -> Fraction:
        return _compute_scored_ap(items.input_labels, convert(items.scores))

    return make_substitutions(
        id, question, *(partial(evaluate, convert) for convert in conversions)
    )


def _binarize(scores: list[float], threshold: float = 0.5) -> list[bool]:
    return [score >= threshold for score in scores]


def _compute_ap_above_threshold(items: ScoredItems) -> Fraction:
    return _compute_scored_ap(items.labels[: _binarize(items.scores).count(True)])


SCORE_MISTAKES = [
    *_replace_scores(
        "binarized-scores",
        "Are the scores still turned into 0 and 1 first? Any one threshold spoils their order.",
        *(partial(_binarize, threshold=step / 20) for step in range(1, 21)),
        lambda scores: [score > 0.5 for score in scores],
        lambda scores: _binarize(scores, sum(scores) / len(scores)),
        lambda scores: _binarize(scores, median(scores)),
        lambda scores: [score > median(scores) for score in scores],
    ),
    *_replace_scores(
        "scores-ignored",
        "Do the scores reach average_precision at all? "
        "Without them, it takes the labels as listed.",
        lambda scores: list(range(0, -len(scores), -1)),
    ),
    *_replace_scores(
        "rounded-scores",
        "Do you round the scores? That makes ties.",
        lambda scores: [round(score, 1) for score in scores],
        lambda scores: [round(score, 2) for score in scores],
        lambda scores: [int(10 * score) for score in scores],
    ),
    *_replace_scores(
        "scores-sorted-alone",
        "Do you sort the scores without their labels? Each must stay with its own.",
        sorted,
        partial(sorted, reverse=True),
    ),
    *_replace_scores(
        "reversed-ranking",
        "Do you rank the lowest score first? The highest has rank 1.",
        lambda scores: [-score for score in scores],
    ),
    *_replace_scores(
        "low-scores-zeroed",
        "Do you set the low scores to 0? That ties them.",
        lambda scores: [score if score >= 0.5 else 0 for score in scores],
    ),
    *make_substitutions(
        "low-scores-dropped",
        "Do you keep only the items that pass the threshold? AP ranks them all.",
        _compute_ap_above_threshold,
    ),
    *make_substitutions(
        "labels-as-scores", "Do you pass the labels as the scores too? That always gives 1.", 1
    ),
    *make_substitutions(
        "predictions-as-labels",
        "Are the 0/1 predictions passed as the labels? The true labels go first.",
        lambda items: _compute_scored_ap(_binarize(items.scores), items.scores),
        lambda items: _compute_scored_ap(_binarize(items.scores), items.input_labels),
        lambda items: _compute_scored_ap(_binarize(items.scores)),
    ),
    *make_substitutions(
        "one-threshold-only",
        "Is that the accuracy or the precision at one threshold? AP takes in every threshold.",
        lambda items: confusion_counts(items.input_labels, items.scores, 0.5).accuracy,
        lambda items: confusion_counts(items.input_labels, items.scores, 0.5).precision,
    ),
]


def _aggregate_aps(aggregate: Callable[[list[Fraction]], Exact], items: ScoredItems) -> Exact:
    return aggregate([_compute_scored_ap(*batch) for batch in items.batches])


def _average_aps(
    get_weight: Callable[[list[int]], int], items: ScoredItems, *, skip_zero_weights: bool = True
) -> Fraction:
    """Average the batches' APs, each weighted by `get_weight(labels)`."""
    total, total_weight = Fraction(0), 0
    for labels, scores in items.batches:
        weight = get_weight(labels)
        if weight or not skip_zero_weights:
            total += weight * _compute_scored_ap(labels, scores)
            total_weight += weight
    return total / total_weight


def _compute_ap_of_sorted_batches(items: ScoredItems) -> Fraction:
    return _compute_scored_ap([label for batch in items.batches for label in _sort_labels(*batch)])


BATCH_MISTAKES = [
    *make_substitutions(
        "mean-of-batch-aps",
        "Is this still a mean of APs? Are items from different batches ever compared?",
        partial(_average_aps, lambda _: 1),
        partial(_average_aps, max),
    ),
    *make_substitutions(
        "weighted-batch-aps",
        "Can any weighting of the batches' APs know how their scores interleave?",
        partial(_average_aps, len),
        partial(_average_aps, sum),
        partial(_average_aps, sum, skip_zero_weights=False),
    ),
    *make_substitutions(
        "aggregated-batch-aps",
        "Do you still take one AP per batch? Nothing made of those is the pooled AP.",
        partial(_aggregate_aps, sum),
        partial(_aggregate_aps, min),
        partial(_aggregate_aps, max),
        partial(_aggregate_aps, median),
    ),
    *make_substitutions(
        "return-in-loop",
        "Is only the first batch scored? Is your return inside the loop?",
        lambda items: _compute_scored_ap(*items.batches[0]),
    ),
    *make_substitutions(
        "last-batch-only",
        "Is only the last batch scored? Does each turn replace your lists, with = for +=?",
        lambda items: _compute_scored_ap(*items.batches[-1]),
    ),
    *make_substitutions(
        "skips-batch",
        "Does your loop leave out the first or the last batch?",
        lambda items: _compute_scored_ap(*_concatenate(items.batches[1:])),
        lambda items: _compute_scored_ap(*_concatenate(items.batches[:-1])),
    ),
    *make_substitutions(
        "divided-by-batch-count",
        "Do you still divide at the end? One AP of all the items needs no mean.",
        lambda items: _compute_scored_ap(items.input_labels, items.scores) / len(items.batches),
    ),
    *make_substitutions(
        "batches-ranked-separately",
        "Do you rank each batch and then join the rankings? Join first, then rank.",
        _compute_ap_of_sorted_batches,
    ),
]
