"""Synthetic street photos, and two template-matching detectors for their cars and trees."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.linalg import norm

from apteach.boxes import Box, Photo, apply_nms, iou
from apteach.metrics import validation
from apteach.metrics.validation import Array

HEIGHT, WIDTH = 48, 144
BOXES_PER_PHOTO = 5
_TREE_SHAPE = 18, 12  # (height, width)
_WINDOW_STRIDES = {  # by class, then by the window's (height, width)
    "cars": {(8, 16): 1, (12, 24): 2, (16, 32): 2},
    "trees": {_TREE_SHAPE: 2},
}
_BACKGROUND_BRIGHTNESS = 0.12
_NOISE_SD = 0.05
_MAX_GRAY_LEVEL = 15
_PLACEMENT_ATTEMPTS = 30
_MIN_OBJECT_GAP = 3  # pixels
# Bushes are dim and roughly car-shaped: brightness separates them from cars, and shape may not.
_BRIGHTNESS_RANGES = {"car": (0.7, 0.85), "bush": (0.25, 0.4), "tree": (0.7, 0.85)}
# One column per kind, in the order of _BRIGHTNESS_RANGES.
_SPRITES = """
    ................  ................  .......##.......
    ....########....  .....######.....  .....######.....
    ...##..##..##...  ...##########...  ....########....
    .##############.  ..############..  ..############..
    .##############.  .##############.  ..############..
    .##############.  .##############.  ################
    ...##......##...  ..############..  ......####......
    ................  ................  ......####......"""

Detector = Callable[[Array, Array], Array]  # (windows, template) to scores
ObjectClass = Literal["cars", "trees"]


def detector_1(window: Array, car: Array) -> Array:
    return window @ car / (car @ car)


def detector_2(window: Array, car: Array) -> Array:
    return window @ car / (norm(window, axis=-1) * norm(car))


class Street(NamedTuple):
    """A grayscale photo, from 0 (black) to 1 (white), and the ground-truth boxes of each class."""

    daylight_pixels: Array
    cars: list[Box]
    light: float = 1
    trees: Sequence[Box] = ()

    @property
    def pixels(self) -> Array:
        return self.daylight_pixels * self.light


def draw(n: int, seed: int = 0, light: float = 1) -> list[Street]:
    """Generate `n` random streets, each with up to two cars, two bushes and two trees.

    >>> draw(2, light=0.3)[0].pixels.shape
    (48, 144)
    """
    if not 0 < light <= 1:
        raise ValueError(f"light must be above 0 and at most 1, but is {light!r}.")
    street_count = validation.as_integer("n", n, 1)
    rng = validation.make_rng(seed)
    return [paint(_sample_objects(rng), rng)._replace(light=light) for _ in range(street_count)]


def paint(things: Sequence[tuple[str, Box]], seed: int | np.random.Generator = 0) -> Street:
    """Render a street from (kind, box) pairs, where kind is "car", "bush" or "tree"."""
    rng = validation.make_rng(seed)
    pixels = np.full((HEIGHT, WIDTH), _BACKGROUND_BRIGHTNESS)
    for kind, box in things:
        validation.require_option("kind", kind, _BRIGHTNESS_RANGES)
        region = _crop_image(pixels, box)
        region += _resize_sprite(kind, *region.shape) * rng.uniform(*_BRIGHTNESS_RANGES[kind])
    noisy_pixels = rng.normal(pixels, _NOISE_SD).clip(0, 1)
    quantized_pixels = (noisy_pixels * _MAX_GRAY_LEVEL).round() / _MAX_GRAY_LEVEL
    cars = [validation.as_box(box) for kind, box in things if kind == "car"]
    trees = [validation.as_box(box) for kind, box in things if kind == "tree"]
    return Street(quantized_pixels.astype(np.float32), cars, trees=trees)


