"""Upload and download buttons. Unlike `FileUpload`, a large file is rejected before it is sent."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import anywidget
import traitlets

from apteach.explorers.framework.assets import read_assets

MAX_UPLOAD_BYTES = 50_000_000


class Download(NamedTuple):
    filename: str
    content: bytes


class FileTransfer(anywidget.AnyWidget):
    """`downloads` maps each button's text to a function, which raises ValueError if it has none."""

    _esm = read_assets("transfer.js")
    limit = traitlets.Int(MAX_UPLOAD_BYTES).tag(sync=True)
    buttons = traitlets.List(traitlets.Unicode()).tag(sync=True)

    def __init__(
        self,
        on_upload: Callable[[str, bytes], None],
        show_status: Callable[[str], None],
        downloads: Mapping[str, Callable[[], Download]],
    ) -> None:
        super().__init__(buttons=list(downloads))
        self._on_upload, self._show_status, self._downloads = on_upload, show_status, downloads
        self._received = bytearray()
        self.on_msg(self._handle_message)

    def _handle_message(
        self, _widget: object, message: dict[str, Any], buffers: list[bytes]
    ) -> None:
        if "button" in message:
            self._send_download(message["button"], view_id=message["asker"])
        else:
            chunk = b"".join(buffers)
            self._receive_chunk(message["name"], message["size"], message["start"], chunk)

    def _send_download(self, button: str, view_id: float) -> None:
        try:
            filename, content = self._downloads[button]()
        except ValueError as error:
            self._show_status(f"There is nothing to download yet. {error}")
        else:
            self.send({"name": filename, "asker": view_id}, [content])

    def _receive_chunk(self, filename: str, file_size: int, offset: int, chunk: bytes) -> None:
        if file_size > self.limit:
            self._show_status(
                f"{filename} was not loaded: it is over the upload limit of {self.limit / 1e6:g} "
                "MB. Save only the columns you need, or read it with apteach.read_scores."
            )
            return
        self._received[offset:] = chunk
        if len(self._received) < file_size:
            self._show_status(f"Receiving {filename}: {len(self._received) / file_size:.0%}")
        else:
            content, self._received = bytes(self._received), bytearray()
            self._on_upload(filename, content)
