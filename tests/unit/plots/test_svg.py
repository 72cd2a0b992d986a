from io import BytesIO
from xml.etree import ElementTree

import pytest

from apteach import explorers, plots


def test_saved_figure_has_editable_text():
    svg, pdf = BytesIO(), BytesIO()
    for file, file_format in [(svg, "svg"), (pdf, "pdf")]:
        explorers.reversal("Paradox 2").figure().savefig(file, format=file_format)
    assert b">0.796</text>" in svg.getvalue()
    assert b"<image" not in svg.getvalue()
    assert b"/CIDFontType2" in pdf.getvalue()
    assert b"/Type3" not in pdf.getvalue()


@pytest.mark.filterwarnings("error")
def test_figure_escapes_markup_mathtext_and_control_characters(monkeypatch):
    bundles, text = [], '<b>"白天" $^$ & \x1b'
    monkeypatch.setattr("IPython.display.display", lambda bundle, **_: bundles.append(bundle))
    with plots.figure(text) as ax:
        plots.score_strips([1, 0], [2, 1], [text] * 2, xlabel=text, ax=ax)
    (bundle,) = bundles
    svg_texts = [element.text for element in ElementTree.fromstring(bundle["image/svg+xml"]).iter()]
    assert svg_texts.count(text.replace("\x1b", "�")) == 2
    assert 'alt="&lt;b&gt;&quot;白天' in bundle["text/html"]
