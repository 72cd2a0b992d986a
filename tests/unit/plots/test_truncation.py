import numpy as np

from apteach.plots.truncation import truncate_names


def test_truncated_names_are_short_and_distinct():
    rng = np.random.default_rng(0)
    for _ in range(300):
        names = {"".join(rng.choice(list("aaaaaaaaab"), rng.integers(5, 40))) for _ in range(6)}
        truncated_names = truncate_names(list(names), 14)
        assert len(set(truncated_names)) == len(names)
        assert max(map(len, truncated_names)) <= 19


def test_truncation_keeps_difference_in_middle_of_names():
    names = ["hospital_north_radiology_ward", "hospital_south_radiology_ward"]
    first, second = truncate_names(names, 14)
    assert "north" in first
    assert "south" in second
