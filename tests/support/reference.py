"""AP computed from its definitions, in Fractions. It shares no code with the package."""

from fractions import Fraction

import numpy as np


def iterate_curve_points(labels, scores, relevant_count=None):
    """Yield (recall, precision) at each distinct score, in descending order."""
    relevant_count = relevant_count or sum(labels)
    for threshold in sorted(set(scores), reverse=True):
        selected = [
            label for label, score in zip(labels, scores, strict=True) if score >= threshold
        ]
        true_positives = sum(selected)
        yield Fraction(true_positives, relevant_count), Fraction(true_positives, len(selected))


def compute_reference_ap(labels, scores=None, relevant_count=None, interpolation=None):
    curve = list(iterate_curve_points(labels, scores or range(len(labels), 0, -1), relevant_count))

    def interpolate_precision(min_recall):
        return max((precision for recall, precision in curve if recall >= min_recall), default=0)

    if interpolation in ("11-point", "101-point"):
        level_count = int(interpolation.removesuffix("-point"))
        levels = [Fraction(step, level_count - 1) for step in range(level_count)]
        return Fraction(sum(map(interpolate_precision, levels)), level_count)

    area, previous_recall = 0, 0
    for recall, precision in curve:
        height = interpolate_precision(recall) if interpolation else precision
        area += (recall - previous_recall) * height
        previous_recall = recall
    return area


def generate_random_cases(count, length_limit=25):
    """Yield seeded (labels, scores) of fewer than `length_limit` items, mostly with ties."""
    rng = np.random.default_rng(0)
    for _ in range(count):
        item_count = rng.integers(1, length_limit)
        labels = (rng.random(item_count) < rng.random()).astype(int)
        labels[rng.integers(item_count)] = 1
        yield labels.tolist(), rng.integers(-3, rng.choice([0, 5, 1000]), item_count).tolist()
