"""Draw the data of the closing case: two models' scores on two groups, and a use for them."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from apteach.exercises.practice_problems.sampling import (
    UniformSampler,
    make_sampler,
    sample_integer,
)
from apteach.metrics.ranking import average_precision

type FloatArray = NDArray[np.float64]
type LabelArray = NDArray[np.int_]

GROUP_SIZE = 300
POOLED_COLUMN = 2  # in a table of APs; columns 0 and 1 are the groups

_SCENARIOS = [
    ("A harbour looks for drifting boats in radar pictures", "calm", "stormy"),
    ("A factory looks for cracked tiles", "glossy", "matt"),
    ("An archive looks for letters among scanned pages", "printed", "handwritten"),
    ("An orchard looks for diseased leaves in photos", "sunny", "shaded"),
]
_USES = [  # each with the columns of the APs that decide it
    ("Both kinds arrive mixed and unmarked, and go into one ranked list.", [POOLED_COLUMN]),
    ("Each kind has its own inspector, who gets a ranked list of that kind alone.", [0, 1]),
    ("From now on there will be only the {} kind.", [1]),
]
# A deciding lead is either large or small, so that no resampling seed changes the verdict.
_MIN_CLEAR_LEAD = 0.09
_MIN_NOISE_LEAD, _MAX_NOISE_LEAD = 0.003, 0.012
_GROUP_SHIFT = 4.5


class CaseData(NamedTuple):
    task: str
    group_names: list[str]
    use: str
    deciding_columns: list[int]
    cheaper_model: int  # 1 or 2
    labels: LabelArray  # the first group, then the second
    scores: FloatArray  # a row per model
    aps: FloatArray  # a row per model
    is_noise: bool
    best_model: int


def generate_case(seed: int) -> CaseData:
    random = make_sampler(seed)
    task, *group_names = _SCENARIOS[sample_integer(random, 0, len(_SCENARIOS) - 1)]
    use, deciding_columns = _USES[sample_integer(random, 0, len(_USES) - 1)]
    is_noise = random() < 0.35
    cheaper_model = sample_integer(random, 1, 2)
    misaligned_model = sample_integer(random, 1, 2)
    is_pooled = POOLED_COLUMN in deciding_columns
    # The misaligned model separates the classes better. For noise, the two effects cancel.
    if is_noise:
        separations = (2.3, 1.0) if is_pooled else (1.4, 1.4)
    else:
        separations = (2.6, 1.7) if is_pooled else (2.3, 1.4)

    while True:
        labels, scores = _sample_items(random, separations)
        if misaligned_model == 2:
            scores = scores[::-1]
        aps = compute_ap_table(labels, scores)
        leads = (aps[0] - aps[1])[deciding_columns]  # of model 1
        if is_noise:
            costlier_leads = leads if cheaper_model == 2 else -leads
            if all(_MIN_NOISE_LEAD < lead < _MAX_NOISE_LEAD for lead in costlier_leads):
                best_model = cheaper_model
                break
        elif abs(leads).min() > _MIN_CLEAR_LEAD:
            best_model = 2 if leads[0] < 0 else 1
            break
    return CaseData(
        task,
        group_names,
        use.format(group_names[1]),
        deciding_columns,
        cheaper_model,
        labels,
        scores,
        aps,
        is_noise,
        best_model,
    )


def compute_ap_table(labels: LabelArray, scores: FloatArray) -> FloatArray:
    """Return a row per model: the AP of each group, then the pooled AP."""
    subsets = slice(GROUP_SIZE), slice(GROUP_SIZE, None), slice(None)
    return np.array(
        [[average_precision(labels[subset], row[subset]) for subset in subsets] for row in scores]
    )


def _sample_items(
    random: UniformSampler, separations: tuple[float, float]
) -> tuple[LabelArray, FloatArray]:
    """Return labels, and a row of scores per separation. The first row's groups are misaligned."""

    def sample_normal() -> FloatArray:
        return np.array([NormalDist().inv_cdf(random() or 0.5) for _ in range(2 * GROUP_SIZE)])

    labels = np.array([int(random() < 0.4) for _ in range(2 * GROUP_SIZE)])
    shared_noise = sample_normal()  # the models' errors are correlated
    scores = np.array(
        [
            labels * separation + 0.6 * shared_noise + 0.8 * sample_normal()
            for separation in separations
        ]
    )
    scores[0, GROUP_SIZE:] -= _GROUP_SHIFT
    return labels, scores
