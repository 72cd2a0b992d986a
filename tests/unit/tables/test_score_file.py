"""The structure of a scores file: encoding, separator, header, rows and size."""

import io

import pandas as pd
import pytest

from apteach import tables
from apteach.tables import ScoreFile, loading, read_scores
from tests.support.score_files import read_table

PLAIN_CSV = "label,score,group\n1,0.9,a\n0,0.75,b\n1,-2,a\n"
SEMICOLON_CSV = PLAIN_CSV.replace(",", ";").replace(".", ",")


def test_read_scores_returns_the_named_columns():
    table = read_table(PLAIN_CSV, group="group")
    assert table.to_dict("list") == {
        "label": [1, 0, 1],
        "score": [0.9, 0.75, -2],
        "group": ["a", "b", "a"],
    }
    assert table.index.tolist() == [0, 1, 2]
    assert list(read_table(PLAIN_CSV)) == ["label", "score"]


FORMAT_VARIANTS = {
    "decimal commas": SEMICOLON_CSV,
    "quoted decimal commas": 'label,score,group\n1,"0,9",a\n0,"0,75",b\n1,−2,a',
    "tabs": PLAIN_CSV.replace(",", "\t"),
    "BOM and CRLF": "\ufeff" + PLAIN_CSV.replace("\n", "\r\n"),
    "UTF-16": PLAIN_CSV.replace(",", "\t").encode("utf-16"),
    "percentages": "label;score;group\n1;90%;a\n0;75,0\xa0%;b\n1;-200 %;a\n",
    "row names": "label\tscore\tgroup\n4\t1\t0.9\ta\n5\t0\t0.75\tb\n6\t1\t-2\ta\n",
    "quoted row names": 'label;score;group\n"x";1;0,9;a\n"y";0;0,75;b\n"z";1;-2;a\n',
    "note": 'label,score,group,note\n1,0.9,a,"Won!\nClaim 1,500,000, now"\n0,0.75,b,\n1,-2,a,\n',
    "CR": PLAIN_CSV.replace("\n", "\r"),
    "capitals": PLAIN_CSV.replace("label,score", " Label ,SCORE"),
    "padding": PLAIN_CSV.replace(",", " , "),
    "sep line": "sep=;\n" + SEMICOLON_CSV,
    "title": "My scores\n\n" + PLAIN_CSV,
    "title with quotation marks": '"Best" model\n' + PLAIN_CSV,
    "title with commas": "Scores, model A, final\n" + PLAIN_CSV,
    "padded titles": "Scores, 2024;;\nBy me, today;;\n;;\n" + SEMICOLON_CSV,
    "metadata rows": "Model;A;\nYear;2024;\n" + SEMICOLON_CSV,
    "empty rows": "\n" + SEMICOLON_CSV.replace("\n", "\n\n;;;\n  \n"),
    "rows end in a separator": PLAIN_CSV.replace("a\n", "a,\n").replace("b\n", "b,\n"),
    "header ends in a separator": PLAIN_CSV.replace("group", "group,"),
    "index": ",label,score,group\n0,1,0.9,a\n1,0,0.75,b\n2,1,-2,a\n",
    "truth values": "label,score,group\nTRUE,0.9,a\nfalse,0.75,b\nTrue,-2,a\n",
    "float labels": "label;score;group\n1.0;0,9;a\n0,0;0,75;b\n+1;-2;a\n",
    "other columns": 'group,x,score,x,label\na,"p,\n\nq",0.9,,1\nb,;1;,0.75,,0\na,5",-2,,1\n',
}


@pytest.mark.parametrize("variant", FORMAT_VARIANTS)
def test_format_variant_equals_plain_csv(variant):
    pd.testing.assert_frame_equal(
        read_table(FORMAT_VARIANTS[variant], group="group"), read_table(PLAIN_CSV, group="group")
    )


