"""The kernel side of saved work: writing input to a cell's metadata, and restoring it."""

import json
import random
import re
from pathlib import Path
from uuid import uuid4

import IPython.display
import ipywidgets as widgets
import numpy as np
import pytest
from bs4 import BeautifulSoup
from sklearn.metrics import average_precision_score

from apteach import exercises, explorers, predictions
from apteach.exercises.prediction import Prediction
from apteach.explorers._audit.datasets import PENGUINS
from apteach.explorers._audit.explorer import FILE_NOT_KEPT
from apteach.explorers.framework import Menu
from apteach.explorers.framework import explorer as explorer_module
from apteach.jupyter import saved_work

CSV = b"name,label,score,group\nAda,1,0.91,b\nBo,0,0.73,b\nCy,1,0.47,a\nDi,0,0.29,a\nEd,0,0.1,c\n"


class FakeCell:
    """A fake of JupyterLab and saved_work.js, for one cell."""

    def __init__(self):
        self.states, self.request, self.bundle = {}, {}, None

    def run(self, *results):
        states = json.loads(json.dumps(self.states, sort_keys=True, allow_nan=False))
        self.request = {"msg_id": uuid4().hex, "metadata": {"apteach": states}}
        for result in results:
            result._ipython_display_()
        return results[0]

    def display(self, bundle, *, metadata=None, transient=None, **_):
        if transient:
            self.bundle = bundle
            if transient["apteach"] is not None:
                self.states[metadata["apteach"]["key"]] = transient["apteach"]
        elif view := bundle.get("application/vnd.jupyter.widget-view+json"):
            self.widget = widgets.widgets.widget._instances[view["model_id"]]


@pytest.fixture
def cell(monkeypatch):
    cell = FakeCell()
    monkeypatch.setattr(IPython.display, "display", cell.display)
    monkeypatch.setattr(saved_work, "get_execute_request", lambda: cell.request)
    monkeypatch.setattr(explorer_module, "call_later", lambda seconds, callback: callback())
    monkeypatch.setattr(explorer_module, "MIN_UPDATE_INTERVAL_SECONDS", 0)
    monkeypatch.setattr(saved_work, "IN_TRANSIT_SECONDS", 0)  # as if each run had a new kernel
    return cell


def simulate_user_input(explorer, **values):
    for name, value in values.items():
        control = explorer.controls[name]
        attribute = "index" if isinstance(control, Menu) else "value"
        control.set_state({attribute: control.encode_value(value)})


def save_user_input(explorer):
    explorer._record_input()
    explorer._update_saved_copy()


def make_random_gesture(explorer, values, rng):
    """Return a control's stop, a button or a drag, as the browser would send it."""
    gestures = [(name,) for name in [*explorer.presets, *explorer.spec.actions]]
    for name, control in explorer.controls.items():
        if stops := control.get_stops():
            gestures.append((name, rng.choice(stops)))
    for handle in explorer.spec.render_frame(values).handles:
        path = handle["tracks"][0]
        if path["stops"]:
            gestures.append((*path["gesture"], rng.choice(path["stops"])))
    return rng.choice(gestures)


@pytest.mark.parametrize("name", sorted(set(explorers.__all__) - {"audit"}))
def test_rerun_restores_explorer_input(cell, name):
    explorer, rng = cell.run(getattr(explorers, name)()), random.Random(0)
    initial_values = values = explorer.values
    for _ in range(5):
        gesture = make_random_gesture(explorer, values, rng)
        values = explorer.spec.apply_gesture(values, gesture, initial_values)
    with explorer.batch_updates():
        explorer._assign_values(values, {})
    save_user_input(explorer)
    assert explorer.values != initial_values

    rerun = cell.run(getattr(explorers, name)())
    assert rerun.values == explorer.values
    assert cell.bundle["text/plain"] == explorer.sentence
    rerun.reset()
    assert rerun.values == initial_values


