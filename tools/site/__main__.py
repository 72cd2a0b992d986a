"""Build the static site, with its PDFs: `python -m tools.site`."""

import sys
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from time import sleep

from apteach.cli.settings import REPOSITORY_PATTERN, SettingsError
from tools import lab
from tools.edition import BuildError, load_edition
from tools.site.assembly import REPOSITORY_ROOT, build_site
from tools.site.serving import serve_site

DEFAULT_PORT = 8000  # A browser keeps saved work per port, so it is the same each time.


def main() -> None:
    parser = ArgumentParser(description="Build the course as a static site.")
    parser.add_argument("output_directory", nargs="?", type=Path, default=REPOSITORY_ROOT / "site")
    parser.add_argument(
        "--repository",
        metavar="OWNER/REPO",
        help="on GitHub, for Binder links; overrides course.toml",
    )
    parser.add_argument(
        "--serve",
        action="store_true",
        help="serve the site on this computer, after building it if there is no build",
    )
    parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="for --serve")
    arguments = parser.parse_args()
    output_directory, repository = arguments.output_directory, arguments.repository
    if repository and not REPOSITORY_PATTERN.fullmatch(repository):
        parser.error(f"--repository must have the form OWNER/REPO, got {repository!r}.")
    has_content = output_directory.is_file() or any(output_directory.glob("[!.]*"))
    is_previous_build = (output_directory / "_static/apteach.js").exists()
    if has_content and not is_previous_build:
        parser.error(
            f"output_directory={output_directory} is neither empty nor a previous build "
            "of this site. Choose another directory."
        )
    if arguments.serve and is_previous_build and not repository:
        print("Serving the last build. To build again, run the command without --serve.")
    else:
        if not lab.find_chromium():
            parser.error(f"The PDFs need a browser. {lab.CHROMIUM_NOT_FOUND}")
        try:
            edition = load_edition()
            build_site(output_directory, edition, repository or edition.settings.repository)
        except (BuildError, SettingsError) as error:
            sys.exit(str(error))
    if arguments.serve:
        _serve_until_interrupted(output_directory, arguments.port)
    else:
        print(f"Built {output_directory}. To try it, run the command again with --serve.")


def _serve_until_interrupted(site_directory: Path, port: int) -> None:
    try:
        with serve_site(site_directory, port) as url, suppress(KeyboardInterrupt):
            print(f"Open {url} (Ctrl+C stops the server)", flush=True)
            while True:
                sleep(3600)
    except (OSError, OverflowError) as error:
        sys.exit(f"Cannot serve on port {port}: {error}. Choose another with --port.")


if __name__ == "__main__":
    main()
