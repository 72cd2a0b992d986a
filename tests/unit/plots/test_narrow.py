import zlib
from base64 import b64decode
from xml.etree import ElementTree

import numpy as np
import pytest

from apteach import plots
from apteach.plots.narrow import MIN_FONT_SIZE, NARROW_WIDTH
from apteach.plots.svg import NARROW_FIGURES_VARIABLE, NARROW_METADATA_KEY


@pytest.fixture
def outputs(monkeypatch):
    outputs = []
    monkeypatch.setenv(NARROW_FIGURES_VARIABLE, "1")
    monkeypatch.setattr(
        "IPython.display.display",
        lambda bundle, metadata, raw: outputs.append((bundle, metadata)),
    )
    return outputs


def test_narrow_layout_is_opt_in_and_leaves_the_wide_figure_unchanged(outputs, monkeypatch):
    for _ in range(2):
        with plots.figure("A ranking.", height=95) as ax:
            plots.ranking([1, 0] * 6, of="cats", ax=ax)
        monkeypatch.delenv(NARROW_FIGURES_VARIABLE, raising=False)
    (bundle, metadata), (plain_bundle, plain_metadata) = outputs
    assert bundle == plain_bundle
    assert plain_metadata == {}
    svg = ElementTree.fromstring(zlib.decompress(b64decode(metadata[NARROW_METADATA_KEY])))
    assert (svg.get("width"), svg.get("height")) == (str(NARROW_WIDTH), "95")


def test_panels_are_stacked_with_their_twin_axes(outputs):
    with plots.figure("Two panels.", panels=2) as (first, second):
        twin = second.twinx()
    assert first.bbox.y0 > second.bbox.y1
    assert twin.bbox.bounds == second.bbox.bounds


@pytest.mark.parametrize("item_count", [3, 12, 24])
def test_photos_and_rank_labels_do_not_overlap(outputs, item_count):
    with plots.figure("A ranking.") as ax:
        plots.precision_bars([1] * item_count, of="cats", ax=ax)
    frames = max(ax.lines, key=lambda line: line.get_markersize())
    spacing = np.diff(ax.transData.transform(frames.get_xydata())[:, 0]).min()
    assert frames.get_markersize() * ax.figure.dpi / 72 < spacing
    texts = [text for text in ax.texts if text.get_visible()]
    assert min(text.get_fontsize() for text in texts) >= MIN_FONT_SIZE
    boxes = [text.get_window_extent() for text in texts]
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * len(boxes)
    assert max(box.x1 for box in boxes) <= NARROW_WIDTH
