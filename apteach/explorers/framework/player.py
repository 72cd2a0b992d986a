"""The widget that shows frames. Its kernel side renders those that the browser requests."""

import asyncio
import json
import zlib
from collections import deque
from collections.abc import Callable
from time import perf_counter
from typing import Any, TypedDict

import anywidget
from traitlets import Dict

from apteach.explorers.framework.assets import read_assets
from apteach.explorers.framework.spec import EncodedFrame

BATCH_SECONDS = 0.008  # the longest that prefetching blocks the kernel's event loop
BATCH_DELAY_SECONDS = 0.002  # between batches, so that the kernel's I/O threads can run
SEND_INTERVAL_SECONDS = 0.03  # between prefetch messages. More would queue up in a slow browser
SAVED_WORK_SCRIPT = "../../../jupyter/labextensions/apteach/saved_work.js"

type FrameRenderer = Callable[[str], EncodedFrame | None]


class FrameRequest(TypedDict):
    """Frame keys from widget.js. A key is JSON: [start values or null, *gestures]."""

    now: list[str]  # the user is waiting for these
    ahead: list[str]  # to prefetch, most likely first


def call_later(seconds: float, callback: Callable[[], None]) -> asyncio.TimerHandle:
    return asyncio.get_running_loop().call_later(seconds, callback)


class Player(anywidget.AnyWidget):
    _esm = read_assets(SAVED_WORK_SCRIPT, "touch.js", "grips.js", "player.js", "widget.js")
    _css = read_assets("explorer.css")
    about: Any = Dict().tag(sync=True)  # the configuration of player.js
    frame: Any = Dict(allow_none=True).tag(sync=True)  # None while code changes the controls

    def __init__(self, render_frame: FrameRenderer, frame: EncodedFrame) -> None:
        super().__init__(frame=frame)
        self._render_frame = render_frame
        self._prefetch_queue = deque[str]()
        self._recent_keys = deque[str](maxlen=100)
        self._unsent_frames: dict[str, EncodedFrame | None] = {}
        self._last_send_time = 0.0
        self._batch_timer: asyncio.TimerHandle | None = None
        self.on_msg(self._handle_request)

    def _handle_request(self, _widget: object, request: FrameRequest, _buffers: object) -> None:
        # The request still lists frames that are in transit to the browser.
        self._prefetch_queue = deque(
            key for key in request["ahead"] if key not in self._recent_keys
        )
        if self._batch_timer:
            self._batch_timer.cancel()
        self._batch_timer = call_later(BATCH_DELAY_SECONDS, self._prefetch_batch)
        frames = {}
        try:
            frames = {key: self._render_frame(key) for key in request["now"]}
        finally:  # the browser limits the number of requests without a response
            self._send_frames(frames, is_response=True)

    def _prefetch_batch(self) -> None:
        if self.comm is None:
            return
        deadline = perf_counter() + BATCH_SECONDS
        while self._prefetch_queue and perf_counter() < deadline:
            key = self._prefetch_queue.popleft()
            self._unsent_frames[key] = self._render_frame(key)
            self._recent_keys.append(key)
        is_send_due = deadline > self._last_send_time + SEND_INTERVAL_SECONDS
        if self._unsent_frames and (is_send_due or not self._prefetch_queue):
            self._send_frames(self._unsent_frames, is_response=False)
            self._unsent_frames, self._last_send_time = {}, deadline
        if self._prefetch_queue:
            self._batch_timer = call_later(BATCH_DELAY_SECONDS, self._prefetch_batch)

    def _send_frames(self, frames: dict[str, EncodedFrame | None], *, is_response: bool) -> None:
        payload = zlib.compress(json.dumps(frames).encode(), level=3)
        self.send({"answers": is_response}, [payload])
