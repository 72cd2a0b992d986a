"""The confusion matrix at one threshold, and the precision-recall (PR) curve over all of them."""

from math import nan
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from apteach.metrics import validation
from apteach.metrics.ranking import count_below, get_sorted_slice
from apteach.metrics.validation import Array


class Curve(NamedTuple):
    """A PR curve in scikit-learn's order: thresholds ascend, and a last point has recall 0."""

    precision: Array
    recall: Array
    thresholds: Array


class Confusion(NamedTuple):
    """True and false positives and negatives, as counts or as proportions of a population."""

    tp: float
    fp: float
    fn: float
    tn: float

    @property
    def precision(self) -> float:
        """NaN if there is no predicted positive."""
        tp, fp, _, _ = map(validation.as_python_number, self)
        return tp / (tp + fp) if tp + fp else nan

    @property
    def recall(self) -> float:
        """NaN if there is no relevant item."""
        tp, _, fn, _ = map(validation.as_python_number, self)
        return tp / (tp + fn) if tp + fn else nan

    @property
    def accuracy(self) -> float:
        tp, fp, fn, tn = map(validation.as_python_number, self)
        return (tp + tn) / (tp + fp + fn + tn)


def precision_recall_curve(
    labels: ArrayLike,
    scores: ArrayLike | None = None,
    *,
    pos_label: object = None,
    n_relevant: int | None = None,
) -> Curve:
    """Precision and recall with each distinct score as the threshold.

    Parameters
    ----------
    labels, scores, pos_label, n_relevant
        As for `average_precision`.

    Returns
    -------
    Curve
        `precision`, `recall` and `thresholds`, in scikit-learn's order.

    Examples
    --------
    >>> precision_recall_curve([1, 0, 1], [0.9, 0.7, 0.4]).recall.tolist()
    [1.0, 0.5, 0.5, 0.0]
    """
    is_relevant, scores, relevant_count = validation.as_items(labels, scores, pos_label, n_relevant)
    if descending := get_sorted_slice(scores):
        thresholds = scores[descending][::-1].copy()
        predicted_positives = np.arange(len(scores), 0, -1)
        true_positives = is_relevant[descending].cumsum()[::-1]
    else:
        sorted_scores, relevant_scores = np.sort(scores), np.sort(scores.compress(is_relevant))
        is_run_start = np.concatenate(([True], sorted_scores[1:] != sorted_scores[:-1]))
        run_starts = is_run_start.nonzero()[0]  # of each run of equal scores
        thresholds = sorted_scores[run_starts]
        predicted_positives = len(scores) - run_starts
        true_positives = len(relevant_scores) - count_below(thresholds, relevant_scores)
    point_count = len(thresholds) + 1  # the last point has precision 1 and recall 0
    precision, recall = np.ones(point_count), np.zeros(point_count)
    np.divide(true_positives, predicted_positives, out=precision[:-1])
    np.divide(true_positives, relevant_count, out=recall[:-1])
    return Curve(precision, recall, thresholds)


def trapezoid_area(
    labels: ArrayLike,
    scores: ArrayLike | None = None,
    *,
    pos_label: object = None,
    n_relevant: int | None = None,
) -> float:
    """The area under the PR curve with its points joined by straight lines. This is not AP.

    Parameters
    ----------
    labels, scores, pos_label, n_relevant
        As for `average_precision`.

    Returns
    -------
    float

    Examples
    --------
    >>> trapezoid_area([1, 0], [0.5, 0.5])  # its AP is 0.5
    0.75
    """
    curve = precision_recall_curve(labels, scores, pos_label=pos_label, n_relevant=n_relevant)
    return float(np.trapezoid(curve.precision[::-1], curve.recall[::-1]))


def confusion_counts(
    labels: ArrayLike, scores: ArrayLike, threshold: float, *, pos_label: object = None
) -> Confusion:
    """TP, FP, FN and TN when every score of at least `threshold` is predicted positive.

    Parameters
    ----------
    labels, scores, pos_label
        As for `average_precision`.
    threshold : float
        The lowest score that is predicted positive.

    Returns
    -------
    Confusion
        The four counts, with `.precision`, `.recall` and `.accuracy`.

    Examples
    --------
    >>> confusion_counts([1, 0, 1], [0.9, 0.7, 0.4], 0.7)
    Confusion(tp=1, fp=1, fn=1, tn=0)
    """
    is_relevant = validation.as_binary_labels(labels, pos_label, scores=scores)
    if pos_label is not None:  # a pos_label that matches no label is probably a typo
        validation.as_items(labels, pos_label=pos_label)
    if threshold != threshold:
        raise ValueError("threshold is NaN. Pass a number.")
    scores = validation.as_scores(scores, len(is_relevant), for_sorting=False)
    if scores.dtype in (np.float16, np.float32):
        # NumPy casts `threshold` to the scores' dtype, where it could become 0 or inf.
        limits = np.finfo(scores.dtype)
        magnitude = abs(validation.as_python_number(threshold))
        if magnitude and not float(limits.smallest_subnormal) <= magnitude <= float(limits.max):
            scores = scores.astype(np.float64)
    is_predicted = scores >= threshold
    tp = int(np.count_nonzero(is_relevant & is_predicted))
    fp = int(np.count_nonzero(is_predicted)) - tp
    fn = int(np.count_nonzero(is_relevant)) - tp
    return Confusion(tp, fp, fn, tn=len(scores) - tp - fp - fn)
