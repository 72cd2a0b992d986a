"""Print speed ratios as Markdown: `uv run --group dev python -m tools.benchmark [PART ...]`."""

import sys

from tools.benchmark import boxes, library, plots, run_all, site, sliders

BENCHMARK_BY_PART = {
    "site": site.run_benchmark,  # first, as it exits if the site is not built
    "sliders": sliders.run_benchmark,
    "library": library.run_benchmark,
    "classes": library.run_multiclass_benchmark,
    "plots": plots.run_benchmark,
    "boxes": boxes.run_benchmark,
    "run-all": run_all.run_benchmark,
}

if unknown_parts := set(sys.argv[1:]) - set(BENCHMARK_BY_PART):
    sys.exit(
        f"Unknown part {', '.join(unknown_parts)}. Choose from {', '.join(BENCHMARK_BY_PART)}."
    )
for part in sys.argv[1:] or BENCHMARK_BY_PART:
    BENCHMARK_BY_PART[part]()
