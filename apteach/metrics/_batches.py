"""AP of many resamples or permutations at once, with one row of sort keys for each.

This is `ranking.count_positives` vectorized over rows. Calling that function row by row is over
20 times slower on rows of 100 items.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise

import numpy as np

from apteach.metrics.validation import Array

type ProgressCallback = Callable[[int], object]  # takes the number of items just processed

_MIN_PROGRESS_BAR_ITEM_COUNT = 2 * 10**7  # about a second's work
_BATCH_ITEM_COUNT = 2**16  # keeps a batch's temporary arrays in the CPU cache
_MAX_DIRECT_SHUFFLE_SIZE = 10_000
_BUCKET_COUNT = 256


def make_sort_keys(is_relevant: Array, scores: Array) -> Array:
    """One integer per item: 4 * midrank, plus 1 if it is relevant. The top score has rank 1.

    Tied scores share their midrank, so a key holds all that AP needs of an item.
    """
    _, inverse, counts = np.unique(scores, return_inverse=True, return_counts=True)
    doubled_midranks = 2 * (len(scores) - counts.cumsum()) + counts + 1
    dtype = np.promote_types(np.uint32, np.min_scalar_type(4 * len(scores) + 1))
    return (2 * doubled_midranks).astype(dtype)[inverse] + is_relevant


def compute_row_aps(keys: Array) -> Array:
    """Return the AP of each row of `keys`, or NaN for a row with no relevant item."""
    row_count, item_count = keys.shape
    keys = np.sort(keys)  # within a tie, the relevant items come last
    is_relevant = (keys & 1).astype(bool)
    is_threshold = is_relevant.copy()
    is_threshold[:, :-1] &= keys[:, :-1] != keys[:, 1:]

    # Count through all rows as one flat array, then subtract what the earlier rows contributed.
    threshold_indices = np.flatnonzero(is_threshold)
    running_counts = is_relevant.cumsum(dtype=np.min_scalar_type(keys.size))
    true_positives = running_counts[threshold_indices]
    new_positives = true_positives.copy()
    new_positives[1:] -= true_positives[:-1]

    row_offsets = np.arange(row_count + 1) * item_count
    row_edges = threshold_indices.searchsorted(row_offsets)
    row_starts, threshold_counts = row_edges[:-1], row_edges[1:] - row_edges[:-1]
    earlier_positives = running_counts[::item_count] - is_relevant[:, 0]
    relevant_counts = running_counts[item_count - 1 :: item_count] - earlier_positives
    true_positives -= earlier_positives.repeat(threshold_counts)
    predicted_positives = threshold_indices - (row_offsets[:-1] - 1).repeat(threshold_counts)

    terms = true_positives / predicted_positives
    terms *= new_positives
    aps, is_defined = np.full(row_count, np.nan), threshold_counts > 0
    aps[is_defined] = np.add.reduceat(terms, row_starts[is_defined]) / relevant_counts[is_defined]
    return aps


def draw_partitions(
    values: Array, edges: Array, row_count: int, rng: np.random.Generator
) -> list[Array]:
    """Partition `values` uniformly at random, once for each of `row_count` rows.

    Return a 2-D array per part. Part i has edges[i + 1] - edges[i] columns, in arbitrary order.
    """
    if len(values) <= _MAX_DIRECT_SHUFFLE_SIZE:
        rows = rng.permuted(np.broadcast_to(values, (row_count, len(values))), axis=1)
    else:
        rows = np.array([_shuffle_across_edges(values, edges, rng) for _ in range(row_count)])
    return [rows[:, start:end] for start, end in pairwise(edges)]


def _shuffle_across_edges(values: Array, edges: Array, rng: np.random.Generator) -> Array:
    """Equivalent to a full shuffle, except for the order between consecutive `edges`.

    Sorting into random buckets and then shuffling each bucket is a uniform shuffle. The sort is a
    fast radix sort, and only a bucket that contains an edge needs its shuffle.
    """
    buckets = rng.integers(_BUCKET_COUNT, size=len(values), dtype=np.uint8)
    order = buckets.argsort(kind="stable")
    shuffled = values[order]
    for bucket in np.unique(buckets[order[edges[(edges > 0) & (edges < len(values))]]]):
        start = buckets.searchsorted(bucket, "left", order)
        end = buckets.searchsorted(bucket, "right", order)
        rng.shuffle(shuffled[start:end])
    return shuffled


@contextmanager
def track_progress(total_item_count: int) -> Iterator[ProgressCallback]:
    """Yield a callback for `iterate_batches`. A long job shows a bar after two seconds."""
    if total_item_count < _MIN_PROGRESS_BAR_ITEM_COUNT:
        yield lambda _: None
        return
    from tqdm import tqdm  # imported here, since the site resamples with NumPy alone

    bar_format = "Resampling: {percentage:3.0f}%|{bar}| {remaining} left"
    with tqdm(
        total=total_item_count, bar_format=bar_format, delay=2, leave=False, file=sys.stdout
    ) as bar:
        yield bar.update


def iterate_batches(
    row_count: int, item_count: int, report_progress: ProgressCallback
) -> Iterator[tuple[int, int]]:
    """Yield the shapes of batches that have `row_count` rows of `item_count` items in all."""
    batch_size = max(1, _BATCH_ITEM_COUNT // item_count)
    for start in range(0, row_count, batch_size):
        size = min(batch_size, row_count - start)
        yield size, item_count
        report_progress(size * item_count)
