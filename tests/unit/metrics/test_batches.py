from collections import Counter
from math import comb, nan

import numpy as np
import pytest
from pytest import approx
from scipy.stats import chisquare
from sklearn.metrics import average_precision_score

from apteach.metrics import _batches
from apteach.metrics._batches import compute_row_aps, draw_partitions, make_sort_keys


@pytest.mark.parametrize(("item_count", "level_count"), [(1, 1), (4, 2), (30, 5), (30, 1000)])
def test_batched_aps_agree_with_scikit_learn(item_count, level_count):
    rng = np.random.default_rng(0)
    labels, scores = np.arange(item_count) % 3 == 0, rng.integers(level_count, size=item_count)
    indices = rng.integers(item_count, size=(40, item_count))
    expected = [
        average_precision_score(labels[row], scores[row]) if labels[row].any() else nan
        for row in indices
    ]
    assert compute_row_aps(make_sort_keys(labels, scores)[indices]) == approx(expected, nan_ok=True)


def test_bucket_shuffle_draws_every_partition_equally_often(monkeypatch):
    # With three buckets, most edges fall inside a bucket.
    monkeypatch.setattr(_batches, "_MAX_DIRECT_SHUFFLE_SIZE", 0)
    monkeypatch.setattr(_batches, "_BUCKET_COUNT", 3)
    edges = np.array([0, 0, 2, 2, 3, 6, 6])
    parts = draw_partitions(np.arange(6), edges, 3000, np.random.default_rng(0))
    counts = Counter(map(tuple, np.hstack([np.sort(part) for part in parts]).tolist()))
    assert len(counts) == comb(6, 2) * comb(4, 1)
    assert chisquare(list(counts.values())).pvalue > 0.01


@pytest.mark.parametrize("edges", [[0, 0], [0, 1, 50], [0, 7, 12_000, 30_000]])
def test_partitions_have_the_given_sizes_and_every_value_once(edges):
    values = np.arange(edges[-1])
    parts = draw_partitions(values, np.array(edges), 2, np.random.default_rng(0))
    assert [part.shape for part in parts] == [(2, size) for size in np.diff(edges)]
    np.testing.assert_equal(np.sort(np.hstack(parts)), [values, values])
