import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from ipaddress import ip_address
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from apteach.cli.installation import get_course_directory

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")

EXECUTABLE = Path(sys.executable).with_name("apteach")
TIMEOUT_SECONDS = 90


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)


def get_listening_addresses(process):
    return [
        connection.laddr.ip
        for connection in process.net_connections()
        if connection.status == "LISTEN"
    ]


@contextmanager
def launch_command(home_directory, course_directory, **environment):
    """Run the command as a shell does: in its own process group, with a terminal as stdin."""
    home_directory.mkdir(exist_ok=True)
    config = {"ServerApp": {"open_browser": False}, "LabApp": {"open_browser": False}}
    (home_directory / "jupyter_server_config.json").write_text(json.dumps(config))
    directory_variables = (
        "JUPYTER_CONFIG_DIR",
        "JUPYTER_RUNTIME_DIR",
        "JUPYTER_DATA_DIR",
        "IPYTHONDIR",
    )
    master_fd, terminal_fd = os.openpty()
    with (home_directory / "log").open("w") as log:
        process = subprocess.Popen(
            [EXECUTABLE, course_directory],
            cwd=home_directory,
            env=os.environ | dict.fromkeys(directory_variables, str(home_directory)) | environment,
            stdin=terminal_fd,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    lab = SimpleNamespace(process=process, read_log=(home_directory / "log").read_text)
    try:
        wait_until(lambda: "is running at" in lab.read_log() or process.poll() is not None)
        assert process.poll() is None, lab.read_log()
        # The server logs before it writes this file, and before it listens.
        wait_until(
            lambda: any("}" in path.read_text() for path in home_directory.glob("jpserver-*.json"))
        )
        info = json.loads(next(home_directory.glob("jpserver-*.json")).read_text())
        lab.port, lab.token, lab.server = info["port"], info["token"], psutil.Process(info["pid"])
        wait_until(lambda: get_listening_addresses(lab.server))
        yield lab
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        os.close(master_fd)
        os.close(terminal_fd)


def send_request(lab, path, method="GET", *, use_token=True):
    connection = HTTPConnection("localhost", lab.port, timeout=60)
    headers = {"Authorization": f"token {lab.token}"} if use_token else {}
    connection.request(method, path, headers=headers)
    return connection.getresponse()


def press_ctrl_c_twice(lab):
    os.killpg(lab.process.pid, signal.SIGINT)
    wait_until(lambda: "(y/[n])" in lab.read_log())
    assert lab.process.poll() is None  # the command must wait while Jupyter asks for confirmation
    os.killpg(lab.process.pid, signal.SIGINT)


def send_sigterm(lab):
    lab.process.terminate()


def assert_stops_server_and_kernel(lab, stop_server):
    assert send_request(lab, "/api/kernels", "POST").status == 201
    children = (child.as_dict(["pid", "cmdline"]) for child in lab.server.children())
    (kernel,) = (
        psutil.Process(child["pid"]) for child in children if "ipykernel" in str(child["cmdline"])
    )
    stop_server(lab)
    assert lab.process.wait(60) == 0
    assert not lab.server.is_running()
    assert not kernel.is_running()


# A server takes seconds to start, so there is one for each way to stop it.
def test_server_requires_loopback_and_token_and_stops_on_sigint(tmp_path):
    with launch_command(tmp_path / "home", tmp_path / "course") as lab:
        addresses = get_listening_addresses(lab.server)
        assert {ip_address(address).is_loopback for address in addresses} == {True}
        assert send_request(lab, "/api/contents", use_token=False).status == 403
        assert send_request(lab, "/api/contents").status == 200
        assert_stops_server_and_kernel(lab, press_ctrl_c_twice)


def test_server_handles_a_busy_port_and_a_non_ascii_path_and_stops_on_sigterm(tmp_path):
    (tmp_path / "random.py").write_text("raise SystemExit('a script of the student was imported')")
    with socket.create_server(("127.0.0.1", 0)) as busy_socket:
        port = busy_socket.getsockname()[1]
        with launch_command(
            tmp_path, tmp_path / "Åse's første kurs 课程", JUPYTER_PORT=str(port)
        ) as lab:
            assert f"{port} is already in use" in lab.read_log()
            wait_until(
                lambda: f":{lab.port}/lab/tree/00-start.ipynb?token={lab.token}" in lab.read_log()
            )
            assert send_request(lab, "/").headers["Location"].startswith("/lab/tree/00-start.ipynb")
            listing = json.load(send_request(lab, "/api/contents"))["content"]
            lesson_names = {path.name for path in get_course_directory().glob("[0-9]*.ipynb")}
            assert {entry["name"] for entry in listing} > lesson_names
            assert_stops_server_and_kernel(lab, send_sigterm)
