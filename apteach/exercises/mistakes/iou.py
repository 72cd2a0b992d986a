"""The calculation of IoU, whose one term is intersection over union, and the mistakes in it."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from apteach.exercises.mistakes.arithmetic import COMMON_PROPORTION_MISTAKES, FLOORED_RESULT
from apteach.exercises.mistakes.factories import (
    make_denominator_mistake,
    make_result_mistake,
    make_substitutions,
    make_term_mistake,
)
from apteach.exercises.mistakes.model import Calculation, Exact, Mistake, Stage, Term

type IntegerBox = tuple[int, ...]  # left, top, right, bottom


class BoxPair(NamedTuple):
    a: IntegerBox
    b: IntegerBox
    area_a: int
    area_b: int


def _compute_overlap_size(
    a: IntegerBox,
    b: IntegerBox,
    select_start: Callable[[int, int], int] = max,
    select_end: Callable[[int, int], int] = min,
) -> tuple[int, int]:
    """Return the intersection's width and height, each negative if the boxes are apart that way."""
    width = select_end(a[2], b[2]) - select_start(a[0], b[0])
    height = select_end(a[3], b[3]) - select_start(a[1], b[1])
    return width, height


def _compute_clipped_area(width: int, height: int) -> int:
    return max(width, 0) * max(height, 0)


def _compute_box_area(left: int, top: int, right: int, bottom: int) -> int:
    return (right - left) * (bottom - top)


def make_iou_calculation(a: IntegerBox, b: IntegerBox) -> Calculation:
    intersection = _compute_clipped_area(*_compute_overlap_size(a, b))
    pair = BoxPair(a, b, _compute_box_area(*a), _compute_box_area(*b))
    return Calculation([Term(intersection, pair.area_a + pair.area_b - intersection)], problem=pair)


def _replace_intersection(
    id: str,
    question: str,
    compute_area: Callable[[int, int], int],
    compute_size: Callable[[IntegerBox, IntegerBox], tuple[int, int]] = _compute_overlap_size,
) -> Mistake:
    def compute_term(term: Term, pair: BoxPair) -> Term:
        intersection = compute_area(*compute_size(pair.a, pair.b))
        return Term(intersection, term.denominator + term.numerator - intersection)

    return make_term_mistake(id, question, Stage.NUMERATOR, compute_term)


def _replace_union(
    id: str, question: str, compute_union: Callable[[Exact, int, int], Exact]
) -> Mistake:
    """`compute_union` takes the areas of the intersection, of box a and of box b."""
    return make_denominator_mistake(
        id, question, lambda term, pair: compute_union(term.numerator, pair.area_a, pair.area_b)
    )


def _replace_box_areas(
    id: str, question: str, compute_area: Callable[[int, int, int, int], int]
) -> Mistake:
    def apply(calculation: Calculation) -> Calculation:
        a, b, _, _ = calculation.problem
        pair = BoxPair(a, b, compute_area(*a), compute_area(*b))
        intersection = calculation.terms[0].numerator
        return Calculation(
            [Term(intersection, pair.area_a + pair.area_b - intersection)], problem=pair
        )

    return Mistake(id, question, Stage.SELECTION, apply)


def _replace_boxes(
    id: str, question: str, convert: Callable[[int, int, int, int], IntegerBox]
) -> Mistake:
    def apply(calculation: Calculation) -> Calculation:
        pair = calculation.problem
        return make_iou_calculation(convert(*pair.a), convert(*pair.b))

    return Mistake(id, question, Stage.INPUT, apply)


def _compute_union_with_mixed_sides(box_index: int, axis: int, term: Term, pair: BoxPair) -> Exact:
    """The box at `box_index` takes its extent along `axis` from the other box."""
    boxes = pair.a, pair.b
    mixed, other = list(boxes[box_index]), boxes[1 - box_index]
    mixed[axis::2] = other[axis::2]
    return _compute_box_area(*mixed) + _compute_box_area(*other) - term.numerator


def _compute_hull_area(_: Term, pair: BoxPair) -> int:
    return _compute_clipped_area(*_compute_overlap_size(pair.a, pair.b, min, max))


def _compute_without_brackets(calculation: Calculation) -> Fraction:
    intersection, pair = calculation.terms[0].numerator, calculation.problem
    return Fraction(intersection, pair.area_a) + pair.area_b - intersection


_DISJOINT = "What if the boxes lie apart? A negative width or height must count as 0"
_ONE_SIDE_CLIPPED = "overlap-partly-clipped", f"{_DISJOINT}, either of them."
_ONE_AREA = (
    "divided-by-one-area",
    "Do you divide by one box's area? The denominator is the union.",
)
_REPEATED_AREA = "one-area-twice", "Is one box's area used twice, in place of the other's?"

