"""Lesson 09: from boxes to AP."""

from fractions import Fraction
from random import Random

from apteach.boxes import Box, iou, match
from apteach.exercises.builders import (
    DIVISOR_PROMPT,
    make_ap_exercise,
    make_function_exercise,
    make_mean_exercise,
)
from apteach.exercises.checker.choices import Choice, Option
from apteach.exercises.checker.function_judges import (
    MatchingJudge,
    NumberFunctionJudge,
)
from apteach.exercises.checker.pictures import BoxesFigure, Picture
from apteach.exercises.checker.steps import Step
from apteach.exercises.givens import Givens
from apteach.exercises.mistakes.ap import compute_ap, make_label_mistake
from apteach.exercises.mistakes.crashes import Failure
from apteach.exercises.mistakes.detection_map import (
    ClassRanking,
    make_class_ranking_mistake,
    make_class_size_mistake,
    make_detection_map_calculation,
    make_detection_map_mistakes,
)
from apteach.exercises.mistakes.factories import make_divisor_mistake, make_substitutions
from apteach.exercises.mistakes.iou import IOU_MISTAKES, make_iou_calculation
from apteach.exercises.mistakes.missed_objects import make_final_recall_mistakes
from apteach.exercises.mistakes.model import Calculation, Mistake
from apteach.metrics.formatting import format_value


def _make_iou_cases() -> list[tuple[Box, Box]]:
    """Return boxes that overlap, nest, touch, or are disjoint on one or two axes, in each order."""
    a = 1, 1, 5, 4
    others = [(3, 2, 8, 6), a, (2, 2, 4, 3), (0, 2, 3, 7), (2, 0, 4, 6), (5, 1, 7, 4)]
    others += [(7, 2, 9, 4), (2, 5, 4, 7), (6, 6, 8, 7), (4, 0, 9, 2)]
    return [*((a, b) for b in others), *((b, a) for b in others if b != a)]


def _make_iou_picture(calculation: Calculation) -> Picture:
    pair, (intersection, union) = calculation.problem, calculation.terms[0]
    result = format_value(calculation.value)
    caption = f"right: intersection {intersection} / union {union} = {result}"
    return Picture(BoxesFigure({"a": pair.a}, {"b": pair.b}), [caption])


_iou_judge = NumberFunctionJudge(
    parameters=("a", "b"),
    make_cases=_make_iou_cases,
    make_calculation=make_iou_calculation,
    mistakes=IOU_MISTAKES,
    make_picture=_make_iou_picture,
    fallback_advice="Print the intersection's width and height, and work them out from the "
    "corners by hand.",
    crash_mistakes={
        "by zero": Mistake(
            "division-by-zero",
            "Is your fraction upside down, or its denominator not the union?",
        ),
        "local variable": Mistake(
            "unbound-variable", "Is that name set only inside an if? What if the boxes lie apart?"
        ),
        "out of range": Mistake(
            "index-out-of-range", "A box has four numbers, with indices 0 to 3."
        ),
    },
)

own_iou = make_function_exercise(
    _iou_judge,
    why="IoU is 1 for equal boxes and 0 for boxes that lie apart.",
    hints=[
        "The intersection is a box too. Its left is the larger of the two lefts, and its right the "
        "smaller of the two rights.",
        "Its width is max(0, right - left), and likewise its height.",
        "The union is the two areas added, minus the intersection.",
    ],
)

_CARS = [(6, 8, 38, 24), (84, 6, 108, 18), (112, 30, 136, 42), (14, 36, 30, 44)]
_DETECTIONS = [
    (5, 7, 37, 23),
    (9, 10, 41, 26),
    (52, 27, 77, 41),
    (85, 6, 109, 19),
    (111, 29, 136, 42),
]
_IOU_THRESHOLD = 0.5
_BOX_LABELS = match(_DETECTIONS, _CARS, _IOU_THRESHOLD)
_CAR_COUNT = len(_CARS)

