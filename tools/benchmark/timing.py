"""Time two implementations against each other, and print the results as a Markdown table."""

from collections.abc import Callable
from statistics import median
from time import perf_counter

TARGET_SECONDS = 0.5
SINGLE_ROUND_SECONDS = 5
MIN_ROUNDS = 3
MAX_ROUNDS = 200


def measure_seconds(function: Callable[[], object]) -> float:
    start = perf_counter()
    function()
    return perf_counter() - start


def measure_speedup(candidate: Callable[[], object], baseline: Callable[[], object]) -> float:
    """Return the median time of `baseline` divided by that of `candidate`.

    The calls alternate, so that background load affects both equally. The first round is a
    warm-up that sets the round count. If it exceeds SINGLE_ROUND_SECONDS, it is the only round.
    """
    first_candidate_time = measure_seconds(candidate)
    first_baseline_time = measure_seconds(baseline)
    round_seconds = first_candidate_time + first_baseline_time
    if round_seconds > SINGLE_ROUND_SECONDS:
        return first_baseline_time / first_candidate_time
    round_count = min(MAX_ROUNDS, MIN_ROUNDS + int(TARGET_SECONDS / round_seconds))
    candidate_times, baseline_times = [], []
    for _ in range(round_count):
        candidate_times.append(measure_seconds(candidate))
        baseline_times.append(measure_seconds(baseline))
    return median(baseline_times) / median(candidate_times)


def print_table_header(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    print_table_row(*columns)
    print("|---" + "|--:" * (len(columns) - 1) + "|")


def print_table_row(*cells: object) -> None:
    texts = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)
