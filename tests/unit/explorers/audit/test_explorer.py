import csv
import re

import pytest

from apteach import explorers

VALID_CSV = b"label,score,group\n1,0.9,a\n0,0.7,a\n1,0.4,b\n0,0.2,b\n"


@pytest.fixture
def audit():
    return explorers.audit()


def test_upload_guesses_standard_columns_and_replaces_file_of_same_name(audit):
    audit._load_upload("mine.csv", VALID_CSV.replace(b"0.4", b""))
    assert "Line 4" in audit.sentence
    audit._load_upload("mine.csv", VALID_CSV)
    assert "0.8333 is below both groups" in audit.sentence
    audit._load_upload("mine.csv", VALID_CSV.replace(b"0.4", b"0.8"))
    assert "1.0000" in audit.sentence


def test_ambiguous_columns_and_classes_stay_unselected(audit):
    audit._load_upload(
        "mine.csv", "sex;a;b\nmale;0,9;1\nfemale;0,7;2\nmale;0,4;3\n".encode("utf-8-sig")
    )
    assert "Choose the label and score" in audit.sentence
    audit.set(label="sex", score="a")
    assert "Choose the positive class" in audit.sentence
    audit.set(positive="male", second="b")
    assert "AP is 0.8333" in audit.sentence
    audit._load_upload("coded.csv", VALID_CSV.replace(b"\n0,", b"\n2,"))
    assert "Choose the positive class" in audit.sentence


def test_new_upload_resets_positive_class(audit):
    audit._load_upload("first.csv", VALID_CSV)
    audit.set(positive=0)
    audit._load_upload("second.csv", VALID_CSV)
    assert audit.values["positive"] == 1


@pytest.mark.parametrize(("content", "cause"), [(b"", "no table"), (b"PK\0", "xlsx")])
def test_invalid_file_is_reported_and_reset_recovers(audit, content, cause):
    initial_sentence = audit.sentence
    audit._load_upload("bad.csv", content)
    assert cause in audit.sentence
    audit.reset()
    assert audit.sentence == initial_sentence


def test_every_column_selection_gives_result_or_message(audit):
    for role in ("label", "score", "second", "group"):
        for _, column in audit.controls[role].options:
            audit.reset()
            audit.controls[role].value = column
            assert re.search(r"AP|Choose|Line \d", audit.sentence)


def test_many_groups_with_markup_in_names_are_escaped(audit):
    names = ["<b>", "$a^$", "_x", *(f"site {index}" for index in range(27))]
    rows = [
        f"{label},{label + index},{name}" for index, name in enumerate(names) for label in (0, 1)
    ]
    audit._load_upload(
        "<i>.csv", "\n".join(["label,$\\bad$ score,group", *rows, "0,1,empty"]).encode()
    )
    audit.set(highlight="$a^$")
    html = audit.caption.format_html()
    assert all(text in html for text in ["&lt;b&gt;", "$a^$", "_x", "&lt;i&gt;", "undefined"])
    assert "all 30 groups with a relevant item" in html
    assert len(audit.figure().axes[0].lines) == 3  # all groups, pooled, and the highlight


@pytest.mark.parametrize(
    ("text", "label", "score"),
    [
        ("id,label,score,group\n7,1,.9,0\n8,0,.7,1", "label", "score"),
        ("truth,label,score\n1,1,.9\n0,1,.7", None, "score"),
        ("is_fraud,label,score\n1,1,.9\n0,1,.7", None, "score"),
        ("species,label,score\ncat,cat,.9\ndog,dog,.7", None, "score"),
        ("predicted,score\n1,.9\n0,.7", None, "score"),
        ("y,kind,score\n3.5,cat,.9\n4.5,dog,.7", None, None),
        ("label,credit_score,output\n1,700,.9\n0,650,.7", "label", None),
        ("credit_score,label,prediction\n700,1,90\n650,0,20", "label", None),
        ("class,outcome,score\n1,died,.9\n0,lived,.7", None, "score"),
        ("label,neg_prob,pos_prob\n1,.1,.9\n0,.3,.7", "label", None),
    ],
)
def test_column_with_another_candidate_is_not_guessed(audit, text, label, score):
    audit._load_upload("mine.csv", text.encode())
    assert (audit.values["label"], audit.values["score"]) == (label, score)
    expected_text = "relevant where label is 1" if label and score else "Choose the"
    assert expected_text in audit.sentence


def test_predicted_class_confidence_is_not_guessed_as_score(audit):
    audit._load_upload(
        "mine.csv", b"label,predicted_class,confidence\ncat,cat,.9\ndog,cat,.7\ndog,dog,.8"
    )
    assert audit.values["score"] is None
    assert "confidence in a predicted class" in audit.sentence


def test_changing_score_keeps_positive_class_and_highlight(audit):
    rows = [
        f"{label},{index},{-index},word,g{index}" for index in range(8) for label in ("cat", "dog")
    ]
    audit._load_upload("mine.csv", "\n".join(["label,score,other,note,group", *rows]).encode())
    audit.set(positive="dog", highlight="g5")
    for score in ("other", "note", None, "score"):
        audit.controls["score"].value = score
        assert (audit.controls["positive"].value, audit.controls["highlight"].value) == (
            "dog",
            "g5",
        )


def test_unselected_menu_shows_placeholder(audit):
    audit.preset("Paradox 1")
    audit.controls["group"].index = 0
    assert [audit.controls[name].label for name in ("second", "group")] == ["(none)"] * 2
    assert None not in [menu.index for menu in audit.controls.values()]


def test_truncated_column_names_stay_distinct(audit):
    first, second = (
        f"a_model_with_a_very_long_name_for_its_scores_v{version}" for version in (1, 2)
    )
    audit._load_upload("mine.csv", f"label,{first},{second}\n1,.9,.1\n0,.7,.3".encode())
    audit.set(score=first, second=second)
    titles = [ax.get_title("left") for ax in audit.figure().axes]
    for texts in (titles, [audit.controls[name].label for name in ("score", "second")]):
        assert [text[-3:] for text in texts] == ["_v1", "_v2"] and len(texts[0]) <= 36


def test_downloaded_table_includes_selection_and_results(audit):
    audit._load_upload("mine.csv", VALID_CSV.replace(b",b", b",=A1") + b"0,0.1,c")
    name, content = audit._export_table()
    rows = {row["group"]: row for row in csv.DictReader(content.decode("utf-8-sig").splitlines())}
    assert name == "mine-ap.csv" and set(rows) == {"a", "'=A1", "c", "pooled"}
    assert float(rows["pooled"]["AP"]) == pytest.approx(5 / 6) and rows["c"]["AP"] == "undefined"
    assert (rows["a"]["label column"], rows["a"]["positive class"]) == ("label", "1")
    audit.set(label=None)
    for download in (audit._export_table, audit._export_picture):
        with pytest.raises(ValueError, match="Choose the label"):
            download()
