"""A judge of several numbers that do not share their mistakes."""

from collections.abc import Mapping

from apteach.exercises.checker.messages import Message, join_messages
from apteach.exercises.checker.number_judges import NumberJudge
from apteach.exercises.checker.numbers import describe_value, parse_number
from apteach.exercises.checker.verdicts import Code, UnreadableAnswer, Wrong


class TupleJudge:
    """`judges` and `fallback_advice`, for a number that no mistake explains, are by label."""

    def __init__(
        self, judges: Mapping[str, NumberJudge], fallback_advice: Mapping[str, str]
    ) -> None:
        self.judges = {
            label: NumberJudge(judge.calculation, judge.mistakes, number_count=len(judges))
            for label, judge in judges.items()
        }
        self._fallback_advice = fallback_advice

    def __call__(self, answer: object) -> bool:
        request = f"Give {len(self.judges)} numbers, with commas between: {', '.join(self.judges)}."
        if not isinstance(answer, tuple | list):
            raise UnreadableAnswer(f"{request} This is {describe_value(answer)}.")
        if len(answer) != len(self.judges):
            raise UnreadableAnswer(f"{request} This has {len(answer)}.")
        for part in answer:  # a blank or unreadable part takes precedence over a wrong one
            parse_number(part)

        lines: list[Message] = []
        codes: set[Code] = set()
        for (label, judge), part in zip(self.judges.items(), answer, strict=True):
            try:
                judge(part)
                lines.append(f"{label} is right.")
            except Wrong as wrong:
                codes.add(wrong.code)
                message = wrong.message
                if wrong.code == "incorrect" and label in self._fallback_advice:
                    message = self._fallback_advice[label]
                lines.append(t"{label}: {message}")
        if not codes:
            return True
        raise Wrong(join_messages("\n", lines), code="rounding" if codes == {"rounding"} else None)
