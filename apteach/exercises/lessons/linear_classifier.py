"""Lesson 04: Q6, and mAP."""

from fractions import Fraction

from apteach.exercises.builders import make_ap_exercise, make_map_exercise
from apteach.exercises.checker.choices import Choice, Option
from apteach.exercises.checker.steps import Step
from apteach.exercises.givens import Givens
from apteach.exercises.mistakes.ap import compute_ap, make_ranking_mistake
from apteach.exercises.mistakes.factories import make_divisor_mistake, make_substitutions

_SPOILER_TITLE = "Decide first. Then open the options, and click yours"

q6_accuracy = Choice(
    [
        Option(
            "Only w",
            "b adds the same to every score, but the threshold stays at 0. What happens to the "
            "five decisions when b = 100?",
            mistake_id="accuracy-ignores-bias",
        ),
        Option("Both w and b", "Each can carry a score across 0, and so change a decision."),
        Option(
            "Only b",
            "Keep b and try w = -1 on the five items. Are the decisions the same?",
            mistake_id="accuracy-ignores-weight",
        ),
    ],
    hints=["A decision changes when its score changes sign.", "Try b = 100. Then try w = -1."],
    aliases=["both"],
    spoiler_title=_SPOILER_TITLE,
)

q6 = Choice(
    [
        Option(
            "Both w and b",
            "b does move the scores. Add 100 to all five: does any item overtake another?",
            mistake_id="ap-depends-on-bias",
        ),
        Option(
            "Only w, and a longer w is better",
            "Multiply all five scores by 10. The gaps grow, but does AP ever look at a gap?",
            mistake_id="ap-depends-on-scale",
        ),
        Option(
            "Only the direction of w, and reversing w turns AP into 1 − AP",
            "Test the second half on a perfect ranking. Reversed, it would have to score 0. "
            "Can AP be 0?",
            mistake_id="reversal-is-complement",
        ),
        Option(
            "Only the direction of w",
            "AP depends on the order alone, which b and the length of w leave as it is. The one "
            "exception is w = 0: then all scores tie, and AP is R/N.",
        ),
        Option(
            "Only b",
            "Does AP use one threshold, or all of them? And what does w = -1 do to the order?",
            mistake_id="ap-uses-one-threshold",
        ),
    ],
    hints=[
        "Move one slider at a time, and watch the row of ranked items.",
        "Which one changes that row?",
    ],
    aliases=["the direction"],
    spoiler_title=_SPOILER_TITLE,
)

q6_why = Choice(
    [
        Option(
            "AP counts only the predicted positives, and accuracy counts all.",
            "Move b until no item is predicted positive. Does AP notice?",
            mistake_id="ap-counts-predicted-positives",
        ),
        Option(
            "AP is a mean, so the changes in its terms cancel out.",
            "Write down each P@k before and after you move b. Does any one of them change?",
            mistake_id="changes-cancel-out",
        ),
        Option(
            "AP compares each score with the other scores, and accuracy compares it with 0.",
            "Adding b to two scores, or stretching both, never changes which is higher. It can "
            "change which side of 0 they are on.",
        ),
        Option(
            "AP uses the best threshold, and accuracy a fixed one.",
            "Does the area under the PR curve belong to any one threshold?",
            mistake_id="ap-uses-best-threshold",
        ),
    ],
    hints=["Item u is ahead of item v when s(u) - s(v) > 0.", "Write that out. What is left of b?"],
    spoiler_title=_SPOILER_TITLE,
)

_X_VALUES = [4, 3, 2, 1, 0]  # in descending order
_LABELS = [1, 0, 1, 0, 0]
_BIAS = -1.5
_UNFLIPPED_AP = compute_ap(_LABELS)

