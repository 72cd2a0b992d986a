"""A mock exam: six practice problems, answered without feedback and then scored together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from apteach.exercises.checker.verdicts import Note, Verdict
from apteach.exercises.practice_problems.formula import make_example_statement, sample_formula_data
from apteach.exercises.practice_problems.generator import Practice, generate_fair_problem
from apteach.exercises.practice_problems.kinds import KINDS
from apteach.exercises.practice_problems.rank_patterns import (
    BLOCK_FAMILIES,
    FAMILIES,
    SPACED_FAMILIES,
)
from apteach.exercises.practice_problems.sampling import (
    UniformSampler,
    make_sampler,
    sample_choice,
    sample_integer,
)
from apteach.metrics.formatting import make_printable

# Only these have fair problems at one N and R, and each has some.
_EXAMPLE_FAMILIES = "one-ahead", "stride-from-start", "stride-from-end"
_MAX_PROBLEM_SEED = 2**48
_SKIPPED = Verdict("blank", ("You skipped this problem.",))


@dataclass(frozen=True, repr=False)
class ExamResult:
    """Shows the score, and each problem's verdict and worked answer, once `is_scored`."""

    problems: tuple[Practice, ...]
    verdicts: tuple[Verdict, ...]

    @property
    def pending_verdicts(self) -> dict[int, Verdict]:
        """The verdicts that delay scoring, by problem number: unreadable, or still `...`."""
        return {
            number: verdict
            for number, verdict in enumerate(self.verdicts, 1)
            if verdict.code in ("blank", "unreadable") and verdict != _SKIPPED
        }

    @property
    def is_scored(self) -> bool:
        """Whether no answer is pending, and not all are skipped."""
        return not self.pending_verdicts and any(verdict != _SKIPPED for verdict in self.verdicts)

    @property
    def score(self) -> int:
        """The number of right answers."""
        return sum(map(bool, self.verdicts))

    @property
    def topics_by_lesson(self) -> dict[str, list[str]]:
        """The topics of the problems that were not solved, in the order of the course."""
        pairs = zip(self.problems, self.verdicts, strict=True)
        kinds = {KINDS[problem.kind] for problem, verdict in pairs if not verdict}
        topics: dict[str, list[str]] = {}
        for lesson, topic in sorted((kind.lesson, kind.topic) for kind in kinds):
            topics.setdefault(lesson, []).append(topic)
        return topics

    @property
    def lessons(self) -> list[str]:
        """The lessons to revisit."""
        return list(self.topics_by_lesson)

    @property
    def summary(self) -> Note:
        if self.is_scored:
            return Note(f"Score: {self.score} of {len(self.problems)}.", "")
        lines = [
            f"Problem {number}: {verdict.message}"
            for number, verdict in self.pending_verdicts.items()
            if verdict.code == "unreadable"
        ]
        blank_numbers = [
            str(number)
            for number, verdict in self.pending_verdicts.items()
            if verdict.code == "blank"
        ]
        if blank_numbers:
            lines.append(f"Still to answer: {', '.join(blank_numbers)}. None skips a problem.")
        return Note("Not scored yet.", "\n".join(lines) or "Answer at least one problem.")

    def __repr__(self) -> str:
        lines = [repr(self.summary).rstrip()]
        if self.is_scored:
            pairs = zip(self.problems, self.verdicts, strict=True)
            lines += [
                f"Problem {number}: {verdict!r}\n{problem.solution()!r}"
                for number, (problem, verdict) in enumerate(pairs, 1)
            ]
            if self.lessons:
                lines.append(f"To revisit: {', '.join(self.lessons)}.")
        return "\n\n".join(lines)

    def _repr_html_(self) -> str:
        from apteach.exercises.display import render_exam_result

        # An edition may omit a lesson, and a student may have renamed one.
        paths = {lesson: f"{lesson}.ipynb" for lesson in self.lessons}
        return render_exam_result(
            self, {lesson: path for lesson, path in paths.items() if Path(path).is_file()}
        )


@dataclass(frozen=True, repr=False)
class MockExam:
    """Shows its `problems`. `.score` takes their answers."""

    seed: int
    problems: tuple[Practice, ...]

    def score(self, *answers: object) -> ExamResult:
        """Score one answer per problem. None skips a problem.

        While an answer is `...` or unreadable, nothing is scored or revealed.
        """
        if len(answers) != len(self.problems):
            raise ValueError(
                f"score takes {len(self.problems)} answers, one per problem, but got "
                f"{len(answers)}. Put brackets round the numbers of one problem, and write "
                "decimals with a point."
            )
        verdicts = tuple(
            _SKIPPED if answer is None else _remove_help(problem.check(answer))
            for problem, answer in zip(self.problems, answers, strict=True)
        )
        return ExamResult(self.problems, verdicts)

    def score_entries(self, entries: Sequence[Sequence[str]]) -> ExamResult:
        """Score the text of each problem's answer boxes. A problem with an empty box is skipped."""
        verdicts = map(Practice.check_entries, self.problems, entries, strict=True)
        return ExamResult(
            self.problems,
            tuple(
                _SKIPPED if verdict.code == "blank" else _remove_help(verdict)
                for verdict in verdicts
            ),
        )

    def __repr__(self) -> str:
        return "\n\n".join(
            make_printable(f"Problem {number}. {problem.question.message}")
            for number, problem in enumerate(self.problems, 1)
        )

    def _repr_html_(self) -> str:
        from apteach.exercises.display import render_exam

        return render_exam(self)


def _remove_help(verdict: Verdict) -> Verdict:
    """The worked answer replaces the hints and the steps, and a right answer needs no comment."""
    return replace(verdict, parts=() if verdict else verdict.parts, hints=(), steps=())


def mock_exam(seed: int = 0) -> MockExam:
    """Six problems to work on paper. The same seed always gives the same ones.

    The first four are like the exercise sheet's: an AP by hand, two formulas and a linear
    classifier. Then come tied scores, and pooled AP or mAP.

    Parameters
    ----------
    seed : int
        From 0 up.

    Returns
    -------
    MockExam
        Shows its `.problems`. `.score` takes an answer to each.

    Examples
    --------
    >>> exam = mock_exam(seed=1)
    >>> result = exam.score(*(problem.answer for problem in exam.problems[:5]), None)
    >>> result.score
    5
    """
    random = make_sampler(seed)
    block, spaced = (
        sample_formula_data(random, families) for families in (BLOCK_FAMILIES, SPACED_FAMILIES)
    )
    kinds = "linear", "ties", sample_choice(random, ["pooled", "map"])
    seeded_problems = [
        generate_fair_problem(sample_integer(random, 0, _MAX_PROBLEM_SEED), kind) for kind in kinds
    ]
    example = _generate_example(random, used_families={block["family"], spaced["family"]})
    formula_problems = Practice("formula", block), Practice("formula", spaced)
    return MockExam(seed, (example, *formula_problems, *seeded_problems))


def _generate_example(random: UniformSampler, used_families: set[str]) -> Practice:
    families = {name: FAMILIES[name] for name in _EXAMPLE_FAMILIES if name not in used_families}
    while True:
        data = sample_formula_data(random, families) | {"extra_count": sample_integer(random, 0, 8)}
        if (example := Practice("ap", data, make_example_statement)).is_fair():
            return example
