"""Replay Binder's build of the last commit without Docker: `python -m tools.replay_binder`.

Needs Linux, git, micromamba and Chromium.
"""

import argparse
import os
import re
import secrets
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import expect

from tools import lab

PINNED_PACKAGES = "python", "ipykernel", "ipywidgets", "jupyterlab", "notebook"
UNPINNED_PACKAGES = "pip", "jupyter-resource-usage", "jupyterhub-singleuser"
MICROMAMBA_CREATE = "micromamba", "create", "-qy", "--override-channels", "-c", "conda-forge"
# The steps of repo2docker's Dockerfile that replay_build reproduces.
EXPECTED_DOCKERFILE_STEPS = (
    'env update -p ${NB_PYTHON_PREFIX} --file "binder/environment.yml"',
    "./binder/postBuild",
)


def run_command(*command: str | Path, capture_stdout: bool = False) -> str:
    """Print and run `command`, and exit if it fails."""
    command_line = shlex.join(map(str, command))
    print("\n$", command_line, flush=True)
    result = subprocess.run(command, stdout=subprocess.PIPE if capture_stdout else None, text=True)
    stdout = result.stdout or ""
    if result.returncode != 0:
        sys.exit(f"{stdout}Command failed with exit status {result.returncode}: {command_line}")
    return stdout


def query_repo2docker(prefix: Path) -> tuple[Path, str]:
    """Install the latest repo2docker in `prefix`. Return its base lock file and mamba version."""
    run_command(*MICROMAMBA_CREATE, "-p", prefix, "python=3.14", "pip")
    run_command(prefix / "bin/python", "-m", "pip", "install", "-q", "jupyter-repo2docker")
    options = "--no-build", "--Repo2Docker.default_buildpack=None"
    dockerfile = run_command(prefix / "bin/repo2docker", *options, ".", capture_stdout=True)
    buildpack = next(prefix.glob("lib/python3.14/site-packages/repo2docker/buildpacks/conda"))
    # In the Dockerfile's file names, "." is escaped as -2e and "-" as -2d.
    lock_match = re.search(r"environment-2epy-2d3-2e(\d+)-2dlinux-2d(\w+)-2elock", dockerfile)
    install_script = (buildpack / "install-base-env.bash").read_text()
    mamba_match = re.search(r'MAMBA_VERSION="(.+)"', install_script)
    has_expected_steps = all(step in dockerfile for step in EXPECTED_DOCKERFILE_STEPS)
    if not (lock_match and mamba_match and has_expected_steps):
        sys.exit(
            f"{dockerfile}\nrepo2docker's build has changed: expected a base lock file, "
            f"MAMBA_VERSION and the steps {EXPECTED_DOCKERFILE_STEPS}."
        )
    print(*re.findall(r"repo2docker.version=.*", dockerfile))
    python_minor, architecture = lock_match.groups()
    lock_path = buildpack / f"environment.py-3.{python_minor}-linux-{architecture}.lock"
    return lock_path, mamba_match[1]


def create_base_environment(prefix: Path, lock_path: Path) -> bool:
    """Install the lock file, and return whether that succeeded.

    If a mirror lacks some locked builds, install the same minor versions of PINNED_PACKAGES.
    """
    command: list[str | Path] = ["mamba", "create", "-qy", "-p", prefix]
    if subprocess.run([*command, "--file", lock_path]).returncode == 0:
        return True
    shutil.rmtree(prefix, ignore_errors=True)
    minor_versions = dict(re.findall(r"/([^/]+)-(\d+\.\d+)[^-/]*-[^-/]+#", lock_path.read_text()))
    pins = [f"{name}={minor_versions[name]}" for name in PINNED_PACKAGES]
    run_command(*command, *UNPINNED_PACKAGES, *pins)
    return False


