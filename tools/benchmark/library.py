"""Time the metrics against scikit-learn and pandas."""

import tracemalloc
from collections.abc import Callable
from functools import partial
from statistics import geometric_mean
from typing import Literal, get_args

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.metrics import average_precision_score, precision_recall_curve

import apteach
from apteach.metrics.validation import Array
from tools.benchmark.timing import measure_speedup, print_table_header, print_table_row

SampleKind = Literal["rare", "balanced", "tied", "already ranked"]
type Converter = Callable[[Array], object]

SAMPLE_KINDS = get_args(SampleKind)
CONTAINERS: dict[str, Converter] = {
    "arrays": np.asarray,
    "float32": np.float32,
    "DataFrames": pd.DataFrame,
    "lists": np.ndarray.tolist,
}
# From 10**6 scores on, scikit-learn takes minutes on DataFrames, and lists exhaust the memory.
LARGE_CONTAINERS = "arrays", "float32"


def make_sample(item_count: int, kind: SampleKind = "balanced") -> tuple[Array, Array]:
    rng = np.random.default_rng(item_count)
    prevalence = 0.01 if kind == "rare" else 0.5
    labels = (rng.random(item_count) < prevalence).astype(int)
    labels[0] = 1
    scores = rng.normal(labels)
    if kind == "already ranked":
        order = np.argsort(-scores)
        return labels[order], scores[order]
    return labels, scores.round(1) if kind == "tied" else scores


def make_table(item_count: int, group_count: int) -> pd.DataFrame:
    labels, scores = make_sample(item_count)
    codes = np.random.default_rng(0).integers(group_count, size=item_count)
    groups = [f"group {code}" for code in codes]
    return pd.DataFrame({"label": labels, "score": scores, "group": groups})


def make_matrices(shape: tuple[int, int], prevalence: float) -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    labels = (rng.random(shape) < prevalence).astype(np.int8)
    labels[0] = 1
    return labels, rng.normal(labels)


def compute_sklearn_group_aps(table: pd.DataFrame) -> tuple[float, dict[str, float]]:
    group_aps = {
        name: average_precision_score(group.label, group.score)
        for name, group in table.groupby("group")
    }
    return average_precision_score(table.label, table.score), group_aps


def compute_sklearn_resamples(
    table: pd.DataFrame, resample_count: int
) -> list[tuple[float, dict[str, float]]]:
    resamples = (table.groupby("group").sample(frac=1, replace=True) for _ in range(resample_count))
    return list(map(compute_sklearn_group_aps, resamples))


def compute_sklearn_differences(table: pd.DataFrame, resample_count: int) -> list[float]:
    """The permutations and resamples of `bootstrap_difference`, scored by scikit-learn."""
    rng, labels, differences = np.random.default_rng(0), table.label.to_numpy(), []
    ranks = rankdata([table.score, table.score_2], axis=1)
    for _ in range(resample_count):
        permuted_ranks = np.where(rng.random(len(labels)) < 0.5, ranks, ranks[::-1])
        indices = rng.integers(len(labels), size=len(labels))
        for y_true, pair in (labels, permuted_ranks), (labels[indices], ranks[:, indices]):
            first_ap, second_ap = (average_precision_score(y_true, scores) for scores in pair)
            differences.append(first_ap - second_ap)
    return differences


def measure_peak_memory(function: Callable[[], object]) -> int:
    tracemalloc.start()
    function()
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak_bytes


def run_benchmark() -> None:
    _print_ap_table()
    _print_other_calls_table()


def run_multiclass_benchmark() -> None:
    _print_map_table()
    _print_column_matching_table()


def _print_ap_table() -> None:
    print_table_header(
        "`average_precision`: times faster than scikit-learn", "items", *SAMPLE_KINDS
    )
    all_speedups, memory_ratios = [], []
    for item_count in (11, 100, 10**3, 10**4, 10**5, 10**6, 10**7):
        speedups = []
        for kind in SAMPLE_KINDS:
            sample = make_sample(item_count, kind)
            candidate = partial(apteach.average_precision, *sample)
            baseline = partial(average_precision_score, *sample)
            speedups.append(measure_speedup(candidate, baseline))
            memory_ratios.append(measure_peak_memory(candidate) / measure_peak_memory(baseline))
        print_table_row(f"{item_count:,}", *speedups)
        all_speedups += speedups
    print(f"\nWorst {min(all_speedups):.1f}, geometric mean {geometric_mean(all_speedups):.1f}.")
    print(f"Peak memory is at most {max(memory_ratios):.2f} of scikit-learn's.")


