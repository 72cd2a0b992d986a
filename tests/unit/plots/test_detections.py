import pytest
from matplotlib.colors import to_hex
from pytest import approx

from apteach import plots, streets
from tests.support.axes import create_axes, get_box_outlines, get_texts

CARS = [(10, 16, 42, 32), (100, 14, 124, 26)]
BOXES = [(11, 16, 43, 32), (10, 16, 42, 33)]  # both on the first car
STREET = streets.paint([("car", car) for car in CARS])._replace(light=0.3)


def test_street_shows_pixels_and_outcome_of_each_box():
    ax = plots.street(STREET, BOXES, ax=create_axes())
    blue, orange, yellow = "#56b4e9", "#f58b3c", "#f0e442"
    assert get_box_outlines(ax) == {BOXES[0]: blue, BOXES[1]: orange, CARS[1]: yellow}
    text_colors = {text.get_text(): to_hex(text.get_color()) for text in ax.texts}
    assert text_colors == {"1 TP": blue, "2 FP": orange, "FN": yellow}
    overlay_alpha = ax.patches[1].get_alpha()
    assert (ax.images[0].get_array() * (1 - overlay_alpha)).data == approx(STREET.pixels)


def test_street_matches_boxes_to_the_given_class():
    car, tree = CARS[0], (60, 10, 72, 28)
    scene = streets.paint([("car", car), ("tree", tree)])
    assert get_texts(plots.street(scene, [car], of="trees", ax=create_axes())) == ["1 FP", "FN"]
    assert get_texts(plots.street(scene, [tree], of="trees", ax=create_axes())) == ["1 TP"]


@pytest.mark.parametrize("width_inches", [3, 9])
def test_each_label_lies_on_an_opaque_background_at_any_scale(width_inches):
    ax = plots.street(STREET, BOXES, ["0.88", "0.40"], ax=create_axes())
    ax.figure.set_size_inches(width_inches, 3)
    ax.figure.draw_without_rendering()
    for text, background in zip(ax.texts, ax.lines, strict=True):
        vertices = background.get_marker().vertices
        pixels_per_unit = background.get_markersize() / 2 / vertices.max() * ax.figure.dpi / 72
        anchor_x, _ = ax.transData.transform(background.get_xydata()[0])
        x = anchor_x + pixels_per_unit * vertices[:, 0]
        assert x.min() < text.get_window_extent().x0 < text.get_window_extent().x1 < x.max()
        assert background.get_alpha() is None


def test_street_without_limit_shows_no_outcomes():
    ax = plots.street(STREET, BOXES, limit=None, ax=create_axes())
    assert get_texts(ax) == ["1", "2"]
    assert len(get_box_outlines(ax)) == 2


@pytest.mark.parametrize(
    ("boxes", "message"), [([(9, 9, 2, 2)], "width"), ([CARS[0]] * 2001, "2,001.*at most 2,000")]
)
def test_street_rejects_invalid_boxes(boxes, message):
    with pytest.raises(ValueError, match=message):
        plots.street(STREET, boxes, limit=None, ax=create_axes())