def check_landing_page(temp_directory: Path) -> None:
    """Check that the root URL (a Binder link without urlpath) and a direct URL show 00-start."""
    token = secrets.token_hex()
    environment = os.environ | {"JUPYTER_TOKEN": token, "JUPYTER_RUNTIME_DIR": str(temp_directory)}
    log_path = temp_directory / "server.log"
    with log_path.open("w") as log_file:
        command = ["jupyter-lab", "--no-browser", "--allow-root"]
        server = subprocess.Popen(command, env=environment, stderr=log_file)
    try:
        deadline = time.monotonic() + lab.TIMEOUT_MS / 1000
        url_pattern = re.compile(r"running at:.*?(http://localhost:\d+/)", re.DOTALL)
        while not (url_match := url_pattern.search(log_path.read_text())):
            if server.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"JupyterLab did not start:\n{log_path.read_text()}")
            time.sleep(0.1)
        with lab.launch_chromium() as browser:
            for path in ("", "lab/workspaces/new/tree/notebooks/00-start.ipynb"):
                page = browser.new_page()
                page.goto(f"{url_match[1]}{path}?token={token}")
                expect(page.locator(".jp-Notebook h1")).to_contain_text("start here")
                print(f"/{path} shows the start page")
    finally:
        server.terminate()
        server.wait()


def replay_build(temp_directory: Path) -> None:
    checkout = temp_directory / "home"
    notebook_prefix = temp_directory / "notebook"
    conda_prefix = temp_directory / "conda"
    run_command("git", "clone", "-q", Path(__file__).parent.parent, checkout)
    os.chdir(checkout)
    lock_path, mamba_version = query_repo2docker(temp_directory / "repo2docker")

    create_conda: list[str | Path] = [*MICROMAMBA_CREATE, "-p", conda_prefix]
    if subprocess.run([*create_conda, f"mamba={mamba_version}"]).returncode != 0:
        run_command(*create_conda, f"mamba>{mamba_version}")  # A mirror may lack that release.
    installed_version = run_command(conda_prefix / "bin/mamba", "--version", capture_stdout=True)
    (conda_prefix / ".condarc").write_text("channels: [conda-forge]\nupdate_dependencies: false\n")
    search_path = [str(notebook_prefix / "bin"), str(conda_prefix / "bin"), os.environ["PATH"]]
    os.environ.update(
        HOME=str(checkout),  # as on Binder
        MAMBA_ROOT_PREFIX=str(conda_prefix),
        PATH=os.pathsep.join(search_path),
    )
    used_lock_file = create_base_environment(notebook_prefix, lock_path)
    # repo2docker clears the history too, which unpins the base packages.
    (notebook_prefix / "conda-meta/history").write_text("\n")
    run_command(
        "mamba", "env", "update", "-qy", "-p", notebook_prefix, "--file", "binder/environment.yml"
    )
    run_command("./binder/postBuild")
    run_command("python", "-m", "pip", "check")
    package_list = run_command("python", "-m", "pip", "list", capture_stdout=True)
    package_pattern = r"^(?:jupyterlab|ipywidgets|ipykernel|matplotlib|numpy|pandas) .*"
    print(*re.findall(package_pattern, package_list, re.MULTILINE), sep="\n")

    check_landing_page(temp_directory)
    run_command("python", "-m", "pip", "install", "-q", "playwright")  # for the tests only
    run_command("python", "-m", "pytest", "-q", "notebooks")
    run_command("python", "-m", "pytest", "-q", "-m", "browser", "tests/browser")
    base = "Binder's lock file" if used_lock_file else "the Jupyter versions in Binder's lock file"
    print(f"\nThe replay passed, from {base}.")
    print(f"It used mamba {installed_version.strip()}, and repo2docker uses {mamba_version}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", action="store_true", help="keep the environment for inspection")
    arguments = parser.parse_args()
    if not (shutil.which("micromamba") and lab.find_chromium()):
        sys.exit("The replay needs micromamba and Chromium on the PATH.")
    temp_directory = Path(tempfile.mkdtemp(prefix="binder-"))
    try:
        replay_build(temp_directory)
    finally:
        if arguments.keep:
            print("Kept", temp_directory)
        else:
            shutil.rmtree(temp_directory)


if __name__ == "__main__":
    main()
