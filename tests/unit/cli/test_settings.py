import pytest

from apteach.cli.settings import CourseSettings, SettingsError, read_settings


@pytest.fixture
def read_content(tmp_path):
    (tmp_path / "source").mkdir()
    for name in ["00-start", "01-a", "02-b", "11-own", "recap"]:
        (tmp_path / "source" / f"{name}.md").touch()

    def read(content, encoding="utf-8"):
        (tmp_path / "course.toml").write_bytes(content.encode(encoding))
        return read_settings(tmp_path)

    return read


def test_omitted_keys_have_defaults(read_content):
    assert read_content("") == CourseSettings(
        "Average precision", "", "", ("01-a", "02-b", "11-own"), publish_solutions=True
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_every_key_is_read(read_content, encoding):
    settings = read_content(
        'title = " Søk "\r\ncode = "IN 1"\r\nrepository = "a/b"\r\n'
        'lessons = ["11-own", "00-start", "01-a", "01-a"]\r\npublish_solutions = false\r\n',
        encoding,
    )
    assert settings == ("Søk", "IN 1", "a/b", ("01-a", "11-own"), False)
    assert settings.full_title == "IN 1 · Søk"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("publish_solution = false", "unknown key 'publish_solution'.*publish_solutions"),
        ('publish_solutions = "false"', "must be true or false"),
        ("code = 101", "code must be a string in quotes, got 101"),
        ('title = " "', "title must not be empty"),
        ("title = Search", "not valid TOML.*line 1"),
        ('repository = "https://example.org/a/b"', "OWNER/REPO"),
        ('lessons = "01-a"', "non-empty list"),
        ("lessons = []", "non-empty list"),
        ("lessons = [1]", "unknown lesson 1.*01-a, 02-b, 11-own"),
        ('lessons = ["recap"]', "unknown lesson 'recap'"),
    ],
)
def test_invalid_settings_name_the_file_and_the_cause(read_content, content, expected):
    with pytest.raises(SettingsError, match=f"course.toml.*{expected}"):
        read_content(content)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_other_encoding_is_refused(read_content, encoding):
    with pytest.raises(SettingsError, match="not UTF-8"):
        read_content('title = "Søk"', encoding)