def test_edited_code_overrides_stored_input_and_updates_by_code_are_not_stored(cell):
    explorer = cell.run(explorers.simpson())
    explorer.preset("Far apart")
    assert cell.states == {}
    simulate_user_input(explorer, offset=0.5)
    edited = explorers.simpson("Far apart")
    expected = edited.values
    assert cell.run(edited).values == expected
    assert cell.run(explorers.simpson()).values["offset"] == 0.5


def test_equal_explorers_in_one_cell_have_separate_state(cell):
    editors = [explorers.day_and_night(), explorers.day_and_night()]
    cell.run(*editors)
    for editor, shift in zip(editors, (-10, -30), strict=True):
        simulate_user_input(editor, night_shift=shift)
    editors = [explorers.day_and_night(), explorers.day_and_night()]
    cell.run(*editors)
    assert [editor.values["night_shift"] for editor in editors] == [-10, -30]


@pytest.mark.parametrize("state", [7, "x", [], {}, {"values": {"night_shift": 9, "scores": "<b>"}}])
@pytest.mark.parametrize("name", ["day_and_night", "audit"])
def test_invalid_stored_state_is_ignored(cell, name, state):
    explorer = cell.run(getattr(explorers, name)())
    save_user_input(explorer)
    cell.states = dict.fromkeys(cell.states, state)
    assert cell.run(getattr(explorers, name)()).sentence == explorer.sentence


def test_immediate_rerun_restores_input_not_yet_in_metadata(cell, monkeypatch):
    monkeypatch.setattr(saved_work, "IN_TRANSIT_SECONDS", 60)
    monkeypatch.setattr(explorer_module, "call_later", lambda seconds, callback: None)
    simulate_user_input(cell.run(explorers.simpson()), offset=0.5)
    assert cell.states == {}
    assert cell.run(explorers.simpson()).values["offset"] == 0.5
    assert list(cell.states.values()) == [{"values": explorers.simpson().values | {"offset": 0.5}}]


def test_new_view_triggers_resend_of_last_update(cell):
    explorer = cell.run(explorers.simpson())
    simulate_user_input(explorer, offset=0.5)
    expected, cell.states = cell.states, {}
    explorer.set_state({"_view_count": 1})
    assert cell.states == expected != {}


def test_prediction_and_answer_each_restore_selection(cell):
    def restart_kernel():
        return Prediction(predictions.rarer.options, 0, "")

    cell.run(restart_kernel()).answer()
    assert "no prediction" in cell.bundle["text/html"]
    for index, reply in [(0, "✓ So it is"), (1, "It is “Precision”")]:
        cell.widget.set_state({"index": index})
        assert reply in cell.bundle["text/html"]
    assert cell.run(restart_kernel()).chosen == cell.widget.value == "Recall"
    restart_kernel().answer()
    assert "You said: “Recall”" in cell.bundle["text/html"]


def test_choice_restores_selected_option(cell):
    def get_open_titles():
        html = BeautifulSoup(exercises.q6._repr_html_(), "html.parser")
        return [details.summary.text for details in html.select("details[open]")]

    assert get_open_titles() == []
    cell.request = {"metadata": {"apteach": {"exercises.q6": 1}}}
    assert get_open_titles()[-1] == exercises.q6.options["b"]


def test_step_entries_are_restored_escaped_and_per_exercise(cell):
    def get_entries():
        return [box.value for box in cell.widget.children[0].children[:-1]]

    cell.run(exercises.q2.check(0.5))
    for box, entry in zip(cell.widget.children[0].children, ["9 10 11", "<b>"], strict=False):
        box.set_state({"value": entry})
    cell.run(exercises.q2.check(0.4))
    assert get_entries() == ["9 10 11", "<b>", ""]
    assert "&lt;b&gt;" in cell.bundle["text/html"]
    cell.run(exercises.ap_by_hand.check(0.4))
    assert get_entries() == ["", "", ""]


def run_audit(cell):
    return cell.run(explorers.audit())


