import pytest
from bs4 import BeautifulSoup

from tools.site.formulas import render_mathml


@pytest.mark.parametrize("is_block", [True, False])
@pytest.mark.parametrize(
    ("tex", "expected_segments"),
    [
        (r"\text{AP} = \frac{1}{3} + \frac{1}{6} \approx 0.5", ["AP", "=13+16", "≈0.5"]),
        (r"P(y = 1) = \sum_{k=1}^{N} \left(a = b\right)", ["P(y=1)", "=∑k=1N(a=b)"]),
        (r"a < b \qquad \text{and} \qquad c = d", ["a<b", "and", "c", "=d"]),
        (r"x = \text{a <b> c, with more words}", ["x", "=a <b> c, with more words"]),
    ],
)
def test_long_formula_is_split_outside_brackets(tex, expected_segments, is_block):
    document = BeautifulSoup(render_mathml(tex, is_block=is_block), "html.parser")
    segments = [math.text.replace("\xa0", " ") for math in document.select("math")]
    assert segments == expected_segments
    assert len(document.select("math:not(.continued)")) == 1


def test_only_block_formula_has_limits_below_the_sum_sign():
    assert "<munderover>" in render_mathml(r"\sum_{k=1}^{N} k", is_block=True)
    assert "<msubsup>" in render_mathml(r"\sum_{k=1}^{N} k", is_block=False)
