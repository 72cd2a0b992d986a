"""The detection explorer, against direct calls of `streets` and `boxes`."""

import pytest
from pytest import approx

from apteach import boxes, explorers
from tests.support.axes import get_box_outlines
from tests.support.detection import DETECTORS, make_lesson_photos

SELECTION_COLOR = "#fefefe"


@pytest.mark.parametrize(
    ("detector", "darkness", "iou_threshold"), [(1, 0.45, 0.5), (2, 0.9, 0.8), (1, 0.2, 0.9)]
)
def test_caption_aps_match_direct_detection(detector, darkness, iou_threshold):
    photos = make_lesson_photos(DETECTORS[detector - 1], night_light=1 - darkness)
    explorer = explorers.detection()
    explorer.set(detector=detector, darkness=darkness, limit=iou_threshold)
    pooled_ap, day_ap, night_ap = (
        boxes.ap(subset, iou_threshold) for subset in (photos, photos[:12], photos[12:])
    )
    assert f"AP {pooled_ap:.3f} " in explorer.sentence
    assert f"day {day_ap:.3f}, night {night_ap:.3f}" in explorer.sentence


def test_selecting_curve_point_highlights_its_box():
    explorer = explorers.detection("Night, detector 1")
    detections = []
    for photo_index, photo in enumerate(make_lesson_photos(DETECTORS[0])):
        labels = boxes.match(photo.boxes, photo.objects)
        for box, score, label in zip(photo.boxes, photo.scores, labels, strict=True):
            detections.append((-score, photo_index, box, label))
    detections.sort()

    for rank in (1, 24, 30, 60, 90, 120):
        explorer.set(**explorer.spec.moves["pick"](explorer.values, rank))
        _, photo_index, box, label = detections[rank - 1]
        *street_axes, curve_ax = sorted(explorer.figure().axes, key=lambda ax: not ax.images)
        outlines = get_box_outlines(street_axes[photo_index // 12])
        selected = [outline for outline, color in outlines.items() if color == SELECTION_COLOR]
        assert selected == [approx(box, abs=1.3)]
        assert explorer.values["photo"] == photo_index % 12 + 1

        true_positives = sum(earlier_label for *_, earlier_label in detections[:rank])
        recall, precision = true_positives / 48, true_positives / rank
        assert curve_ax.lines[-1].get_xydata()[0] == approx([recall, precision])
        assert explorer.sentence.endswith("true positive." if label else "false positive.")
        # The lesson attributes the drop in precision to false positives in day photos.
        if 25 < rank <= 60:
            assert label == 0
        if 25 < rank <= 50:
            assert photo_index < 12
