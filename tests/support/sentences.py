"""Parse generated sentences, so that tests can compare their words with their numbers."""

import re

DECIMAL_PATTERN = r"[-+]?\d+\.\d+"


def parse_decimals(text):
    return list(map(float, re.findall(DECIMAL_PATTERN, text.replace("−", "-"))))


def assert_states_position(sentence, pooled, groups):
    """Assert that `sentence` states where `pooled` lies among `groups`, and no other position."""
    expected = {
        "below": pooled < min(groups),
        "above": pooled > max(groups),
        "level": {pooled} == set(groups),
    }
    expected["among|between"] = not any(expected.values())
    actual = {pattern: bool(re.search(pattern, sentence)) for pattern in expected}
    assert actual == expected, sentence
