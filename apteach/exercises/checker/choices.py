"""Multiple choice, answered with a click, or with an option's letter or text."""

import re
from collections.abc import Sequence
from string import ascii_lowercase
from typing import NamedTuple

from apteach.exercises.checker.exercise import Exercise
from apteach.exercises.checker.messages import Message, flatten_message, render_message
from apteach.exercises.checker.numbers import describe_value
from apteach.exercises.checker.verdicts import Code, UnreadableAnswer, Verdict, Wrong
from apteach.exercises.mistakes.model import Mistake
from apteach.metrics.formatting import make_printable

_STOP_WORDS = {"the", "of", "and", "both", "only", "just", "alone", "model", "it", "is", "its", "s"}
_SYNONYMS = {"bias": "b", "weight": "w", "weights": "w", "one": "1", "two": "2"}


class Option(NamedTuple):
    text: str
    reply: str
    mistake_id: str | None = None  # None for the correct option

    @property
    def feedback(self) -> str | Mistake:
        return self.reply if self.mistake_id is None else Mistake(self.mistake_id, self.reply)


class Choice(Exercise):
    """Exactly one of `options` has no `mistake_id`, and `aliases` are other ways to select it.

    With a `spoiler_title`, the options are collapsed under that title.
    """

    def __init__(
        self,
        options: Sequence[Option],
        *,
        hints: Sequence[str],
        aliases: Sequence[str] = (),
        spoiler_title: str = "",
    ) -> None:
        self._options = dict(zip(ascii_lowercase, options, strict=False))
        correct_letters = [
            letter for letter, option in self._options.items() if option.mistake_id is None
        ]
        if len(correct_letters) != 1:
            raise ValueError(
                f"Exactly one of options must have no mistake_id, but {correct_letters} have none."
            )
        (self._correct_letter,) = correct_letters
        self._aliases, self.spoiler_title = aliases, spoiler_title
        texts = {letter: option.text for letter, option in self._options.items()}
        why = render_message(flatten_message(self._describe_choice(self._correct_letter)))
        super().__init__(self._judge, hints, texts, why=why)

    def get_option_verdict(self, letter: str) -> Verdict:
        """Return the verdict for a click, which need not repeat the option."""
        code: Code = "correct" if letter == self._correct_letter else "mistake"
        return Verdict(code, (self._options[letter].feedback,))

    def _judge(self, answer: object) -> bool:
        parts = answer if isinstance(answer, tuple | list) else ()
        if len(parts) > 1 and all(isinstance(part, str) for part in parts):
            answer = " and ".join(parts)
        is_digit = type(answer) is int and 0 <= answer <= 9  # as for "Model 2"
        letters = self._find_letters(str(answer)) if is_digit or isinstance(answer, str) else []
        if len(letters) != 1:
            raise UnreadableAnswer(
                f"Answer with a letter. This is {describe_value(answer)}.\n{self!r}"
            )
        if letters != [self._correct_letter]:
            raise Wrong(self._describe_choice(letters[0]))
        return True

    def _describe_choice(self, letter: str) -> Message:
        # The answer "b" may have meant the bias, so the message quotes the option.
        option = self._options[letter]
        return t"You chose option {letter}: “{option.text}”\n{option.feedback}"

    def _find_letters(self, answer: str) -> list[str]:
        """Return the options that `answer` names: by letter, or by text up to "because"."""
        normalized, keywords = _normalize(answer), _extract_keywords(answer)
        claims = {letter: text.split(", because")[0] for letter, text in self.options.items()}
        for letter, text in self.options.items():
            claim = claims[letter]
            spellings = letter, f"option {letter}", text, claim, letter + text, letter + claim
            if normalized in map(_normalize, spellings):
                return [letter]
        for alias in self._aliases:
            if normalized == _normalize(alias) or (
                keywords and keywords == _extract_keywords(alias)
            ):
                return [self._correct_letter]
        return [letter for letter, claim in claims.items() if _extract_keywords(claim) == keywords]

    def __repr__(self) -> str:
        lines = (f"{letter}. {text}" for letter, text in self.options.items())
        return make_printable("\n".join(lines))

    def _repr_html_(self) -> str:
        from apteach.exercises.display import render_choice

        return render_choice(self)


def _extract_keywords(text: str) -> set[str]:
    words = re.findall(r"[^\W_]+", text.lower())
    return {_SYNONYMS.get(word, word) for word in words} - _STOP_WORDS


def _normalize(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