boxes_by_hand = make_ap_exercise(
    _BOX_LABELS,
    n_relevant=_CAR_COUNT,
    why="The duplicate is a false positive, and the false negative counts in R.",
    hints=[
        "Go through the boxes by rank. Has an earlier box matched that car?",
        "R counts every car in the photo, with a box or without.",
    ],
    mistakes=[
        make_divisor_mistake(
            "divided-by-hit-count",
            "Did you divide by the number of true positives? How many cars are there?",
            sum(_BOX_LABELS),
        ),
        make_divisor_mistake(
            "divided-by-n",
            "Did you divide by the number of boxes? How many cars are there?",
            len(_BOX_LABELS),
        ),
        make_label_mistake(
            "object-matched-twice",
            "Did you count box 2 as a true positive? Its car is already matched.",
            [1, 1, 0, 1, 1],
        ),
        make_label_mistake(
            "duplicate-dropped",
            "Did you drop box 2? A duplicate keeps its rank, as a 0.",
            [1, 0, 1, 1],
        ),
        make_label_mistake(
            "objects-choose",
            "Did box 2 get the car? Box 1 chooses first, and overlaps enough.",
            [0, 1, 0, 1, 1],
        ),
        make_label_mistake(
            "background-as-hit",
            "Did you count box 3 as a true positive? Is that a car?",
            [1, 0, 1, 1, 1],
        ),
        make_label_mistake(
            "omits-false-positives",
            "Did you drop the false positives? Each keeps its rank, as a 0.",
            [1, 1, 1],
        ),
        make_label_mistake(
            "missed-objects-appended",
            "Did you add the undetected car to the end of the ranking? No threshold finds it.",
            [*_BOX_LABELS, 1],
        ),
        *make_final_recall_mistakes(_BOX_LABELS, _CAR_COUNT),
    ],
    first_steps=[
        Step(
            "The five boxes' labels, as 1 and 0",
            _BOX_LABELS,
            "Is it on a car that is still unmatched?",
        )
    ],
)


def _make_matching_cases() -> list[tuple[list[Box], list[Box], float]]:
    """Return one case per rule, then random ones. No box has the same IoU with two cars."""
    car, shifted, distant = (0, 0, 4, 2), (1, 0, 5, 2), (7, 1, 11, 3)
    cases: list[tuple[list[Box], list[Box], float]] = [
        ([shifted], [car], 0.5),
        ([distant], [car], 0.5),
        ([shifted, car], [car], 0.5),
        ([shifted], [car], 0.75),
        ([(0, 0, 2, 2)], [car], 0.5),
        ([(3, 0, 7, 2), car], [car], 0.5),
        ([distant, car], [car, distant], 0.5),
        ([car], [], 0.5),
        ([car, car], [car, shifted], 0.5),
        ([shifted, (0, 0, 3, 2)], [car, shifted], 0.5),
        ([shifted, (0, 0, 3, 2)], [shifted, car], 0.5),
    ]
    random = Random(0).random

    def draw_boxes(max_count: int) -> list[Box]:
        boxes: list[Box] = []
        for _ in range(1 + int(random() * max_count)):
            left, top, width = int(random() * 4), int(random() * 2), 4 + int(random() * 2)
            boxes.append((left, top, left + width, top + 4))
        return boxes

    while len(cases) < 50:
        boxes, cars = draw_boxes(4), draw_boxes(3)
        if all(len({iou(box, car) for car in cars}) == len(cars) for box in boxes):
            cases.append((boxes, cars, (0.3, 0.5, 0.7)[len(cases) % 3]))
    return cases


def _make_matching_picture(boxes: list[Box], cars: list[Box], expected: list[int]) -> Picture:
    named_cars = dict(zip("ABC", cars, strict=False))
    named_boxes = {str(rank): box for rank, box in enumerate(boxes, 1)}
    captions = []
    for rank, box in named_boxes.items():
        overlaps = (
            f"IoU {format_value(iou(box, car), 2)} with {name}" for name, car in named_cars.items()
        )
        captions.append(f"box {rank}: {', '.join(overlaps)}")
    return Picture(BoxesFigure(named_cars, named_boxes), [*captions, f"right: {expected}"])


_NO_UNMATCHED_CAR = Mistake(
    "no-unmatched-object",
    "What if unmatched is empty? There is no best car then, and the box is a false positive.",
)

