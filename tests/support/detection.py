"""The detectors and photos of the detection lesson, and pycocotools as a reference."""

import numpy as np
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from apteach import streets

DETECTORS = streets.detector_1, streets.detector_2


def make_lesson_photos(detector, night_light=0.3):
    """Return the detections in 12 day streets, then in 12 night streets."""
    all_streets = streets.draw(12, seed=0) + streets.draw(12, seed=1, light=night_light)
    return [streets.detect(street, detector) for street in all_streets]


def make_coco_dataset(photos_by_class, get_scored_boxes):
    annotations = []
    for class_index, photos in enumerate(photos_by_class):
        for photo_index, photo in enumerate(photos):
            for (left, top, right, bottom), score in get_scored_boxes(photo):
                width, height = right - left, bottom - top
                annotations.append(
                    {
                        "id": len(annotations) + 1,
                        "image_id": photo_index,
                        "category_id": class_index,
                        "iscrowd": 0,
                        "score": score,
                        "bbox": [left, top, width, height],
                        "area": width * height,
                    }
                )
    coco = COCO()
    coco.dataset = {
        "images": [{"id": index} for index in range(len(photos_by_class[0]))],
        "categories": [{"id": index} for index in range(len(photos_by_class))],
        "annotations": annotations,
    }
    coco.createIndex()
    return coco


def run_pycocotools(photos_by_class, sides=None, *, exact_recall_levels=True):
    """Evaluate a list of `Photo` for each class. The lists describe the same images."""
    ground_truth = make_coco_dataset(
        photos_by_class, lambda photo: [(box, None) for box in photo.objects]
    )
    detections = make_coco_dataset(
        photos_by_class, lambda photo: zip(photo.boxes, photo.scores, strict=True)
    )
    evaluation = COCOeval(ground_truth, detections, "bbox")
    if sides:
        low, high = np.square(sides)
        evaluation.params.areaRng = [[0, 1e10], [0, low], [low, high], [high, 1e10]]
    if exact_recall_levels:  # see docs/tools.md
        evaluation.params.recThrs = np.arange(101) / 100
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    return evaluation


def get_aps(evaluation):
    names = "AP", "AP50", "AP75", "small", "medium", "large"
    aps = (np.nan if ap < 0 else ap for ap in evaluation.stats[:6])
    return dict(zip(names, aps, strict=True))