def test_upload_state_has_results_but_no_rows(cell):
    first = run_audit(cell)
    first._load_upload("mine.csv", CSV)
    assert not [text for text in ("Ada", "0.91", "0.73") if text in json.dumps(cell.states)]
    for _ in range(2):
        rerun = run_audit(cell)
        assert "0.8333 is below both groups with a relevant item" in rerun.sentence
        assert rerun.caption == first.caption
        assert rerun.svg() == first.svg()
        assert rerun._export_table() == first._export_table()
        assert FILE_NOT_KEPT in rerun._status.value
        save_user_input(rerun)


def test_saved_upload_survives_reset_until_replaced(cell):
    penguin_sentence = run_audit(cell).sentence
    run_audit(cell)._load_upload("mine.csv", CSV)
    audit = run_audit(cell)
    audit._render_requested_frame('[null, ["Reset"]]')
    assert (audit.sentence, audit._status.value) == (penguin_sentence, "")

    audit = run_audit(cell)
    assert audit.values["data"] == PENGUINS
    simulate_user_input(audit, data="mine.csv")
    assert "0.8333" in audit.sentence
    audit._load_upload("mine.csv", CSV.replace(b"0.47", b"0.8"))
    assert "1.0000" in run_audit(cell).sentence
    audit._load_upload("mine.csv", CSV.replace(b"0.47", b""))
    assert "Line 4" in audit.sentence
    assert re.match(r"mine.csv \(earlier upload\).*1.0000", run_audit(cell).sentence)


def test_corrected_upload_keeps_selected_columns_if_present(cell):
    content = b"sex,a,b\nmale,0.9,1\nfemale,0.7,2\nmale,0.4,3\n"
    audit = run_audit(cell)
    audit._load_upload("mine.csv", content)
    simulate_user_input(audit, label="sex", score="a", positive="male", second="b")
    audit = run_audit(cell)
    audit._load_upload("mine.csv", content.replace(b"0.4", b"0.8"))
    assert "AP is 1.0000" in audit.sentence
    assert run_audit(cell).caption == audit.caption
    audit._load_upload("mine.csv", content.replace(b"sex", b"kind"))
    assert "Choose the label" in audit.sentence


def test_large_upload_state_is_small_and_preserves_ap(cell):
    rng = np.random.default_rng(0)
    labels, groups = rng.integers(2, size=20_000), rng.integers(100, size=20_000)
    scores = labels + rng.normal(size=(2, len(labels)))
    rows = [",".join(map(str, row)) for row in zip(labels, *scores, groups, strict=True)]
    first = run_audit(cell)
    first._load_upload("big.csv", "\n".join(["label,z,a,group", *rows]).encode())
    simulate_user_input(first, score="z", second="a", highlight="7")
    assert len(json.dumps(cell.states)) < 250_000

    rerun = run_audit(cell)
    assert rerun.caption == first.caption
    curve, ap = rerun._datasets.saved_upload.results["z"].pooled_curve
    assert ap == pytest.approx(average_precision_score(labels, scores[0]), abs=1e-12)
    assert -np.diff(curve.recall) @ curve.precision[:-1] == pytest.approx(ap, abs=1e-3)


def test_state_stored_by_release_0_3_0_is_restored(cell, monkeypatch):
    monkeypatch.setattr(predictions.night_sinks, "chosen", None)
    cell.states = json.loads(
        (Path(__file__).parents[2] / "stored/cell-states-0.3.0.json").read_bytes()
    )
    assert cell.run(predictions.night_sinks).chosen == predictions.night_sinks.correct_option
    assert cell.run(explorers.day_and_night()).ranking == "D+ D+ D- D- N+ N- N+ N-"
    assert "Pooled AP 0.8667" in cell.run(explorers.audit()).sentence
    (option,) = BeautifulSoup(exercises.noise._repr_html_(), "html.parser").select("details[open]")
    assert "95%" in option.summary.text
    cell.run(exercises.q2.check(0.5))
    assert "9 10 11" in cell.bundle["text/html"]
