"""What a kind of practice problem consists of, and the helpers that the kinds share."""

from collections.abc import Callable, Sequence
from string import ascii_uppercase
from typing import Any, NamedTuple

from apteach.exercises.checker.exercise import Exercise
from apteach.exercises.checker.steps import Step
from apteach.exercises.practice_problems.sampling import UniformSampler

type ProblemData = dict[str, Any]  # JSON: the keyword arguments of a kind's `make_statement`
type Columns = dict[str, Sequence[object]]  # by heading, each with a cell per item

WHY = "Change the seed for another."
UNSORTED = "unsorted", "Did you take the items as listed? What sets the order of a ranking?"


class ProblemStatement(NamedTuple):
    prompt: str
    columns: Columns
    exercise: Exercise
    solution_lines: list[str]
    answer_labels: tuple[str, ...] = ("AP",)  # one per value that the answer consists of
    formula: str = ""  # the answer, if it is a formula
    item_heading: str = "item"
    item_names: Sequence[str] = ascii_uppercase


class Kind(NamedTuple):
    sample_data: Callable[[UniformSampler], ProblemData]
    make_statement: Callable[..., ProblemStatement]
    topic: str
    lesson: str  # that teaches the topic


def sort_by_score[Item](items: Sequence[Item], scores: Sequence[float]) -> list[Item]:
    """Sort by descending score. Tied items keep their order."""
    return [items[index] for index in sorted(range(len(scores)), key=lambda index: -scores[index])]


def make_sorting_step(
    ranked_labels: list[int], prompt: str = "The labels by falling score, as 1 and 0"
) -> Step:
    return Step(prompt, ranked_labels, "Highest score first.")


def format_order(labels: Sequence[int], scores: Sequence[float]) -> str:
    """As in "By falling score: B+ (A− D+) C−.", where A and D are tied."""
    items_by_score: dict[float, list[str]] = {score: [] for score in sorted(scores, reverse=True)}
    for name, label, score in zip(ascii_uppercase, labels, scores, strict=False):
        items_by_score[score].append(name + ("+" if label else "−"))
    texts = (
        f"({' '.join(items)})" if len(items) > 1 else items[0] for items in items_by_score.values()
    )
    return f"By falling score: {' '.join(texts)}."


def format_integer(value: int) -> str:
    return str(value).replace("-", "−")