own_match = make_function_exercise(
    MatchingJudge(
        parameters=("detections", "cars", "iou_threshold"),
        make_cases=_make_matching_cases,
        make_picture=_make_matching_picture,
        helpers={"my_iou": _iou_judge},
        crash_mistakes={
            "empty": _NO_UNMATCHED_CAR,
            "NoneType": _NO_UNMATCHED_CAR,
            "out of range": Mistake(
                "index-out-of-range",
                f"{_NO_UNMATCHED_CAR.question} "
                "Or does an index into cars go to the shorter list, unmatched?",
            ),
            "not in list": Mistake(
                "removes-absent-object",
                "Do you remove a box, or a car that is already matched? "
                "Search only the unmatched cars, and start that search afresh for each box.",
            ),
            Failure.MUTATED_ARGUMENT: Mistake(
                "aliased-list",
                "unmatched = list(cars) makes a copy, and unmatched = cars does not.",
            ),
        },
    ),
    why="From here on, it is a ranking like any other.",
    hints=[
        "Start with labels = [], and loop over the boxes. Each adds one label.",
        "The unmatched car that a box overlaps most is\n"
        "best = max(unmatched, key=lambda car: my_iou(box, car), default=None)",
        "If there is such a car and its IoU is at least iou_threshold, add 1 and do "
        "unmatched.remove(best). Otherwise add 0.",
    ],
)

# By descending score: predicted class, score, the class and number of the object under the box,
# and their IoU.
_CLASS_DETECTIONS = [
    ("tree", 0.9, "tree", 1, 0.8),
    ("car", 0.8, "car", 1, 0.4),
    ("tree", 0.7, "car", 2, 0.9),
    ("car", 0.6, "car", 1, 0.7),
    ("car", 0.5, "car", 3, 0.6),
    ("tree", 0.4, "tree", 2, 0.7),
]
_OBJECT_COUNTS = {"car": 4, "tree": 2}


def _rank_class(class_name: str) -> ClassRanking:
    """No object has two boxes that reach the IoU threshold, so there is no duplicate."""
    labels = [
        int(true_class == class_name and overlap >= _IOU_THRESHOLD)
        for predicted_class, _, true_class, _, overlap in _CLASS_DETECTIONS
        if predicted_class == class_name
    ]
    return ClassRanking(labels, _OBJECT_COUNTS[class_name])


_CLASS_RANKINGS = {name: _rank_class(name) for name in _OBJECT_COUNTS}
_MAP_CALCULATION = make_detection_map_calculation(_CLASS_RANKINGS)
_MOVED_TO_CARS = (
    "ranked-in-true-class",
    "Did you rank box C among the car boxes? A box is ranked in the class that it predicts.",
)
_IOU_IGNORED = "iou-ignored", "Did you count box B as a true positive? Is its IoU at least 0.5?"