def test_read_scores_accepts_paths_and_file_objects(tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text(PLAIN_CSV, encoding="utf-8-sig")
    with path.open("rb") as binary_file, path.open(encoding="utf-8") as text_file:
        for file in (path, str(path), binary_file, text_file, text_file, io.StringIO(PLAIN_CSV)):
            assert read_scores(file, label="label", score="score").equals(read_table(PLAIN_CSV))


def test_score_file_lists_columns_and_reads_repeatedly():
    file = ScoreFile(io.StringIO("Title\n; Kind ;Model A;y\n0;spam;0,5;1\n1;ham;0,25;0\n"))
    assert file.columns == ["Kind", "Model A", "y"]
    assert file.read(label="kind", score="model_a").values.tolist() == [
        ["spam", 0.5],
        ["ham", 0.25],
    ]
    assert file.read(label="y", score="y", group="y").values.tolist() == [[1, 1, "1"], [0, 0, "0"]]


def test_header_accepts_integer_class_names():
    assert read_table("label,0,1\n1,0.2,0.8\n0,0.7,0.3\n", score="1").score.tolist() == [0.8, 0.3]
    for preamble in ("", "Results\n"):
        text = preamble + ",label,0,1\n0,cat,0.2,0.8\n1,dog,0,1\n2,cat,0.7,0.3\n"
        assert read_table(text, score=1).score.tolist() == [0.8, 1, 0.3]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_non_ascii_text_is_decoded_at_the_end_of_a_long_file(encoding):
    text = "label;score;group\n" + "1;0,5;Oslo\n" * 30_000 + "0;0,5;Ålesund – Køge €\n"
    assert read_table(text.encode(encoding), group="group").group.iloc[-1] == "Ålesund – Køge €"


@pytest.mark.parametrize(
    "text",
    [
        "label,score\nALL,0.9\nAML,0.7\nALL,0.4\nAML,0.2\nALL,0.45\n",
        "label,score\nAML,1\nCML,2\nAML,4\nCML,5\nALL,12\n",
        "label,score\nGood,1\nPoor,2\nGood,4\nPoor,5\nAverage,3\n",
        "label,score\nfox,12\ncat,1\ndog,2\ncat,4\ndog,5\n",
        "label,score\n0,1\n1,2\n0,4\n1,5\n2,3\n",
        "surgery,label,score\ntotal,1,1\npartial,0,2\ntotal,0,4\npartial,1,5\ntotal,1,7\n",
        "label,score\n0,1\n0,2\n0,4\n0,5\n1,3\n",
        "label,score\ngood,1\npoor,2\naverage,7\ngood,5\npoor,3\n",
        "word,label,score\na,0,1\ntotal,1,2\nb,0,4\nc,1,5\nmean,1,9\n",
        "label,score\n#A1,1\n#FF0000,2\nred,4\nred,5\nred,9\n",
        'label,score,x\nham,0.1,"Acme\nFlat 2, 14, High Street"\n' + "spam,0.5,\n" * 4,
    ],
)
def test_data_rows_that_resemble_summaries_or_errors_are_kept(text):
    assert len(read_table(text)) == 5


def test_many_consecutive_empty_lines_are_skipped():
    assert len(read_table(PLAIN_CSV + "\n" * 600_000 + "0,0.5,c\n")) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('Title\n\nlabel,score,note\n1,0.5,"a\nb"\n\n,,\n0,,c\n', "Line 8, column 'score'"),
        ("label,score\nspam,high\nham,0.5\nspam,0.7\n", "Line 2, column 'score'"),
        (",label,score\n0,1,\n1,0,0.5\n", "Line 2, column 'score'"),
        (PLAIN_CSV + "Yhteensä,9,\n", "Line 5, column 'label': 'Yhteensä' is not like the other"),
        ("label,score\ncat,1\ndog,2\nSubtotal,3\ncat,4\n", "Line 4, .* is not like the other"),
        ("label,score\nx,1\ny,2\nx,3\ny,5\n合計,11\n", "Line 6, .* is not like the other"),
        ("id,label,score\na,1,1\nb,0,2\nc,1,3\nd,0,5\nall,0.5,2.75\n", "Line 6 .* a total"),
        ("label,score\n1,1\n1,3\nAverage,2\n", "Line 4 .* a total"),
        ("label,score\nAML,1\nALL,2\nAML,3\nMean,7\n", "Line 5 .* a total"),
        ("label,score\ncat,1\ndog,2\ncat,3\nAverage:,2\n", "Line 5 .* a total"),
        ('label,score,x\n1,0.5,a\n1,0.4,"b\n0,0.3,c"\n', "Line 3 has a stray quotation"),
        ('x,label,score\n"a,1,0.5\nb,1,0.4\nc",0,0.3\n', "Line 2 has a stray quotation"),
        ('label,x,score\n1,"a,0.5\n0,c",0.3\n', "Line 2 has a stray quotation"),
        ("id,label,score\na,0,0.9\nb,1,0.5\nc,0,0.1\nTotal,1,1.5\n", "Line 5 .* a total"),
        ("id,label,score\nSum,1,0.98\na,0,0.9\nb,1,0.08\n", "Line 2 .* a total"),
        ('id,label,score\n"a",1,1,9\n"b",0,1,2\n', "Line 2 has 4 cell"),
        ("id\tlabel\tscore\na\t1\t0.9\t3\nb\t0\t0.2\t7\n", "Line 2 has 4 cell"),
        ("label,score\nKöln,1\n".encode() + "Köln,2\n".encode("cp1252"), "Line 2, .* encoding"),
        ("id,label,score\n1,1,0,9\n2,0,0,5\n", "Line 2 has 4 cell"),
        ("spam,0,1\nham,1,0\nspam,1,1\n", "Line 1 contains numbers where the header should be"),
        (PLAIN_CSV + ",,c\n", "Line 5, column 'label'"),
        (PLAIN_CSV + PLAIN_CSV, "Line 5, column"),
        (PLAIN_CSV + "1,0.5\n", "Line 5 has 2 cell"),
        (PLAIN_CSV + "1,0,5,\n", "Line 5 has 4 cell"),
        ("label,score\n1,0,9\n0,0,5\n", "Line 2 has 3 cell"),
        (PLAIN_CSV + '1,0.5,"a\n0,0.4,b\n1,0.3,"c\n', "Line 5 has a stray quotation mark"),
        (PLAIN_CSV + '1,0.5,"a\n' + "0,0.4,b\n" * 20_000, "Line 5 has a stray quotation"),
        ("label,points\n1,0.5\n", r"no column 'score' .* \['label', 'points'\]"),
        ("label,score,Score\n1,0.5,0.6\n", "2 columns are called 'score'"),
        ("spam,0.9\nham,0.5\n", "Line 1 contains numbers where the header should be"),
        ("", "no table"),
        ("label,score\n", "no table"),
        ("label score\n1 0.5\n", "no table"),
        (b"PK\x03\x04\x14\x00\x00\x00", "xlsx.*CSV UTF-8"),
    ],
    ids=lambda value: repr(value[-30:]),
)
def test_invalid_file_is_rejected(text, message):
    with pytest.raises(ValueError, match=message):
        read_table(text)


def test_file_over_the_size_limit_is_rejected_before_reading(monkeypatch):
    class UnreadableFile(io.BytesIO):
        def read(self, size=-1):
            pytest.fail("the file was read")

    monkeypatch.setattr(tables, "MAX_FILE_BYTES", len(PLAIN_CSV))
    assert len(read_table(PLAIN_CSV)) == 3
    with pytest.raises(ValueError, match="over the limit"):
        ScoreFile(UnreadableFile(PLAIN_CSV.encode() + b"\n"))


def test_file_over_the_line_limit_is_rejected(monkeypatch):
    monkeypatch.setattr(loading, "MAX_LINES", 4)
    assert len(read_table(PLAIN_CSV.replace("\n", "\r\n"))) == 3
    with pytest.raises(ValueError, match="limit of 4 lines"):
        ScoreFile(io.StringIO(PLAIN_CSV + "1,0.5,a\n"))
