import socket
from urllib.request import urlopen

import pytest

from tools.edition import BuildError
from tools.site import bundling
from tools.site.__main__ import main


def test_main_rejects_output_directory_with_unrelated_files(tmp_path, monkeypatch, capsys):
    unrelated_path = tmp_path / "thesis.tex"
    unrelated_path.write_text("work")
    monkeypatch.setattr("sys.argv", ["site", str(tmp_path)])
    with pytest.raises(SystemExit):
        main()
    assert f"{tmp_path} is neither empty nor a previous build" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [unrelated_path]


@pytest.fixture
def built_directory(tmp_path):
    (tmp_path / "_static").mkdir()
    (tmp_path / "_static/apteach.js").touch()
    (tmp_path / "index.html").write_text("contents")
    return tmp_path


def test_serve_serves_the_last_build_on_loopback(built_directory, monkeypatch, capsys):
    responses = []

    def fetch_and_interrupt(_seconds):
        url = capsys.readouterr().out.partition("Open ")[2].split()[0]
        assert url.startswith("http://127.0.0.1:")
        with urlopen(url.removesuffix("course/")) as response:
            responses.append(response.read())
        raise KeyboardInterrupt

    monkeypatch.setattr("tools.site.__main__.sleep", fetch_and_interrupt)
    monkeypatch.setattr("sys.argv", ["site", str(built_directory), "--serve", "--port=0"])
    main()
    assert responses == [b"contents"]


def test_serve_names_a_port_that_is_taken(built_directory, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        monkeypatch.setattr("sys.argv", ["site", str(built_directory), "--serve", f"--port={port}"])
        with pytest.raises(SystemExit, match=f"Cannot serve on port {port}.*--port"):
            main()


def test_a_missing_node_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BuildError, match="needs Node.js 26"):
        bundling.install_node_modules.__wrapped__()
