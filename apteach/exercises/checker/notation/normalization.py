"""Rewrite an answer so that each symbol has one spelling, and drop what is not mathematics."""

import re
import unicodedata
from itertools import groupby

from apteach.exercises.checker.notation.errors import NotationError, quote_text

MAX_TEXT_LENGTH = 1_000
MAX_BRACKET_DEPTH = 20
MAX_SUM_COUNT = 10

_LATEX_SPELLINGS = {
    r"\frac": "frac dfrac tfrac cfrac sfrac nicefrac",
    r"\over": "over",
    "Σ": "sum Sigma",
    "×": "times cdot ast",
    "÷": "div",
    "≈": "approx simeq sim",
    "≤": "le leq",
    "∈": "in",
    "..": "to",
    "...": "dots ldots cdots",
    "l": "ell",
    "%": "%",
    "{": "{",
    "}": "}",
    " ": "quad qquad displaystyle textstyle limits nolimits boxed , ; : !",
    "": "left right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr ( ) [ ]",
}
_LATEX_COMMANDS = {
    name: symbol for symbol, names in _LATEX_SPELLINGS.items() for name in names.split()
}
_LATEX_COMMAND = re.compile(
    rf"\\({'|'.join(map(re.escape, sorted(_LATEX_COMMANDS, key=len, reverse=True)))})"
)
_LATEX_FONT = re.compile(r"\\(?:text[a-z]*|math[a-z]+|operatorname) *\{([^{}]*)\}")
# In a string without the r prefix, Python turns the \f of \frac into a form feed, and so on.
_ESCAPE_LETTERS = {"\a": "a", "\b": "b", "\f": "f", "\n": "n", "\r": "r", "\t": "t", "\v": "v"}
_ESCAPED_COMMAND = re.compile(r"[\a\b\f\v]|[\n\r\t](?=[a-z])")

_SYMBOLS = str.maketrans(
    dict.fromkeys("−–—‐", "-")
    | dict.fromkeys("×·⋅∙•∗✕", "*")
    | dict.fromkeys("⁄∕", "/")
    | dict.fromkeys("≈≃≅~", "=")
    | dict.fromkeys("∑Σ", "Σ")
    | dict.fromkeys("\u200b\u2061\u2062\ufeff", "")  # invisible, in text copied from a page
    | {"⋯": "...", "→": ".."}
)
_SCRIPT_TEMPLATES = {"<super>": "^({})", "<sub>": "_({})"}
_BRACKET_PAIRS = {"(": ")", "[": "]", "{": "}"}

type Rewrites = list[tuple[str, str]]  # each pattern ignores case

