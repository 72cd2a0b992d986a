"""Rendering feedback."""

from apteach.exercises import Exercise, Wrong
from apteach.exercises.checker.messages import describe_diagnoses, join_alternatives
from apteach.exercises.mistakes.model import Mistake


def test_a_verdict_lists_each_named_mistake_once_and_in_order():
    first, second, third = (Mistake(id, f"{id.upper()}?") for id in "abc")

    def judge(answer):
        causes = join_alternatives(describe_diagnoses([(second,), (first, third), (second,)]))
        raise Wrong(t"{answer:.2f} is not {'x'!r}. {causes}")

    verdict = Exercise(judge).check(0.5)
    assert (verdict.code, verdict.mistakes) == ("mistake", ("b", "a", "c"))
    assert verdict.message == (
        "0.50 is not 'x'. B?\nOr: Two mistakes at once would give that. A? And: C?\nOr: B?"
    )
