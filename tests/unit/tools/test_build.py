"""The notebooks of an instructor's edition. Only one test starts kernels."""

import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from apteach.cli import command, installation, settings
from tests.support.editions import MARKUP_TITLE, configure_edition
from tools import build
from tools.edition import OMISSION_NOTICE, BuildError

LESSONS = [source.stem for source in build.SOURCES if source.stem[0].isdigit()][1:]
SELECTIONS = [
    *([lesson] for lesson in LESSONS),
    *([other for other in LESSONS if other != lesson] for lesson in LESSONS),
]


def make_notebooks(edition):
    return {
        path: notebook
        for source in edition.sources
        for path, notebook in build.make_editions(source, "notebook", edition).items()
    }


def write_notebooks(edition):
    for path, notebook in make_notebooks(edition).items():
        path.parent.mkdir(exist_ok=True)
        nbformat.write(notebook, path)


def get_prose(notebook):
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def list_notebooks(directory):
    return sorted(path.relative_to(directory).as_posix() for path in directory.rglob("*.ipynb"))


@pytest.mark.parametrize("lessons", SELECTIONS, ids=lambda names: "".join(n[:2] for n in names))
def test_no_link_or_sentence_refers_to_an_omitted_lesson(lessons, tmp_path):
    notebooks = make_notebooks(configure_edition(tmp_path, lessons=lessons))
    numbers = {lesson[:2] for lesson in lessons}
    for path, notebook in notebooks.items():
        prose = get_prose(notebook)
        assert not re.search(rf"<!--|\{{\{{\w+}}}}|{re.escape(OMISSION_NOTICE)}", prose), path
        for target in re.findall(r"\]\(([^)]+\.ipynb)\)", prose):
            assert (path.parent / target).resolve() in notebooks
        for first, last in re.findall(r"(?i)lessons?\s(\d\d)(?: (?:and|to) (\d\d))?", prose):
            assert {first, last or first} <= numbers, path
    names = ["00-start", *lessons]
    for name, next_name in zip(names, [*lessons, "00-start"], strict=True):
        prose = get_prose(notebooks[tmp_path / f"{name}.ipynb"])
        assert re.findall(r"\*\*(?:Next:|Back to)\*\* \[.*\]\((.*)\.ipynb", prose) == [next_name]
    start_page = get_prose(notebooks[tmp_path / "00-start.ipynb"])
    assert re.findall(r"(?m)^\| \[.*?\((.*)\.ipynb", start_page) == lessons
    assert start_page.count("| Lesson |") == len({number > "06" for number in numbers})


def test_own_lesson_is_listed_and_linked_and_its_references_are_marked(tmp_path):
    edition = configure_edition(tmp_path, lessons=["10-which-metric", "11-spam"])
    with (tmp_path / "source/11-spam.md").open("a") as file:
        file.write("\n\n- See lesson 03.\n- Or [lesson 04](04-linear-classifier.ipynb).\n")
    prose = {path.stem: get_prose(notebook) for path, notebook in make_notebooks(edition).items()}
    assert "| [11 Spam](11-spam.ipynb) | How good is a filter? | 10 |" in prose["00-start"]
    assert "**Next:** [11 Spam](solved-11-spam.ipynb)" in prose["solved-10-which-metric"]
    assert prose["11-spam"].endswith("(00-start.ipynb)")
    assert f"03 {OMISSION_NOTICE}.\n- Or lesson 04 {OMISSION_NOTICE}." in prose["11-spam"]


def test_title_and_code_are_plain_text_in_every_header(tmp_path):
    edition = configure_edition(tmp_path, title=MARKUP_TITLE, code="CS_1_")
    for path, notebook in make_notebooks(edition).items():
        header = BeautifulSoup(MarkdownIt().render(notebook.cells[0].source), "html.parser")
        assert header.text.count(f"CS_1_ · {MARKUP_TITLE}") == 1, path