flipped = make_ap_exercise(
    _LABELS[::-1],
    why="Reversing w reverses the ranking, and its AP has to be worked out afresh.",
    hints=["With w = -1, the smallest x has the highest score.", "Read the labels from that end."],
    mistakes=[
        make_ranking_mistake(
            "ranking-unchanged",
            "Is that the AP for w = 1? Work out the new scores: which item is first now?",
            _LABELS,
        ),
        *make_substitutions(
            "reversal-is-complement",
            "Did you take 1 − AP? Would a reversed perfect ranking then score 0?",
            1 - _UNFLIPPED_AP,
        ),
        *make_substitutions(
            "ap-negated-or-inverted",
            "Did you negate or invert the old AP? It has to be worked out afresh.",
            -_UNFLIPPED_AP,
            1 / _UNFLIPPED_AP,
        ),
        *make_substitutions(
            "ap-counts-predicted-positives",
            "Did you give 0 because no item is predicted positive now? AP ranks all items.",
            0,
        ),
        *make_substitutions(
            "worst-is-zero",
            "Did you take a reversed ranking for worthless? Even a late relevant item has "
            "a precision.",
            0,
        ),
        *make_substitutions(
            "accuracy",
            "Is that the accuracy? AP comes from the order.",
            Fraction(3, 5),
            Fraction(1, 5),
        ),
        make_ranking_mistake(
            "inverted-labels",
            "Did you flip the labels? Only the order turns round.",
            [1 - label for label in _LABELS],
        ),
        make_ranking_mistake(
            "worst-ranking",
            "Did you put both relevant items last? Reverse the order, item by item.",
            sorted,
        ),
    ],
    first_steps=[
        Step("The labels, by falling new score", _LABELS[::-1], "Now the lowest x scores highest.")
    ],
)

_CLASS_SIZES = {"cats": 80, "dogs": 15, "foxes": 5}
_CLASS_APS = [0.9, 0.7, 0.2]

mean_ap = make_map_exercise(
    {
        name: (Fraction(str(ap)), size)
        for (name, size), ap in zip(_CLASS_SIZES.items(), _CLASS_APS, strict=True)
    },
    why="The five foxes count as much as the eighty cats.",
    hints=["The m stands for mean.", "The numbers of photos are not needed."],
    class_ap_hint="One AP per class, as it is given.",
)

_LABEL_MATRIX = [[1, 1], [0, 0], [1, 0]]  # a row per photo: cat, dog
_SCORE_MATRIX = [[0.9, 0.6], [0.7, 0.8], [0.5, 0.2]]
_CAT_GAIN = 1
_PHOTOS = list(zip(_LABEL_MATRIX, _SCORE_MATRIX, strict=True))
_POOLED_ITEMS = [
    (score + gain, label)
    for labels, scores in _PHOTOS
    for label, score, gain in zip(labels, scores, (_CAT_GAIN, 0), strict=True)
]
_MICRO_LABELS = [label for _, label in sorted(_POOLED_ITEMS, reverse=True)]

micro_ap = make_ap_exercise(
    _MICRO_LABELS,
    why="Macro mAP stays at 2/3, since neither class's own order changed. Only the pool feels it.",
    hints=[
        "The cat scores are now 1.9, 1.7 and 1.5.",
        "Sort all six scores, and read off their labels.",
    ],
    mistakes=[
        make_ranking_mistake(
            "ranking-unchanged",
            "Did you take the pool as unchanged? Do any cat scores overtake dog scores?",
            [1, 0, 0, 1, 1, 0],
        ),
        *make_substitutions(
            "macro-for-micro",
            "Is that the mean of the two classes' APs? That is macro.",
            Fraction(2, 3),
        ),
        *make_substitutions(
            "one-class-only",
            "Is that one class's AP? Put both into one ranking.",
            Fraction(5, 6),
            Fraction(1, 2),
        ),
        make_ranking_mistake(
            "wrong-class-shifted",
            "Did you raise the dog scores, or lower the cats'?",
            [*_MICRO_LABELS[3:], *_MICRO_LABELS[:3]],
        ),
        make_ranking_mistake(
            "only-relevant-shifted",
            "Did you raise only the photos that show a cat? A bias raises the whole column.",
            [1, 1, 0, 0, 1, 0],
        ),
        make_ranking_mistake(
            "unsorted",
            "Did you leave the dog scores unsorted? Which is the highest?",
            [1, 0, 1, 1, 0, 0],
        ),
        *make_substitutions(
            "bias-added-to-ap",
            "Did you add 1 to the AP? It is the scores that gain.",
            Fraction(17, 10),
        ),
        make_divisor_mistake(
            "divided-by-class-count",
            "Did you divide by the number of classes? Count the relevant items.",
            2,
        ),
    ],
    first_steps=[
        Step(
            "All six labels, by falling score",
            _MICRO_LABELS,
            "The three cat scores now come first.",
        )
    ],
)

GIVENS = {
    "flipped": Givens(
        [-1, len(_LABELS)], table=[_X_VALUES, _LABELS, [x + _BIAS for x in _X_VALUES]]
    ),
    "mean_ap": Givens([*_CLASS_SIZES.values(), len(_CLASS_APS), *_CLASS_APS]),
    "micro_ap": Givens(
        [_CAT_GAIN],
        table=[labels + scores for labels, scores in _PHOTOS],
        variables={"labels": _LABEL_MATRIX, "scores": _SCORE_MATRIX},
    ),
}
