"""Generate practice problems, and reject those that a known mistake would solve."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from apteach.exercises.checker.exercise import Exercise
from apteach.exercises.checker.formulas import parse_formula
from apteach.exercises.checker.number_judges import get_number_judges
from apteach.exercises.checker.numbers import TOLERANCE
from apteach.exercises.checker.verdicts import Note, Verdict
from apteach.exercises.mistakes.model import apply_mistakes
from apteach.exercises.practice_problems.kinds import KINDS, sample_ap_data
from apteach.exercises.practice_problems.sampling import UniformSampler, make_sampler
from apteach.exercises.practice_problems.statement import (
    ProblemData,
    ProblemStatement,
    format_integer,
)
from apteach.exercises.practice_problems.tuple_judge import TupleJudge
from apteach.metrics.formatting import format_value

_NEGATIVE_NAMES = {"relevant": "irrelevant", "true positive": "false positive"}


class Practice(Exercise):
    """Shows its question, and `.solution()` works it out.

    `.answer` is a Fraction, a tuple with one for each of `.answer_labels`, or a formula as text.
    """

    def __init__(
        self,
        kind: str,
        data: ProblemData,
        make_statement: Callable[..., ProblemStatement] | None = None,
    ) -> None:
        self.kind, self.data = kind, data
        self._statement = statement = (make_statement or KINDS[kind].make_statement)(**data)
        self.prompt, self.answer_labels = statement.prompt, statement.answer_labels
        self.labels = data.get("labels", [])
        self.scores = data.get("scores", statement.columns.get("score", []))
        exercise = statement.exercise
        self.number_judges = get_number_judges(exercise)
        if isinstance(exercise.judge, TupleJudge):
            self.number_judges = list(exercise.judge.judges.values())
        self.numbers = tuple(judge.expected for judge in self.number_judges)
        self.answer = statement.formula or (
            self.numbers if len(self.numbers) > 1 else self.numbers[0]
        )
        super().__init__(
            exercise.judge,
            exercise.hints,
            steps=exercise.steps,
            name="problem",
            why=exercise.why,
            formula_parameters=exercise.formula_parameters,
        )

    @property
    def question(self) -> Note:
        """The prompt, and a line per item."""
        columns = self._statement.columns
        lines = [
            f"{name}: {', '.join(map(_describe_cell, columns, cells, strict=True))}"
            for name, *cells in self._list_items()
        ]
        return Note("Problem.", "\n".join([self.prompt, *lines]))

    @property
    def table(self) -> list[list[str]]:
        """The rows of the data, with a column per item. It is empty if the prompt says it all."""
        if not self._statement.columns:
            return []
        headings = [self._statement.item_heading, *self._statement.columns]
        rows = zip(headings, *self._list_items(), strict=True)
        return [list(map(_format_cell, row)) for row in rows]

    def _list_items(self) -> list[tuple[object, ...]]:
        """Return each item's name, followed by its cells."""
        cells_by_item = zip(*self._statement.columns.values(), strict=True)
        pairs = zip(self._statement.item_names, cells_by_item, strict=False)
        return [(name, *cells) for name, cells in pairs]

    def check_entries(self, entries: Sequence[str]) -> Verdict:
        """Check the text of the answer boxes, one for each of `answer_labels`."""
        return self.check(entries[0] if len(entries) == 1 else tuple(entries))

    def solution(self) -> Note:
        """Return the worked answer."""
        text = self._statement.formula
        formula = parse_formula(text, self.formula_parameters) if text else None
        return Note("Worked answer.", "\n".join(self._statement.solution_lines), formula=formula)

    def is_fair(self) -> bool:
        """Whether every known mistake is rejected, even when rounded to three decimals.

        The patterns of the kind "formula" are few, and a test shows that all are fair.
        """
        for judge in self.number_judges:
            for mistake in judge.mistakes:
                value = apply_mistakes(judge.calculation, [mistake])
                if value is not None and abs(value - judge.expected) <= 2 * TOLERANCE:
                    return False
        return True

    def __repr__(self) -> str:
        return repr(self.question)

    def _repr_html_(self) -> str:
        from apteach.exercises.display import render_question

        return render_question(self)


def _format_cell(cell: object) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return format_integer(cell) if isinstance(cell, int) else format_value(cell, decimals=2)


def _describe_cell(heading: str, cell: object) -> str:
    if isinstance(cell, bool):
        return heading if cell else _NEGATIVE_NAMES[heading]
    return cell if isinstance(cell, str) else f"{heading} {_format_cell(cell)}"


def _generate_candidates(
    seed: int, kind: str, sample_data: Callable[[UniformSampler], ProblemData]
) -> Iterator[Practice]:
    random = make_sampler(seed)
    while True:
        yield Practice(kind, sample_data(random))


def generate_fair_problem(seed: int, kind: str) -> Practice:
    if not isinstance(kind, str) or kind not in KINDS:
        raise ValueError(f"kind must be one of {', '.join(map(repr, KINDS))}, but is {kind!r}.")
    return next(filter(Practice.is_fair, _generate_candidates(seed, kind, KINDS[kind].sample_data)))


def _rejects_common_mistakes(problem: Practice) -> bool:
    (judge,) = problem.number_judges
    values = [
        apply_mistakes(judge.calculation, [mistake])
        for mistake in judge.mistakes
        if not mistake.rare
    ]
    answers = [float(value) for value in values if value is not None]
    answers += [round(answer, 3) for answer in answers]
    return all(abs(answer - judge.expected) > TOLERANCE for answer in answers)


def practice(seed: int = 0, kind: str = "ap") -> Practice:
    """A problem to work by hand. The same seed and kind always give the same one.

    Parameters
    ----------
    seed : int
        From 0 up.
    kind : str
        "ap" of scored items; AP with "ties"; precision and recall at a "threshold";
        "interpolated" AP with missed objects; the "pooled" AP of two groups; "map";
        the AP of a pattern of ranks as a "formula" in N and R; or the accuracy and AP of a
        "linear" classifier as w and b change.

    Returns
    -------
    Practice
        Shows its question. Has `.check`, `.hint`, `.solution` and `.answer`.

    Examples
    --------
    >>> practice(seed=1).check("19/20").status
    'right'
    """
    if kind != "ap":
        return generate_fair_problem(seed, kind)
    # Smaller problems and a weaker filter: stored notebooks rely on what these seeds give.
    sample_data = partial(sample_ap_data, item_range=(6, 9), relevant_range=(2, 4))
    return next(filter(_rejects_common_mistakes, _generate_candidates(seed, kind, sample_data)))