def test_unpublished_edition_has_no_solutions_and_the_same_digests(tmp_path):
    published = make_notebooks(configure_edition(tmp_path))
    unpublished = make_notebooks(configure_edition(tmp_path, publish_solutions=False))
    assert [path.stem for path in unpublished] == ["00-start", *LESSONS, "11-spam"]
    for path, notebook in unpublished.items():
        assert not re.search(
            r"(?i)solution(?!\(\))|solved-|recap\.ipynb|lecture", get_prose(notebook)
        )
        assert notebook.metadata == published[path].metadata


def test_only_unedited_generated_notebooks_are_removed(tmp_path):
    write_notebooks(configure_edition(tmp_path))
    (tmp_path / "source/10-which-metric.md").unlink()
    (tmp_path / "02-my-copy.ipynb").write_bytes((tmp_path / "01-rankings.ipynb").read_bytes())
    (tmp_path / "06-paradox-2.ipynb").write_text("not JSON")
    typed, dragged = (nbformat.read(tmp_path / f"{name}.ipynb", 4) for name in LESSONS[2:4])
    typed.cells[3].source += "\nmy answer"
    dragged.cells[3].metadata.apteach = {"threshold": 0.3}
    nbformat.write(typed, tmp_path / f"{LESSONS[2]}.ipynb")
    nbformat.write(dragged, tmp_path / f"{LESSONS[3]}.ipynb")
    edition = configure_edition(tmp_path, lessons=["01-rankings"], publish_solutions=False)
    build.remove_omitted_notebooks(edition)
    expected = ["00-start", "01-rankings", "02-my-copy", *LESSONS[2:4], "06-paradox-2"]
    assert list_notebooks(tmp_path) == [f"{name}.ipynb" for name in expected]


def test_edited_lecture_stops_an_unpublished_build_and_is_kept(tmp_path):
    write_notebooks(configure_edition(tmp_path, lessons=["01-rankings"]))
    lecture = nbformat.read(tmp_path / "lecture.ipynb", 4)
    lecture.cells.append(nbformat.v4.new_markdown_cell("## My slide"))
    nbformat.write(lecture, tmp_path / "lecture.ipynb")
    with pytest.raises(BuildError, match=r"Move them out(?s:.*)lecture\.ipynb"):
        build.remove_omitted_notebooks(configure_edition(tmp_path, publish_solutions=False))
    assert "My slide" in (tmp_path / "lecture.ipynb").read_text("utf-8")


def test_apteach_command_follows_the_settings_even_before_a_rebuild(tmp_path, monkeypatch):
    course_directory = tmp_path / "notebooks"
    write_notebooks(configure_edition(course_directory))
    configure_edition(course_directory, lessons=["03-thresholds"], publish_solutions=False)
    for module in (installation, settings):
        monkeypatch.setattr(module, "get_course_directory", lambda: course_directory)
    command.main([str(tmp_path / "copy"), "--no-launch"])
    assert list_notebooks(tmp_path / "copy") == ["00-start.ipynb", "03-thresholds.ipynb"]
    assert "solved-" not in (tmp_path / "copy/03-thresholds.ipynb").read_text("utf-8")
    (course_directory / "course.toml").write_text("lesson = 3")
    with pytest.raises(SystemExit, match="unknown key 'lesson'"):
        command.main([str(tmp_path / "copy"), "--no-launch"])


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("returns four results", "returns five results", r"has \[5, 3\].*has \[4, 3\]"),
        ("3 / 4  # answer", "3 / 5  # answer", "rejects the `# answer`"),
    ],
)
def test_build_names_the_exercise_that_contradicts_its_checker(old, new, expected, tmp_path):
    edition = configure_edition(tmp_path)
    source = tmp_path / "source/00-start.md"
    source.write_text(source.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(BuildError, match=f"Lesson 00-start, exercise warm_up: .*{expected}"):
        build.build_edition(edition, ["00"])
