"""The encoding of an upload's results in a cell's metadata.

It holds the tables and the curves, and none of the file's rows: a notebook gets shared, and the
file may be private or large. Pairs are used in place of dicts, because a saved notebook sorts keys.
"""

from math import isnan, nan
from typing import Any

import numpy as np

from apteach.explorers._audit.results import Result, SavedUpload, Selection
from apteach.metrics.curves import Curve
from apteach.metrics.groups import GroupReport, GroupRow

BIN_COUNT = 250  # recall bins of one curve: a bin is narrower than a pixel
TOTAL_BIN_COUNT = 2500  # for the curves of all groups together


def encode_upload(upload: SavedUpload) -> dict[str, object]:
    return {
        "values": upload.selection._asdict(),
        "results": [
            [score_column, _encode_result(result, upload.selection.highlight)]
            for score_column, result in upload.results.items()
        ],
    }


def decode_upload(encoded: dict[str, Any]) -> SavedUpload:
    return SavedUpload(
        Selection(*(encoded["values"][name] for name in Selection._fields)),
        {str(score_column): _decode_result(result) for score_column, result in encoded["results"]},
    )


def _encode_result(result: Result, highlight: str | None) -> dict[str, object]:
    shared_bin_count = min(BIN_COUNT, TOTAL_BIN_COUNT // max(1, len(result.group_curves)))
    pooled_curve, _ = result.pooled_curve
    return {
        "groups": [[str(name), _encode_row(row)] for name, row in result.report.details.items()],
        "total": _encode_row(result.report.total),
        "curves": [
            [name, _encode_curve(curve, BIN_COUNT if name == highlight else shared_bin_count)]
            for name, (curve, _) in result.group_curves.items()
        ],
        "pooled": _encode_curve(pooled_curve, BIN_COUNT),
    }


def _decode_result(encoded: dict[str, Any]) -> Result:
    report = GroupReport(
        {str(name): _decode_row(row) for name, row in encoded["groups"]},
        _decode_row(encoded["total"]),
    )
    group_curves = {
        name: (_decode_curve(text), report.details[name].ap) for name, text in encoded["curves"]
    }
    return Result(report, group_curves, (_decode_curve(encoded["pooled"]), report.pooled))


def _encode_row(row: GroupRow) -> list[float | None]:
    return [None if isnan(value) else value for value in row]  # JSON has no NaN


def _decode_row(values: list[float | None]) -> GroupRow:
    item_count, relevant_count, *aps = (nan if value is None else float(value) for value in values)
    return GroupRow(int(item_count), int(relevant_count), *aps)


def _encode_curve(curve: Curve, bin_count: int) -> str:
    """Return recall and precision of the lowest and highest step of each bin, as one line."""
    steps = np.flatnonzero(curve.recall[:-1] > curve.recall[1:])
    bins = (curve.recall[steps] * bin_count).astype(int)
    kept_steps = {steps[0]}  # the end of the curve
    for bin_steps in np.split(steps, np.flatnonzero(np.diff(bins)) + 1):
        precision = curve.precision[bin_steps]
        kept_steps |= {bin_steps[precision.argmin()], bin_steps[precision.argmax()]}
    return " ".join(
        f"{curve.recall[step]:.6g} {curve.precision[step]:.6g}" for step in sorted(kept_steps)
    )


def _decode_curve(text: str) -> Curve:
    recall, precision = np.array(str(text).split(), float).reshape(-1, 2).T
    return Curve(np.append(precision, 1), np.append(recall, 0), np.full(len(recall), nan))
