import numpy as np
import pytest
from pytest import approx

from apteach import streets


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (
            lambda: streets.detect(streets.paint([]), lambda window, car: window.sum(axis=0)),
            "each row.*returned shape",
        ),
        (
            lambda: streets.detect(streets.paint([]), lambda window, car: window @ car * np.nan),
            "finite score.*returned NaN",
        ),
        (
            lambda: streets.detect(streets.paint([]), streets.detector_1, of="car"),
            "'cars', 'trees'",
        ),
        (lambda: streets.draw(1, light=0), "light must"),
        (lambda: streets.paint([("cow", (0, 0, 9, 9))]), "'car', 'bush'"),
        (lambda: streets.paint([("car", (140, 0, 160, 9))]), "within"),
    ],
)
def test_invalid_input_raises_descriptive_error(function, message):
    with pytest.raises(ValueError, match=message):
        function()


@pytest.mark.parametrize("dtype", ["uint8", "float16"])
def test_rescore_does_not_overflow_in_small_dtype(dtype):
    (street,) = streets.draw(1)
    pixels = (255 * street.daylight_pixels).round()
    expected, actual = (
        streets.rescore(street._replace(daylight_pixels=image), street.cars, streets.detector_2)
        for image in (pixels, pixels.astype(dtype))
    )
    assert actual == approx(expected, abs=1e-6)


def test_detector_that_modifies_template_does_not_affect_later_calls():
    (street,) = streets.draw(1)
    expected = streets.detect(street, streets.detector_1)
    streets.detect(street, lambda window, car: window @ np.multiply(car, 2, out=car))
    assert streets.detect(street, streets.detector_1) == expected


@pytest.mark.parametrize(
    ("detector", "compute_statistic"),
    [
        (streets.detector_1, lambda x, y: np.polyfit(x, y, 1)[0]),
        (streets.detector_2, lambda x, y: np.corrcoef(x, y)[0, 1]),
    ],
    ids=["slope", "correlation"],
)
def test_detector_score_equals_statistic_of_template_and_window(detector, compute_statistic):
    (street,) = streets.draw(1, seed=5, light=0.4)
    photo = streets.detect(street, detector)
    for (left, top, right, bottom), score in zip(photo.boxes, photo.scores, strict=True):
        window = street.pixels[top:bottom, left:right]
        template = streets._resize_sprite("car", *window.shape)
        assert score == approx(compute_statistic(template.ravel(), window.ravel()), abs=1e-5)


@pytest.mark.parametrize("detector", [streets.detector_1, streets.detector_2])
def test_each_class_has_its_own_ground_truth_and_template(detector):
    car, tree = (10, 10, 34, 22), (60, 10, 72, 28)
    street = streets.paint([("car", car), ("bush", (100, 10, 124, 22)), ("tree", tree)])
    for class_name, expected in [("cars", car), ("trees", tree)]:
        photo = streets.detect(street, detector, of=class_name)
        assert photo.objects == photo.boxes[:1] == [expected]