def _print_other_calls_table() -> None:
    item_counts = 300, 30_000, 10**6
    print_table_header(
        "Other calls: times faster", "call", *(f"{count:,} items" for count in item_counts)
    )
    time_ap = partial(_time_metric, apteach.average_precision, average_precision_score)
    time_curve = partial(_time_metric, apteach.precision_recall_curve, precision_recall_curve)
    measurements: dict[str, Callable[[int], float | str]] = {
        "AP of lists": partial(time_ap, np.ndarray.tolist),
        "AP of Series": partial(time_ap, pd.Series),
        "PR curve": partial(time_curve, np.asarray),
        "PR curve of lists": partial(time_curve, np.ndarray.tolist),
        "`by_group`, 3 groups": partial(_time_by_group, group_count=3),
        "`by_group`, 1,000 groups": partial(_time_by_group, group_count=1000),
        "`bootstrap`, 3 groups": _time_bootstrap,
        "`bootstrap_difference`": _time_difference,
    }
    for name, measure in measurements.items():
        print_table_row(name, *map(measure, item_counts))


def _print_map_table() -> None:
    title = "`mean_average_precision`: times faster than scikit-learn"
    print_table_header(
        title, "items × classes", "relevant", *CONTAINERS, "micro", "one class each", "memory"
    )
    for item_count, class_count in [(20, 3), (1000, 20), (5000, 80), (50_000, 1000)]:
        for prevalence in (0.05, 0.5):
            labels, scores = make_matrices((item_count, class_count), prevalence)
            speedups: list[float | str] = [
                measure_speedup(*_make_map_calls(convert(labels), convert(scores)))
                if labels.size < 10**6 or name in LARGE_CONTAINERS
                else ""
                for name, convert in CONTAINERS.items()
            ]
            speedups.append(measure_speedup(*_make_map_calls(labels, scores, average="micro")))
            class_labels = np.arange(item_count) % class_count
            speedups.append(
                measure_speedup(*_make_map_calls(class_labels, scores)) if prevalence < 0.5 else ""
            )
            candidate_bytes, baseline_bytes = map(
                measure_peak_memory, _make_map_calls(labels, scores)
            )
            memory_ratio = f"{candidate_bytes / baseline_bytes:.2f}"
            print_table_row(
                f"{item_count:,} × {class_count:,}", f"{prevalence:.0%}", *speedups, memory_ratio
            )


def _print_column_matching_table() -> None:
    """A ratio that stays constant along a row shows that matching is linear in the classes."""
    class_counts = 100, 2000, 20_000
    title = "mAP of DataFrames with 50 rows and reversed columns: times faster than scikit-learn"
    print_table_header(title, "score columns", *(f"{count:,} classes" for count in class_counts))
    for name, prefix in ("same names", ""), ("prefixed names", "prob_"):
        print_table_row(name, *(_time_column_matching(count, prefix) for count in class_counts))


def _time_column_matching(class_count: int, prefix: str) -> float:
    """scikit-learn cannot match names, so it gets arrays with the columns already in order."""
    labels, scores = make_matrices((50, class_count), prevalence=0.5)
    names = [f"n{1000 + 7 * index}" for index in range(class_count)]  # like ImageNet's ids
    label_frame = pd.DataFrame(labels, columns=names)
    score_frame = pd.DataFrame(scores, columns=names).add_prefix(prefix).iloc[:, ::-1]
    candidate = partial(apteach.mean_average_precision, label_frame, score_frame)
    return measure_speedup(candidate, partial(average_precision_score, labels, scores))


def _make_map_calls(*arguments: object, **options: object) -> list[Callable[[], object]]:
    functions: list[Callable[..., object]] = [
        apteach.mean_average_precision,
        average_precision_score,
    ]
    return [partial(function, *arguments, **options) for function in functions]


def _time_metric(
    candidate: Callable[..., object],
    baseline: Callable[..., object],
    convert: Converter,
    item_count: int,
) -> float:
    labels, scores = map(convert, make_sample(item_count))
    return measure_speedup(partial(candidate, labels, scores), partial(baseline, labels, scores))


def _time_by_group(item_count: int, group_count: int) -> float | str:
    if item_count < 20 * group_count:
        return "-"
    table = make_table(item_count, group_count)
    candidate = partial(apteach.by_group, table.label, table.score, table.group)
    return measure_speedup(candidate, partial(compute_sklearn_group_aps, table))


def _time_bootstrap(item_count: int) -> float:
    table = make_table(item_count, group_count=3)
    resample_count = min(200, 5 + 10**6 // item_count)
    columns = table.label, table.score, table.group
    candidate = partial(apteach.bootstrap, *columns, n_resamples=resample_count)
    return measure_speedup(candidate, partial(compute_sklearn_resamples, table, resample_count))


def _time_difference(item_count: int) -> float:
    table = make_table(item_count, group_count=1)
    table["score_2"] = np.random.default_rng(0).normal(table.score)
    resample_count = min(200, 39 + 10**6 // item_count)  # bootstrap_difference draws at least 39
    columns = table.label, table.score, table.score_2
    candidate = partial(apteach.bootstrap_difference, *columns, n_resamples=resample_count)
    return measure_speedup(candidate, partial(compute_sklearn_differences, table, resample_count))