_WORD_REWRITES: Rewrites = [
    (r"""^(?:r?["'“‘]|`)(.*)["'”’`]$""", r"\1"),
    (r"^(?:lambda\b[\w, ]*:|(?:def \w+\([\w, ]*\): ?)?return\b)", ""),
    (r"(?:\b(?:np|numpy|math)\.f?)?(?:sum|sigma)(?: (?:of|from|for|over)\b)?", "Σ"),
    (r"\b(?:np|numpy)\.arange\b", "range"),
    (r"\b(?:fractions\.|(?:np|numpy|statistics)\.(?=mean))", ""),
    (r"\(?\b(?:to )?\d ?(?:d\.? ?p|decimals|decimal places)[). ]*$", ""),
    (r"\(?\brounded[). ]*$", ""),
    (r"\b(?:approximately|approx|about|roughly|around|circa|ca)\b\.?|\b(?:is|equals)\b", "="),
    (r"\b(?:divided by|out of)\b|(?<!\\)\bover\b", "÷"),
    (r"\btimes\b", "*"),
    (r"\bplus\b", "+"),
    (r"\bminus\b", "-"),
    (r"per ?cent\b", "%"),
    (r"\*\*", "^"),
    (r"(\w+) ?(?:≤|<=) ?([a-z]) ?(?:≤|<=)", r"\2=\1.."),
    (r"(\d[.,]\d+)\.\.\.(?= ?(?:$|[=%]))", r"\1"),  # 0.1946...
    (r"(?<!\.)[.,;] ?$", ""),
]
_SUM_REWRITES: Rewrites = [
    (r"(?:∈|\bin) ?\(([^()]*\.\.[^()]*)\)", r"=\1"),  # l ∈ {1, ..., 5}
    (r"\^\([a-z] ?=", "^("),  # Σ_{l=1}^{l=5}
    (r"(= ?\w+) ?:", r"\1.."),  # l = 1:5
]
_NUMBER_REWRITES: Rewrites = [
    # A value that is repeated in brackets, as in 2/7 (0.286), is a chain of equalities.
    (r"(?<=[\d%)]) ?\( ?=([^()]*)\) ?$", r"=\1"),
    (r"(?<=[\d%]) \(( ?\d*[.,]\d+ ?%? ?| ?\d+ ?% ?)\) ?$", r"=\1"),
    (r"^([ =]*\d*[.,]\d+ ?%?) \(( ?\d+ ?/ ?\d+ ?)\) ?$", r"\1=\2"),
    (r":", "÷"),
    (r"(?<![\w.,/^])((?:\d+ )?\d+/\d+) ?%", r"((\1)/100)"),
]
# What precedes the first =, as in "AP(N, R) =" or "mAP@0.5:".
_LABEL = re.compile(
    r"^[ =]*+(?!\w ?: ?[^\W\d])[^\W\dΣ](?:(?!Σ)[\w @.,'()\[\]{}]|(?<=\w\w)-(?=[^\W\d]{2}))*+[=:]"
)
# A first side that has no value: a definition in P@k or, before a number, one without digits.
_DEFINITION = re.compile(r"^(?:[^=,;@]|(?<=[_({][a-z])=)*+@[^=,;]*+=")
_SYMBOLIC_SIDES = re.compile(r"^[ =]*+(?>[^\d=Σ<>!]*[^\W\dΣ][^\d=Σ<>!]*+=)++(?=.*\d)")
_MIXED_NUMBER = re.compile(
    r"([/÷^] ?)?(?<![\w.])(\d+)(?: (\d+) ?/ ?(\d+)(?![\d.^])| ?\\frac ?\((\d+)\) ?\((\d+)\))"
)


def check_length(text: str) -> None:
    if len(text) > MAX_TEXT_LENGTH:
        raise NotationError(f"It is over the limit of {MAX_TEXT_LENGTH:,} characters.")


def restore_backslashes(text: str) -> str:
    """Undo Python's escape sequences in LaTeX commands, but keep real tabs and line breaks."""

    def restore(match: re.Match[str]) -> str:
        start = f"\\{_ESCAPE_LETTERS[match[0]]}"
        command = start + text[match.end() : match.end() + 10]
        is_command = _LATEX_COMMAND.match(command) or command.startswith(r"\text")
        return start if is_command else match[0]

    return _ESCAPED_COMMAND.sub(restore, text)


def expand_latex(text: str) -> str:
    r"""Replace the LaTeX commands other than \frac and \over with the symbols that they print."""
    text = re.sub(r"\\\\(?=[a-zA-Z])", r"\\", restore_backslashes(text))
    text = _LATEX_FONT.sub(r"\1", text.replace("$", "").replace("{,}", ",").replace("\\ ", " "))
    text = _LATEX_COMMAND.sub(lambda match: _LATEX_COMMANDS[match[1]], text)
    text = re.sub(r"\\frac *(\w) *", r"\\frac{\1}", text)
    return re.sub(r"(\\frac\{\w\})(\d)", r"\1{\2}", text)


