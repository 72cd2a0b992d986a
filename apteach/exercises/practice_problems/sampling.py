"""Seeded sampling that gives the same values in every Python version.

It calls only `Random.random`. Python does not promise that any other method stays reproducible.
"""

from collections.abc import Callable, Sequence
from random import Random

from apteach.metrics import validation

type UniformSampler = Callable[[], float]


def make_sampler(seed: int) -> UniformSampler:
    return Random(validation.as_integer("seed", seed, 0)).random


def sample_integer(random: UniformSampler, low: int, high: int) -> int:
    """Both bounds are inclusive."""
    return low + int(random() * (high - low + 1))


def sample_choice[Item](random: UniformSampler, items: Sequence[Item]) -> Item:
    return items[sample_integer(random, 0, len(items) - 1)]


def sample_permutation[Item](random: UniformSampler, items: Sequence[Item]) -> list[Item]:
    return sorted(items, key=lambda _: random())


def sample_ranking(random: UniformSampler, item_count: int, relevant_count: int) -> list[int]:
    """Return labels whose AP is below 1."""
    labels = [1] * relevant_count + [0] * (item_count - relevant_count)
    while all(labels[:relevant_count]):
        labels = sample_permutation(random, labels)
    return labels


def sample_scores(random: UniformSampler, count: int) -> list[float]:
    """Return distinct scores, in descending order."""
    percentages = sample_permutation(random, range(5, 100))[:count]
    return sorted((percentage / 100 for percentage in percentages), reverse=True)
