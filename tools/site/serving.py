"""Serve a built site on loopback."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

BASE_PATH = "/course"  # GitHub Pages also serves a project under a subpath.


class _SubpathHandler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        if self.path != "/":
            return super().do_GET()
        self.send_response(HTTPStatus.FOUND)
        self.send_header("Location", f"{BASE_PATH}/")
        self.send_header("Content-Length", "0")
        return self.end_headers()

    def translate_path(self, path: str) -> str:
        if not path.startswith(f"{BASE_PATH}/"):
            return super().translate_path("/not-found")
        return super().translate_path(path.removeprefix(BASE_PATH))

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # A rebuild shows at the next reload.
        super().end_headers()

    def handle(self) -> None:
        with suppress(ConnectionError):  # The browser left the page during a download.
            super().handle()

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serve_site(site_directory: Path, port: int = 0) -> Iterator[str]:
    """Yield the base URL of the site, with a trailing slash. Port 0 is any free one."""
    handler = partial(_SubpathHandler, directory=site_directory)
    with ThreadingHTTPServer(("127.0.0.1", port), handler) as server:
        Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{BASE_PATH}/"
        finally:
            server.shutdown()
