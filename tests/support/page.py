"""Playwright locators and gestures for an explorer. A point is a complex number, x + yj."""

from io import BytesIO
from time import time

import numpy as np
from PIL import Image

IMPORT_EXPLORERS = "from apteach import explorers\n"


def locate_picture(scope):
    return scope.locator(".apteach-picture > svg")


def locate_caption(scope):
    return scope.locator(".apteach .apteach-caption")


def capture_pixels(locator):
    return np.asarray(Image.open(BytesIO(locator.screenshot())).convert("RGB"), dtype=int)


def locate_drag_handle(cell, label):
    return cell.locator(".apteach-grips").get_by_role("slider", name=label)


def get_center(locator):
    box = locator.bounding_box()
    return complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def drag_with_mouse(page, start, *waypoints):
    page.mouse.move(start.real, start.imag)
    page.mouse.down()
    for point in waypoints:
        page.mouse.move(point.real, point.imag, steps=6)
    page.mouse.up()


def drag_with_touch(page, start, *waypoints, hold_seconds=0):
    """The events have their own timestamps, so that a slow machine makes no swipe a long press."""
    session = page.context.new_cdp_session(page)
    moves = [("touchMove", [point]) for point in waypoints]
    events = [("touchStart", [start]), *moves, ("touchEnd", [])]
    start_time = time() - hold_seconds
    for index, (event_type, points) in enumerate(events):
        touches = [{"x": point.real, "y": point.imag} for point in points]
        timestamp = start_time + 0.016 * index + (hold_seconds if index else 0)
        parameters = {"type": event_type, "touchPoints": touches, "timestamp": timestamp}
        session.send("Input.dispatchTouchEvent", parameters)


def hold_and_drag_with_touch(page, start, *waypoints):
    drag_with_touch(page, start, *waypoints, hold_seconds=0.5)
