"""Lesson 07: centring, the bootstrap and permutation tests."""

from fractions import Fraction

from apteach.exercises.builders import make_ap_exercise
from apteach.exercises.checker.choices import Choice, Option
from apteach.exercises.checker.steps import Step
from apteach.exercises.givens import Givens
from apteach.exercises.mistakes.ap import make_ranking_mistake
from apteach.exercises.mistakes.factories import make_substitutions

overall_mean = Choice(
    [
        Option(
            "Pooled AP rises, though by less than with each species' own mean.",
            "Take the same amount off every penguin. Does any bird overtake another?",
            mistake_id="shared-shift-changes-ap",
        ),
        Option(
            "No AP changes, pooled or per species.",
            "One shared shift keeps the order. Only a shift per group moves pooled AP.",
        ),
        Option(
            "Each species' AP falls, because many scores turn negative.",
            "Does AP ever look at the sign of a score, or only at the order?",
            mistake_id="ap-depends-on-sign",
        ),
    ],
    hints=[
        "Subtracting one number from every score is like changing a linear classifier's bias.",
        "Can the bias change the order?",
    ],
)

_SEXES = {"A": "male", "B": "female", "C": "male", "D": "female"}  # heaviest first
_DRAWN_BIRDS = ["B", "C", "B", "A"]
_RESAMPLED_LABELS = [
    int(sex == "male") for bird, sex in _SEXES.items() for _ in range(_DRAWN_BIRDS.count(bird))
]

resample_by_hand = make_ap_exercise(
    _RESAMPLED_LABELS,
    why="Heaviest first, it is A, B, B, C. Other resamples give other APs, and their spread "
    "estimates the sampling noise.",
    hints=["Sort the four drawn birds by mass, heaviest first.", "B takes up two ranks."],
    mistakes=[
        make_ranking_mistake(
            "duplicate-dropped", "Did you count B once? A bird drawn twice is two items.", [1, 0, 1]
        ),
        make_ranking_mistake(
            "original-sample",
            "Did you score the four original birds? Score the four that were drawn.",
            [1, 0, 1, 0],
        ),
        make_ranking_mistake(
            "unsorted",
            "Did you keep the order of drawing? What sets the order of a ranking?",
            [0, 1, 0, 1],
        ),
        *make_substitutions(
            "duplicate-as-relevant",
            "Did you take B, drawn twice, for the relevant one? The males are.",
            Fraction(7, 12),
            Fraction(2, 3),
            rare=True,
        ),
    ],
    first_steps=[
        Step(
            "The drawn birds' labels, heaviest first",
            _RESAMPLED_LABELS,
            "Sort B, C, B, A. Male is 1.",
        )
    ],
)

large_p_value = Choice(
    [
        Option(
            "The groups have the same score distributions.",
            "The four photos had a p-value of 1/2, with day far above night. Can a small sample "
            "miss a real difference?",
            mistake_id="absence-of-evidence",
        ),
        Option(
            "This sample does not show that different score distributions add to the gap.",
            "They may or may not. The gap itself can still be real, as when the groups differ "
            "in prevalence.",
        ),
        Option(
            "The null hypothesis has a 30% probability of being true.",
            "The permutations assume the null hypothesis. What is the 30% a share of?",
            mistake_id="p-value-as-probability-of-null",
        ),
        Option(
            "The whole gap is sampling noise, and more data would close it.",
            "Every permutation keeps each group's prevalence. Would the test notice a gap that "
            "comes from unequal prevalence?",
            mistake_id="prevalence-gap-as-noise",
        ),
    ],
    hints=[
        "30% of the permutations had a gap at least as high as the observed one.",
        "A test can find evidence against the null hypothesis. Can it prove it?",
    ],
)

noise = Choice(
    [
        Option(
            "Depth beats length within species for penguins in general.",
            "Which species were resampled, and how were they chosen? Look back at Adelie.",
            mistake_id="selection-ignored",
        ),
        Option(
            "The reversal is only sampling noise, since the share is below 95%.",
            "Is a lack of strong evidence for something the same as evidence against it?",
            mistake_id="absence-of-evidence",
        ),
        Option(
            "The reversal is plausible for these two species, but not established.",
            "It fails in a quarter of the resamples, and the pair was picked for showing it.",
        ),
        Option(
            "The reversal holds for three penguins in four.",
            "A reversal is a fact about a whole sample. What was counted, birds or samples?",
            mistake_id="resamples-as-items",
        ),
    ],
    hints=["The share counts resamples.", "How was this pair of species and scores chosen?"],
)

GIVENS = {
    "resample_by_hand": Givens(
        [len(_SEXES)],
        [
            ", ".join(f"{bird} ({sex})" for bird, sex in _SEXES.items()) + ".",
            f"draws {', '.join(_DRAWN_BIRDS)}.",
        ],
    ),
}
