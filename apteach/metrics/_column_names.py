"""Match a DataFrame's columns to class names: `prob_dog`, `Dog` and `dog` all denote "dog"."""

import re
import reprlib
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import takewhile

type Names = Sequence[Hashable]

format_names = reprlib.Repr(maxlist=20, maxstring=100, maxother=100).repr


def match_columns(columns: Names, classes: Names, parameter: str) -> list[int] | None:
    """Return each class's column index, or None if the names leave the order to position.

    Raise ValueError if the names contradict the positions, but determine no other order.
    """
    identity = list(range(len(classes)))
    if not columns:
        return None
    if columns == classes:
        return identity
    column_indices = {name: index for index, name in enumerate(columns)}
    if columns == identity:  # pandas' default names, which may or may not denote classes
        if set(columns) != set(classes):
            return None
    elif len(column_indices) == len(columns) and column_indices.keys() == set(classes):
        return [column_indices[name] for name in classes]
    elif order := _match_stems(columns, classes):
        if order == identity or not _is_order_ambiguous(columns, classes, order):
            return order
    elif set(columns).isdisjoint(classes) and not _contradicts_positions(columns, classes):
        return None
    raise ValueError(
        f"The columns of {parameter} are {format_names(columns)}, but the classes are "
        f"{format_names(classes)}, so it is unclear which column is which class. Use the same "
        f"names in the same order, or pass {parameter}.to_numpy() to match them by position."
    )


def _match_stems(columns: Names, classes: Names) -> list[int] | None:
    """Match one to one, ignoring the prefix and suffix that are common to each list."""
    # str first: "a" and "A" may be two classes.
    for normalize in (str, _normalize_name, _format_bool_as_digit):
        column_stems = _strip_affixes([*map(normalize, columns)])
        indices = {stem: index for index, stem in enumerate(column_stems)}
        stems = _strip_affixes([*map(normalize, classes)])
        if len(indices) == len(columns) and indices.keys() == set(stems):
            return [indices[stem] for stem in stems]
    return None


def _is_order_ambiguous(columns: Names, classes: Names, order: list[int]) -> bool:
    """The digits in V1, V2 may be positions, unrelated to those in "stage 2", "stage 1"."""
    contains_classes = all(
        _normalize_name(name) in _normalize_name(columns[index])
        for name, index in zip(classes, order, strict=True)
    )
    return _is_enumeration(columns) or (_is_enumeration(classes) and not contains_classes)


def _contradicts_positions(columns: Names, classes: Names) -> bool:
    """Whether a column has more keywords in common with another class than with its own."""
    if _is_enumeration(columns):
        return False
    class_keywords = _extract_keywords(classes)
    classes_by_keyword = defaultdict[str, list[set[str]]](list)
    for keywords in class_keywords:
        for keyword in keywords:
            classes_by_keyword[keyword].append(keywords)

    for keywords, own_class in zip(_extract_keywords(columns), class_keywords, strict=True):
        own_overlap = len(keywords & own_class)
        # A class with a larger overlap has a keyword beyond any `own_overlap` of them, so the
        # longest lists of candidates can be skipped. Comparing all pairs would be quadratic.
        candidate_lists = [classes_by_keyword[keyword] for keyword in keywords]
        for candidates in sorted(candidate_lists, key=len, reverse=True)[own_overlap:]:
            if any(len(keywords & candidate) > own_overlap for candidate in candidates):
                return True
    return False


def _is_enumeration(names: Names) -> bool:
    """Whether the names count up from 0 or 1, as V1, V2, V3 do."""
    stems = _strip_affixes([*map(_normalize_name, names)])
    return any(stems == [str(start + index) for index in range(len(names))] for start in (0, 1))


def _extract_keywords(names: Names) -> list[set[str]]:
    """Each name's distinctive words, also cut to three letters: "pos" abbreviates "positive"."""
    keywords = [
        {*words, *(word[:3] for word in words if word.isalpha())}
        for words in map(_split_words, names)
    ]
    common = set.intersection(*keywords)
    return [name_keywords - common for name_keywords in keywords]


def _strip_affixes(names: list[str]) -> list[str]:
    """Remove the prefix and the suffix that all `names` share. A number is never split."""
    token_lists = [re.findall(r"\d+|\D", name) for name in names]
    for _ in ("prefix", "suffix"):  # each pass strips a prefix, then reverses
        aligned_tokens = zip(*token_lists, strict=False)
        prefix = list(takewhile(lambda tokens: len(set(tokens)) == 1, aligned_tokens))
        token_lists = [tokens[len(prefix) :][::-1] for tokens in token_lists]
    return ["".join(tokens) for tokens in token_lists]


def _normalize_name(name: object) -> str:
    return " ".join(_split_words(name))


def _format_bool_as_digit(name: object) -> str:
    return str(int(name) if isinstance(name, bool) else name)


def _split_words(name: object) -> list[str]:
    """Split at punctuation, digits and camelCase. The class 1.0 is the class 1."""
    text = re.sub(r"(?<=\d)\.0+$", "", unicodedata.normalize("NFKC", str(name)))
    return re.findall(r"\d+|[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())