def normalize_text(text: str, *, is_number: bool) -> str:
    """Return `text` in the spelling of `grammar`, or raise NotationError."""
    check_length(text)
    text = re.sub(r"(?<![\d.,])0·(?=\d)", "0.", expand_latex(text))  # a raised decimal point
    text = _expand_unicode(text).translate(_SYMBOLS)
    check_length(text)
    text = _apply_rewrites(" ".join(text.split()), _WORD_REWRITES)
    text = _DEFINITION.sub("", _LABEL.sub("", text))
    if is_number:
        text = _SYMBOLIC_SIDES.sub("", text)
    text = _unify_brackets(re.sub(r"=[ =]*", "=", text).lstrip(" ="))
    if not re.search(r"(?<![a-z])[xX] ?(=|∈|in\b|from\b)", text):  # otherwise x is an index
        text = re.sub(r"(?<=[\w)%])( ?)(?<![a-zA-Z])[xX](?![a-zA-Z])(?= ?[\w(\\.])", r"\1*", text)

    if text.count("Σ") + text.count("mean") > MAX_SUM_COUNT:
        raise NotationError(f"It is over the limit of {MAX_SUM_COUNT} sum signs.")
    if "Σ" in text or "mean" in text:
        return _shorten_indices(_apply_rewrites(text, _SUM_REWRITES))
    text = _apply_rewrites(text, _NUMBER_REWRITES)
    if not re.search(r"[a-z]{3}\(.*,", text.replace(r"\frac", "")):  # else they separate arguments
        text = _replace_decimal_commas(text)
    return _MIXED_NUMBER.sub(_expand_mixed_number, text)


def _apply_rewrites(text: str, rewrites: Rewrites) -> str:
    for pattern, replacement in rewrites:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return text


def _expand_unicode(text: str) -> str:
    """Apply NFKC, but keep the meaning of ² and ½, which it would turn into plain digits."""
    pieces = []
    for tag, characters in groupby(text, lambda c: unicodedata.decomposition(c).partition(" ")[0]):
        piece = unicodedata.normalize("NFKC", "".join(characters))
        if tag == "<fraction>":
            piece = re.sub(r"(\d)⁄(10|\d)", r"\\frac(\1)(\2)", piece)
        pieces.append(_SCRIPT_TEMPLATES.get(tag, "{}").format(piece))
    return re.sub(r"\^\((\d+)\)[⁄/]_\((\d+)\)", r"\\frac(\1)(\2)", "".join(pieces))


def _unify_brackets(text: str) -> str:
    """Check that the brackets pair up, and make them all round."""
    expected_closers: list[str] = []
    for character in text:
        if character in _BRACKET_PAIRS:
            expected_closers.append(_BRACKET_PAIRS[character])
            if len(expected_closers) > MAX_BRACKET_DEPTH:
                raise NotationError(f"It is over the limit of {MAX_BRACKET_DEPTH} nested brackets.")
        elif character in _BRACKET_PAIRS.values():
            if not expected_closers:
                raise NotationError(f"A closing {character} has no opening bracket.")
            if (expected := expected_closers.pop()) != character:
                raise NotationError(f"A closing {expected} is missing before a {character}.")
    if expected_closers:
        raise NotationError(f"A closing {expected_closers[-1]} is missing.")
    return text.translate(str.maketrans("[]{}", "()()"))


def _shorten_indices(text: str) -> str:
    """Rename an index such as `rank` to an unused letter, since adjacent letters are a product."""
    names = dict.fromkeys(re.findall(r"\bfor ([a-z]\w+|_) in\b", text))
    unused_letters = [letter for letter in "kjpqtuvw" if letter not in text]
    for name, letter in zip(names, unused_letters, strict=False):
        text = re.sub(rf"\b{name}\b", letter, text)
    return text


def _replace_decimal_commas(text: str) -> str:
    if match := re.search(r"(?:[/÷] ?|\) ?\()([1-9]\d{0,2},\d{3})(?!\d)", text):
        raise NotationError(
            f"The comma in {quote_text(match[1])} may be a decimal comma or separate thousands. "
            "Write a decimal point, or leave it out."
        )
    return re.sub(r"(?<![^-+\d]),(?=\d)", ".", text)


def _expand_mixed_number(match: re.Match[str]) -> str:
    operator, whole, *groups = match.groups()
    numerator, denominator = filter(None, groups)
    if operator or int(numerator) >= int(denominator):
        return match[0]
    return f"({whole}+{numerator}/{denominator})"