IOU_MISTAKES = [
    _replace_intersection(
        "overlap-not-clipped", f"{_DISJOINT}.", lambda width, height: width * height
    ),
    _replace_intersection(
        "overlap-clipped-after-product",
        f"{_DISJOINT}, each by itself: two negatives make a positive.",
        lambda width, height: max(width * height, 0),
    ),
    _replace_intersection(
        *_ONE_SIDE_CLIPPED,
        lambda width, height: 0 if width <= 0 and height <= 0 else width * height,
    ),
    _replace_intersection(*_ONE_SIDE_CLIPPED, lambda width, height: max(width, 0) * height),
    _replace_intersection(*_ONE_SIDE_CLIPPED, lambda width, height: width * max(height, 0)),
    _replace_intersection(
        "overlap-absolute-value",
        f"{_DISJOINT}, and abs() does not do that.",
        lambda width, height: abs(width * height),
    ),
    _replace_intersection(
        "overlap-sides-added",
        "Do you add width and height? An area is their product.",
        lambda width, height: max(width, 0) + max(height, 0),
    ),
    _replace_intersection(
        "overlap-width-twice",
        "Is the intersection's width used twice, with no height?",
        lambda width, _: _compute_clipped_area(width, width),
    ),
    _replace_intersection(
        "overlap-height-twice",
        "Is the intersection's height used twice, with no width?",
        lambda _, height: _compute_clipped_area(height, height),
    ),
    _replace_intersection(
        "overlap-sides-negated",
        "Is the intersection's width taken as left minus right?",
        lambda width, height: _compute_clipped_area(-width, -height),
    ),
    _replace_intersection(
        "overlap-height-negated",
        "Is the intersection's height taken as top minus bottom? y grows downward.",
        lambda width, height: _compute_clipped_area(width, -height),
    ),
    _replace_intersection(
        "overlap-sides-plus-1",
        "Do you add 1 to a side? From 2 to 5 is 3 wide.",
        lambda width, height: _compute_clipped_area(width + 1, height + 1),
    ),
    *(
        _replace_intersection(
            "min-max-swapped",
            "Are min and max mixed up? The intersection has the larger left and the smaller right.",
            _compute_clipped_area,
            partial(_compute_overlap_size, select_start=select_start, select_end=select_end),
        )
        for select_start, select_end in [(min, max), (max, max), (min, min)]
    ),
    _replace_intersection(
        "assumes-box-order",
        "Do you take a to lie left of b and above it? Use min and max, so that any two boxes work.",
        _compute_clipped_area,
        lambda a, b: (a[2] - b[0], a[3] - b[1]),
    ),
    _replace_union(
        "intersection-not-subtracted",
        "Is the intersection in your denominator twice, once from each box?",
        lambda _, a, b: a + b,
    ),
    _replace_union(
        "intersection-added",
        "Do you add the intersection to the two boxes' areas? Subtract it.",
        lambda intersection, a, b: a + b + intersection,
    ),
    _replace_union(
        "intersection-subtracted-twice",
        "Do you subtract the intersection twice? It is part of the union too.",
        lambda intersection, a, b: a + b - 2 * intersection,
    ),
    _replace_union(*_ONE_AREA, lambda _, a, b: a),
    _replace_union(*_ONE_AREA, lambda _, a, b: b),
    _replace_union(*_ONE_AREA, lambda _, a, b: min(a, b)),
    _replace_union(*_ONE_AREA, lambda _, a, b: max(a, b)),
    _replace_union(*_REPEATED_AREA, lambda intersection, a, b: 2 * a - intersection),
    _replace_union(*_REPEATED_AREA, lambda intersection, a, b: 2 * b - intersection),
    _replace_union(
        "divided-by-mean-area",
        "Do you divide by the mean of the two areas?",
        lambda _, a, b: Fraction(a + b, 2),
    ),
    _replace_union(
        "intersection-only",
        "Is that the intersection alone? Divide it by the union.",
        lambda *_: 1,
    ),
    make_denominator_mistake(
        "divided-by-hull",
        "Is your denominator the rectangle round both boxes? "
        "That includes corners that lie in neither.",
        _compute_hull_area,
    ),
    _replace_box_areas(
        "area-from-corner",
        "Is a box's area taken as right × bottom? Its width is right − left.",
        lambda left, top, right, bottom: right * bottom,
    ),
    _replace_box_areas(
        "box-sides-added",
        "Do you add a box's width and height? Multiply them.",
        lambda left, top, right, bottom: right - left + bottom - top,
    ),
    _replace_box_areas(
        "area-without-brackets",
        "Are the brackets round a box's width and height missing?",
        lambda left, top, right, bottom: right - left * bottom - top,
    ),
    _replace_boxes(
        "box-sides-plus-1",
        "Do you add 1 to each side? From 2 to 5 is 3 wide.",
        lambda left, top, right, bottom: (left, top, right + 1, bottom + 1),
    ),
    _replace_boxes(
        "xywh-format",
        "Do you read a box as (left, top, width, height)? It ends in right and bottom.",
        lambda left, top, width, height: (left, top, left + width, top + height),
    ),
    make_result_mistake(
        "denominator-without-brackets",
        "Are the brackets round the denominator missing?",
        _compute_without_brackets,
        stages=Stage.DENOMINATOR | Stage.SUM,
    ),
    *make_substitutions(
        "overlap-always-empty",
        "Is the intersection always empty? y grows downward, so a height is bottom − top.",
        0,
    ),
    *(
        make_denominator_mistake(
            "side-of-other-box",
            "Does one box's area use a side of the other box?",
            partial(_compute_union_with_mixed_sides, box_index, axis),
        )
        for box_index in (0, 1)
        for axis in (0, 1)
    ),
    FLOORED_RESULT,
    *COMMON_PROPORTION_MISTAKES,
]
