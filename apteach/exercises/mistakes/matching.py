"""Mistakes in matching detections to objects, and a matcher that makes them on request."""

from collections.abc import Callable, Collection
from functools import cache, partial

from apteach.boxes import Box, iou
from apteach.exercises.mistakes.model import Mistake

MATCHING_MISTAKES = [
    Mistake(
        "object-matched-twice",
        "Can two boxes match one car? A matched car is out for all later boxes.",
    ),
    Mistake(
        "strict-threshold", "Is an IoU that equals the threshold left out? 'At least' includes it."
    ),
    Mistake(
        "first-candidate",
        "Does a box take the first car that reaches the threshold? It takes the highest IoU.",
    ),
    Mistake(
        "last-candidate",
        "Does a box take the last car that reaches the threshold? It takes the highest IoU.",
    ),
    Mistake(
        "lowest-iou", "Does a box look at the car that it overlaps least? Is that min for max?"
    ),
    Mistake(
        "voc-rule",
        "Is a box a false positive once its best car is matched, as in VOC? "
        "Search only the unmatched cars.",
    ),
    Mistake(
        "removes-below-threshold",
        "Does a box remove a car from unmatched even when the IoU is too low?",
    ),
    Mistake(
        "removes-all-candidates",
        "Does a true positive remove every car that reaches the threshold? It matches one.",
    ),
    Mistake(
        "removes-first-object",
        "Does a true positive remove the first unmatched car, and not the one that it matched?",
    ),
    Mistake(
        "removes-last-object",
        "Does a true positive remove the last unmatched car, and not the one that it matched?",
    ),
    Mistake("constant-threshold", "Is 0.5 written where iou_threshold should be?"),
    Mistake("any-overlap", "Does any overlap count? The IoU has to reach the threshold."),
    Mistake(
        "inverted-comparison",
        "Is your comparison the wrong way round? A true positive has a high IoU.",
    ),
    Mistake("first-object-only", "Does a box look at the first unmatched car only?"),
    Mistake(
        "matched-by-index",
        "Is the first box compared with the first car, and so on? Any box may find any car.",
    ),
    Mistake("reversed-ranking", "Do the later boxes choose first? The list is already best first."),
    Mistake("return-in-loop", "Is your return inside the loop over the boxes?"),
    Mistake("omits-false-positives", "Does a false positive get no label? It gets a 0."),
    Mistake(
        "omits-after-last-object",
        "Does a box get no label once the cars have run out? It gets a 0.",
    ),
    Mistake(
        "labels-missed-objects",
        "Do you add a label for each false negative? Those count in R, and get no label.",
    ),
    Mistake("label-per-object", "Do you give a label per car? It is the boxes that are ranked."),
    Mistake(
        "objects-choose",
        "Does each car choose its best box? It is the boxes that choose, in order.",
    ),
    Mistake(
        "label-per-pair",
        "Do you add a label for every car that a box is compared with? Add one per box.",
    ),
    Mistake("inverted-labels", "Are 1 and 0 swapped? A true positive is 1."),
]

_compute_iou = cache(iou)  # the search runs hundreds of matchers on the same few boxes


def match_with_mistakes(
    mistake_ids: Collection[str], boxes: list[Box], objects: list[Box], iou_threshold: float
) -> list[int]:
    """Return the labels that `boxes.match` would, if it made the mistakes in `mistake_ids`."""
    if "constant-threshold" in mistake_ids:
        iou_threshold = 0.5

    def is_candidate(box: Box, target: Box) -> bool:
        overlap = _compute_iou(box, target)
        if "any-overlap" in mistake_ids:
            return overlap > 0
        is_strict = "strict-threshold" in mistake_ids
        passes = overlap > iou_threshold if is_strict else overlap >= iou_threshold
        return not passes if "inverted-comparison" in mistake_ids else passes

    if "label-per-object" in mistake_ids:
        return [int(any(is_candidate(box, target) for box in boxes)) for target in objects]

    direction = -1 if "reversed-ranking" in mistake_ids else 1
    labels, unmatched = _match_greedily(mistake_ids, boxes[::direction], objects, is_candidate)
    if "objects-choose" in mistake_ids:
        labels = [0] * len(boxes)
        for target in objects:
            best_box = max(boxes, key=partial(_compute_iou, target))
            if is_candidate(best_box, target):
                labels[boxes.index(best_box)] = 1
    labels = labels[:1] if "return-in-loop" in mistake_ids else labels[::direction]
    if "labels-missed-objects" in mistake_ids:
        labels += [0] * len(unmatched)
    return labels


def _match_greedily(
    mistake_ids: Collection[str],
    boxes: list[Box],
    objects: list[Box],
    is_candidate: Callable[[Box, Box], bool],
) -> tuple[list[int], list[Box]]:
    """Return the labels of `boxes`, and the objects that remain unmatched."""
    labels: list[int] = []
    unmatched = list(objects)
    for index, box in enumerate(boxes):
        compared = unmatched
        if "matched-by-index" in mistake_ids:
            compared = objects[index : index + 1]
        elif "voc-rule" in mistake_ids:
            compared = objects
        elif "first-object-only" in mistake_ids:
            compared = unmatched[:1]

        candidates = [target for target in compared if is_candidate(box, target)]
        select = min if "lowest-iou" in mistake_ids else max
        selected = select(compared, key=partial(_compute_iou, box), default=None)
        if candidates and "first-candidate" in mistake_ids:
            selected = candidates[0]
        elif candidates and "last-candidate" in mistake_ids:
            selected = candidates[-1]
        is_match = selected in candidates and selected in unmatched

        omits_zero = "omits-false-positives" in mistake_ids or (
            "omits-after-last-object" in mistake_ids and not unmatched
        )
        if "label-per-pair" in mistake_ids:
            labels += [int(target in candidates) for target in compared]
        elif is_match or not omits_zero:
            labels.append(int(not is_match if "inverted-labels" in mistake_ids else is_match))

        removes = is_match or ("removes-below-threshold" in mistake_ids and selected in unmatched)
        if not removes or "object-matched-twice" in mistake_ids:
            continue
        if "removes-all-candidates" in mistake_ids:
            unmatched = [target for target in unmatched if target not in candidates]
        elif "removes-first-object" in mistake_ids:
            unmatched = unmatched[1:]
        elif "removes-last-object" in mistake_ids:
            unmatched = unmatched[:-1]
        else:
            unmatched = [target for target in unmatched if target != selected]
    return labels, unmatched
