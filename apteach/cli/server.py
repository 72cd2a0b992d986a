"""Run JupyterLab on the course, as a child process."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

START_PAGE = "00-start.ipynb"
JUPYTER_DATA_DIRECTORY = Path(__file__).parents[1] / "jupyter"  # contains the JupyterLab extension


def run_jupyterlab(root_directory: Path) -> int:
    """Serve `root_directory` until the server exits, and return its exit status."""
    command = [
        sys.executable,
        "-P",  # a student's random.py in the working directory must not shadow the standard module
        "-m",
        "jupyterlab",
        f"--ServerApp.root_dir={root_directory}",
        f"--LabApp.default_url=/lab/tree/{START_PAGE}",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")  # as in a container, where Jupyter would refuse to start
    # JUPYTER_PATH adds to the user's extensions and settings, and only for this server.
    search_directories = filter(None, [os.getenv("JUPYTER_PATH"), str(JUPYTER_DATA_DIRECTORY)])
    environment = os.environ | {"JUPYTER_PATH": os.pathsep.join(search_directories)}

    print("Starting JupyterLab. To stop it, press Ctrl+C twice.", flush=True)
    server = subprocess.Popen(command, env=environment)
    signal.signal(signal.SIGTERM, lambda *_: server.terminate())  # or the server would be orphaned
    while server.returncode is None:
        with suppress(KeyboardInterrupt):  # Jupyter also receives SIGINT, and asks for confirmation
            server.wait()
    return server.returncode