detection_map = make_mean_exercise(
    _MAP_CALCULATION,
    why="Box C fits well, yet it is a false positive of the trees, and leaves car 2 a false "
    "negative.",
    hints=[
        "Split the boxes by predicted class: B, D, E for cars, and A, C, F for trees.",
        "A tree box can match only a tree. And check each IoU against 0.5.",
        "Each class has its own R: all its objects, detected or not. Then average the two APs.",
    ],
    mistakes=[
        make_class_ranking_mistake(
            "wrong-class-not-penalized",
            "Did you drop box C, or count it as correct? It predicts a tree and lies on a car, "
            "so it keeps its rank among the tree boxes, as a 0.",
            tree=[1, 1],
        ),
        make_class_size_mistake(
            "undetected-object-omitted",
            "Did you take R = 3 for the cars? R counts every car, also one with no car box on it.",
            car=3,
        ),
        make_class_ranking_mistake(
            "wrong-class-as-true-positive",
            "Did you count box C as a true positive? Can a tree box match a car?",
            tree=[1, 1, 1],
        ),
        *(
            make_class_ranking_mistake(*_MOVED_TO_CARS, car=[0, label, 1, 1], tree=tree_labels)
            for label in (1, 0)
            for tree_labels in ([1, 1], [1, 0, 1])
        ),
        make_class_ranking_mistake(*_IOU_IGNORED, car=[1, 0, 1]),
        make_class_ranking_mistake(*_IOU_IGNORED, car=[1, 1, 1]),
        make_class_ranking_mistake(
            "removes-below-threshold",
            "Did you count box D as a duplicate? Box B's IoU is too low, so car 1 is still "
            "unmatched.",
            car=[0, 0, 1],
        ),
        *(
            make_class_ranking_mistake(
                "omits-false-positives",
                "Did you drop a false positive? Each keeps its rank, as a 0.",
                car=[1, 1],
                tree=tree_labels,
            )
            for tree_labels in ([1, 1], [1, 0, 1])
        ),
        make_class_ranking_mistake(
            "ranks-across-classes",
            "Did you take the ranks from the whole table? Each class is ranked by itself.",
            car=[0, 0, 0, 1, 1],
            tree=[1, 0, 0, 0, 0, 1],
        ),
        *make_substitutions(
            "micro-for-macro",
            "Did you put all six boxes into one ranking? mAP takes one AP per class.",
            *(
                compute_ap([1, 0, 0, 1, 1, 1]) * Fraction(4, divisor)
                for divisor in (sum(_OBJECT_COUNTS.values()), 4)
            ),
        ),
        *make_detection_map_mistakes(_CLASS_RANKINGS),
    ],
    steps=[
        *(
            Step(
                f"The labels of the {name} boxes, best first, as 1 and 0",
                ranking.labels,
                f"Does that box lie on a {name}, with an IoU of at least {_IOU_THRESHOLD}?",
            )
            for name, ranking in _CLASS_RANKINGS.items()
        ),
        Step(
            "R for the cars, then for the trees",
            list(_OBJECT_COUNTS.values()),
            "Count every object of that class in the photo, detected or not.",
        ),
        Step(
            "The AP of the cars, then of the trees",
            _MAP_CALCULATION.term_values,
            "Add the precisions at that class's true positives, and divide by its R.",
        ),
        Step(DIVISOR_PROMPT, [_MAP_CALCULATION.divisor], "How many classes are there?"),
    ],
    term_names=[f"the AP of the {name}s" for name in _OBJECT_COUNTS],
)

dark_street = Choice(
    [
        Option(
            "At night it confuses cars with bushes.",
            "That would lower night's own AP. Does night's own curve move?",
            mistake_id="group-ranking-worsens",
        ),
        Option(
            "Bushes and trees by day outscore cars by night.",
            "Dimming keeps the order within night, and lowers all of it. Dividing by the window's "
            "contrast, as detector 2 does, calibrates the scores across the groups.",
        ),
        Option(
            "Its night boxes are placed worse, so their IoU is too low.",
            "Set the score threshold to 0, and move the darkness. Does any box move?",
            mistake_id="localization-worsens",
        ),
        Option(
            "The night cars fall below the score threshold.",
            "Move the score threshold. Does any AP change?",
            mistake_id="ap-uses-one-threshold",
        ),
    ],
    hints=[
        "Click along the pooled curve's steep fall.",
        "Which photos are those boxes in, and on what?",
    ],
)

sizes = Choice(
    [
        Option(
            "It is their mean.",
            "Was pooled AP the mean of day's and night's?",
            mistake_id="mean-of-group-aps",
        ),
        Option(
            "It is their mean, weighted by the number of cars of each size.",
            "Any weighted mean of 1 and 1 is 1. What did detector 1 score pooled?",
            mistake_id="weighted-mean-of-group-aps",
        ),
        Option(
            "They do not fix it. It may even lie below all three.",
            "The sizes are groups, and only the overall AP depends on calibration across them.",
        ),
        Option(
            "It lies somewhere between the lowest and the highest.",
            "That holds for accuracy. Did it hold for day and night?",
            mistake_id="pooled-between-groups",
        ),
    ],
    hints=[
        "Small, medium and large are groups, like day and night.",
        "Does pooled AP follow from the groups' APs?",
    ],
)

GIVENS = {
    "boxes_by_hand": Givens(
        [len(_DETECTIONS), _IOU_THRESHOLD], variables={"cars": _CARS, "detections": _DETECTIONS}
    ),
    "detection_map": Givens(
        [*_OBJECT_COUNTS.values(), _IOU_THRESHOLD],
        table=[(score, number, overlap) for _, score, _, number, overlap in _CLASS_DETECTIONS],
    ),
}