def detect(
    street: Street, detector: Detector, *, duplicates: bool = False, of: ObjectClass = "cars"
) -> Photo:
    """Score sliding windows of the photo with `detector`, and return the best as boxes.

    `of` is the class to detect, "cars" or "trees". Objects in a drawn street never overlap, so
    non-maximum suppression has IoU threshold 0. If `duplicates` is true, nothing is suppressed.

    >>> detect(paint([("car", (10, 10, 34, 22))]), detector_1).boxes[0]
    (10, 10, 34, 22)
    """
    validation.require_option("of", of, _WINDOW_STRIDES)
    coordinates_by_shape, scores_by_shape = [], []
    for (height, width), stride in _WINDOW_STRIDES[of].items():
        windows = sliding_window_view(street.pixels, (height, width))[::stride, ::stride]
        tops, lefts = np.indices(windows.shape[:2]).reshape(2, -1) * stride
        coordinates_by_shape.append([lefts, tops, lefts + width, tops + height])
        scores_by_shape.append(_score_windows(windows, detector, of))
    coordinates, scores = np.hstack(coordinates_by_shape).T, np.hstack(scores_by_shape)
    nms_threshold = 1 if duplicates else 0
    kept_indices = apply_nms(coordinates, scores, nms_threshold, max_boxes=BOXES_PER_PHOTO)
    boxes = list(map(tuple, coordinates[kept_indices].tolist()))
    return Photo(getattr(street, of), boxes, scores[kept_indices].tolist())


def rescore(street: Street, boxes: Iterable[Box], detector: Detector) -> list[float]:
    """Return the score that `detector` gives to each of `boxes`, as a car."""
    pixels = street.pixels
    windows = (_crop_image(pixels, box) for box in validation.as_boxes(boxes))
    return [float(_score_windows(window, detector, "cars")[0]) for window in windows]


def _score_windows(windows: Array, detector: Detector, of: ObjectClass) -> Array:
    height, width = windows.shape[-2:]
    dtype = np.promote_types(windows.dtype, np.float32)  # a float16 sum of squares overflows
    rows = windows.reshape(-1, height * width).astype(dtype, copy=False)
    template = _make_template(of, height, width).copy()  # a detector may modify its arguments
    scores = detector(rows - rows.mean(axis=1, keepdims=True), template)
    if np.shape(scores) != (len(rows),):
        raise ValueError(
            f"detector must return one score for each row of window, shape {(len(rows),)}, "
            f"but returned shape {np.shape(scores)}."
        )
    if not np.isfinite(scores).all():
        raise ValueError(
            "detector must return a finite score for each row of window, but returned NaN or inf."
        )
    return scores


def _crop_image(pixels: Array, box: Box) -> Array:
    """Return a view of the pixels in `box`."""
    left, top, right, bottom = map(int, validation.as_box(box))
    if not (0 <= left < right <= WIDTH and 0 <= top < bottom <= HEIGHT):
        raise ValueError(f"box={box} must be non-empty and lie within {(0, 0, WIDTH, HEIGHT)}.")
    return pixels[top:bottom, left:right]


@cache
def _make_template(of: ObjectClass, height: int, width: int) -> Array:
    """Return the sprite of a class, flattened and with zero mean."""
    sprite = _resize_sprite("car" if of == "cars" else "tree", height, width).astype(np.float32)
    return (sprite - sprite.mean()).ravel()


@cache
def _resize_sprite(kind: str, height: int, width: int) -> Array:
    """Resample a sprite by area: each value is the fraction of that pixel that it covers."""
    kinds = list(_BRIGHTNESS_RANGES)
    rows = _SPRITES.split()[kinds.index(kind) :: len(kinds)]
    mask = np.array([[character == "#" for character in row] for row in rows])
    upsampled = mask.repeat(height, axis=0).repeat(width, axis=1)
    return upsampled.reshape(height, len(rows), width, -1).mean(axis=(1, 3))


def _sample_objects(rng: np.random.Generator) -> list[tuple[str, Box]]:
    """Return disjoint (kind, box) pairs by rejection sampling, omitting any that do not fit."""
    objects: list[tuple[str, Box]] = []
    for kind in ("car", "car", "bush", "bush", "tree", "tree"):
        if kind == "tree":
            height, width = _TREE_SHAPE
        else:
            window_shape = rng.choice(list(_WINDOW_STRIDES["cars"]))
            height, width = map(round, window_shape * rng.uniform(0.83, 1.17))
        positions = rng.integers((WIDTH - width, HEIGHT - height), size=(_PLACEMENT_ATTEMPTS, 2))
        for left, top in positions.tolist():
            right, bottom, gap = left + width, top + height, _MIN_OBJECT_GAP
            padded_box = left - gap, top - gap, right + gap, bottom + gap
            if not any(iou(padded_box, box) for _, box in objects):
                objects.append((kind, (left, top, right, bottom)))
                break
    return objects
