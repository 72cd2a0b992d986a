"""Browser discovery, with stub executables at each system's install paths."""

import shutil
from pathlib import Path

import pytest

from tools import lab


@pytest.fixture
def install_stub(tmp_path, monkeypatch):
    """Treat tmp_path as the file system root, so that no real browser is found."""
    original_which = shutil.which

    def find_under_root(command):
        if Path(command).is_absolute() and not Path(command).is_relative_to(tmp_path):
            command = tmp_path / Path(command).relative_to("/")
        return original_which(command, path=tmp_path / "bin")

    def create_executable(relative_path):
        path = tmp_path / relative_path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o755)
        return str(path)

    monkeypatch.setattr(shutil, "which", find_under_root)
    monkeypatch.delenv("APTEACH_CHROMIUM", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path / "Program Files"))
    monkeypatch.setenv("PROGRAMFILES(X86)", str(tmp_path / "Program Files (x86)"))
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "AppData/Local"))
    return create_executable


@pytest.mark.parametrize(
    "path",
    [
        "bin/chromium-headless-shell",
        "bin/chromium",
        "bin/google-chrome",
        "bin/microsoft-edge",
        "Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
        "home/Applications/Chromium.app/Contents/MacOS/Chromium",
        "Program Files/Google/Chrome/Application/chrome.exe",
        "Program Files (x86)/Microsoft/Edge/Application/msedge.exe",
        "AppData/Local/Google/Chrome/Application/chrome.exe",
        "AppData/Local/Chromium/Application/chrome.exe",
    ],
)
def test_find_chromium_searches_default_install_paths(install_stub, path):
    assert lab.find_chromium() is None
    expected = install_stub(path)
    assert lab.find_chromium() == expected


def test_find_chromium_uses_only_environment_variable_if_set(install_stub, monkeypatch):
    install_stub("bin/chromium")
    expected = install_stub("custom/browser")
    monkeypatch.setenv("APTEACH_CHROMIUM", expected)
    assert lab.find_chromium() == expected
    monkeypatch.setenv("APTEACH_CHROMIUM", f"{expected}-missing")
    assert lab.find_chromium() is None
