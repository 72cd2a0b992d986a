"""Patterns of ranks in N and R, for the kind "formula".

A seed selects a family and its arguments by index, and homework stores them by name and value. So
never add to, reorder or change `FAMILIES`: only the wording is free.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple


class Pattern(NamedTuple):
    """Expressions are Python, in N, R and l, which numbers the relevant items from 1."""

    description: str
    condition: str  # on N and R, under which the pattern exists
    rank: str  # of the l-th relevant item
    hint: str  # towards `rank`
    reason: str  # for `rank`
    example_size: int  # an N that meets `condition` for R = 3
    wrong_ranks: Sequence[str] = ()
    formula: str = ""  # of the AP, if that is not one sum of l / rank
    min_relevant_count: int = 1


class Family(NamedTuple):
    make_pattern: Callable[..., Pattern]
    argument_lists: Sequence[tuple[int, ...]]


_BLOCK_HINT = "How many irrelevant items come before the first relevant one?"
_STRIDE_HINT = "By how much does the rank grow from one relevant item to the next?"


def _describe_irrelevant(count: int) -> str:
    return "1 irrelevant item" if count == 1 else f"{count} irrelevant items"


def _format_product(coefficient: int, factor: str) -> str:
    return factor if coefficient == 1 else f"{coefficient}*{factor}"


def _format_offset(offset: int) -> str:
    return f" {'+' if offset > 0 else '-'} {abs(offset)}" if offset else ""


def _format_condition(coefficient: int, offset: int) -> str:
    """As in "N ≥ 2R − 1"."""
    bound = _format_product(coefficient, "R") + _format_offset(offset)
    return f"N ≥ {format_expression(bound)}"


def format_expression(expression: str) -> str:
    """Write a Python expression as on paper."""
    return expression.replace("**2", "²").replace("*", "·").replace("-", "−")


def _make_block_after_offset(offset: int) -> Pattern:
    return Pattern(
        f"It opens with {_describe_irrelevant(offset)}, and all the relevant ones follow in a row.",
        _format_condition(1, offset),
        f"l + {offset}",
        _BLOCK_HINT,
        f"Each relevant item has {_describe_irrelevant(offset)} ahead of it.",
        example_size=offset + 5,
        wrong_ranks=["l", "N - R + l", f"N - R - {offset} + l", f"l + {offset}*R"],
    )


def _make_block_before_end(tail: int) -> Pattern:
    return Pattern(
        f"It ends with all the relevant items in a row, followed by {_describe_irrelevant(tail)}.",
        _format_condition(1, tail),
        f"N - R - {tail} + l",
        _BLOCK_HINT,
        f"Of the N − R irrelevant items, all but {tail} are ahead of the relevant ones.",
        example_size=tail + 7,
        wrong_ranks=["N - R + l", f"N - R + {tail} + l", f"N - {tail} + l", f"l + {tail}"],
    )


def _make_block_after_share(numerator: int, denominator: int) -> Pattern:
    offset = f"{_format_product(numerator, 'N')}/{denominator}"
    rest = f"{_format_product(denominator - numerator, 'N')}/{denominator}"
    return Pattern(
        f"The first {numerator}/{denominator} of it is irrelevant, and all the relevant items "
        "follow in a row.",
        f"N is a multiple of {denominator} and R ≤ {format_expression(rest)}",
        f"{offset} + l",
        _BLOCK_HINT,
        f"Each relevant item has {format_expression(offset)} irrelevant items ahead of it.",
        example_size=4 * denominator,
        wrong_ranks=["N - R + l", f"{offset} - R + l", f"{numerator}*(N - R)/{denominator} + l"],
    )


def _make_block_after_multiple(multiple: int, extra: int) -> Pattern:
    offset = _format_product(multiple, "R") + _format_offset(extra)
    more = f", and {extra} more" if extra else ""
    return Pattern(
        f"It opens with {_describe_irrelevant(multiple)} for every relevant one{more}. "
        "Then all the relevant items follow in a row.",
        _format_condition(multiple + 1, extra),
        f"{offset} + l",
        _BLOCK_HINT,
        f"Each relevant item has {format_expression(offset)} irrelevant items ahead of it.",
        example_size=3 * multiple + extra + 5,
        wrong_ranks=["N - R + l", f"l + {multiple + extra}"],
    )


def _make_block_between(before: int, after: int) -> Pattern:
    part_count = before + after
    offset = f"{_format_product(before, '(N - R)')}/{part_count}"
    return Pattern(
        "The relevant items stand in a row. The numbers of irrelevant items before and after them "
        f"are in the ratio {before} : {after}.",
        f"N − R is a multiple of {part_count}",
        f"{offset} + l",
        "How many irrelevant items are there in all, and what share of them comes first?",
        f"Of the N − R irrelevant items, {before}/{part_count} are ahead of the relevant ones.",
        example_size=3 + 2 * part_count,
        wrong_ranks=["N - R + l", f"{_format_product(before, 'N')}/{part_count} + l"],
    )


def _make_stride_from_start(first_rank: int, stride: int) -> Pattern:
    return Pattern(
        f"The first relevant item has rank {first_rank}. Each relevant item is separated from "
        f"the next by {_describe_irrelevant(stride - 1)}.",
        _format_condition(stride, first_rank - stride),
        f"{first_rank} + {stride}*(l - 1)",
        _STRIDE_HINT,
        f"The rank starts at {first_rank}, and grows by {stride} in each of l − 1 steps.",
        example_size=first_rank + 2 * stride + 2,
        wrong_ranks=[
            f"{first_rank} + {stride}*l",
            f"{first_rank} + {_format_product(stride - 1, '(l - 1)')}",
            f"{first_rank} + {_format_product(stride - 1, 'l')}",
            f"{stride}*l",
        ],
    )


def _make_stride_from_end(tail: int, stride: int) -> Pattern:
    last_rank = f"N{_format_offset(-tail)}"
    return Pattern(
        f"The last relevant item has rank {format_expression(last_rank)}. Each relevant item is "
        f"separated from the next by {_describe_irrelevant(stride - 1)}.",
        _format_condition(stride, tail + 1 - stride),
        f"{last_rank} - {stride}*(R - l)",
        f"{_STRIDE_HINT} How many such steps lie between the l-th and the last?",
        f"The l-th relevant item is R − l steps of {stride} ranks ahead of the last.",
        example_size=tail + 3 * stride + 2,
        wrong_ranks=[
            f"{last_rank} - {stride}*(l - 1)",
            f"{last_rank} - {stride}*l",
            f"{last_rank} - {stride}*(R - l + 1)",
            f"{last_rank} - {_format_product(stride - 1, '(R - l)')}",
        ],
    )


def _make_equal_parts(position: int) -> Pattern:
    """A positive `position` counts from the start of a part, and a negative one from its end."""
    if position > 0:
        location, min_length = f"is at position {position} within the part", position
        rank = f"(l - 1)*N/R + {position}"
        wrong_ranks = [f"l*N/R + {position}", f"(l - 1)*R/N + {position}"]
        reason = "Before the l-th part come l − 1 parts of N/R items each."
    else:
        location = f"is followed by {_describe_irrelevant(-position)} within the part"
        min_length, rank = 1 - position, f"l*N/R - {-position}"
        wrong_ranks = [f"l*N/R + {-position}", f"(l - 1)*N/R + {-position}"]
        reason = "Each part has N/R items, so the l-th part ends at rank l·N/R."
    return Pattern(
        f"Cut it into R parts of equal length. Each has one relevant item, which {location}.",
        f"R divides N and {_format_condition(min_length, 0)}",
        rank,
        "How long is a part? At which ranks does the l-th part start and end?",
        reason,
        example_size=3 * (min_length + 2),
        wrong_ranks=[*wrong_ranks, "l*N/R"],
    )


def _make_growing_gaps(coefficient: int, offset: int) -> Pattern:
    cofactor = _format_product(coefficient, "l") + _format_offset(offset)
    rank = f"l*({cofactor})" if offset else _format_product(coefficient, "l**2")
    return Pattern(
        f"The relevant items thin out: the l-th has rank {format_expression(rank)}.",
        f"N ≥ {format_expression(rank.replace('l', 'R'))}",
        rank,
        "Write down the precision at the l-th relevant item. Does anything cancel?",
        "The rank has the factor l, which cancels in each precision.",
        example_size=9 * coefficient + 3 * offset + 2,
        formula=f"1/R * sum(l=1..R, 1/({cofactor}))",
    )


def _make_one_ahead(first_rank: int) -> Pattern:
    return Pattern(
        f"One relevant item has rank {first_rank}, and all the other relevant items come last.",
        f"R ≥ 2 and {_format_condition(1, first_rank - 1)}",
        f"{first_rank} if l == 1 else N - R + l",
        "Treat the first relevant item by itself. Which ranks have the others?",
        f"The first relevant item has rank {first_rank}. From l = 2 on, all N − R irrelevant "
        "items are ahead, so the l-th has rank N − R + l.",
        example_size=first_rank + 7,
        wrong_ranks=["N - R + l"],
        formula=f"1/R * ({'1' if first_rank == 1 else f'1/{first_rank}'} "
        "+ sum(l=2..R, l/(N - R + l)))",
        min_relevant_count=2,
    )


def _make_one_behind(tail: int) -> Pattern:
    last_rank = f"N{_format_offset(-tail)}"
    return Pattern(
        "The relevant items come first, except for one of them, which has rank "
        f"{format_expression(last_rank)}.",
        f"R ≥ 2 and {_format_condition(1, tail)}",
        f"{last_rank} if l == R else l",
        "Treat the last relevant item by itself. What is the precision at each of the others?",
        "Each of the first R − 1 relevant items has precision 1. At the last, you have met all R "
        f"among {format_expression(last_rank)} items.",
        example_size=tail + 7,
        formula=f"(R - 1 + R/({last_rank}))/R",
        min_relevant_count=2,
    )


# No pattern has equal precisions throughout, since then one term alone would give the right AP.
BLOCK_FAMILIES = {  # like Q3
    "block-after-offset": Family(_make_block_after_offset, list(product(range(1, 13)))),
    "block-before-end": Family(_make_block_before_end, list(product(range(1, 13)))),
    "block-after-share": Family(
        _make_block_after_share,
        [(1, 2), (1, 3), (2, 3), (1, 4), (3, 4), (1, 5), (2, 5), (3, 5), (4, 5)],
    ),
    "block-after-multiple": Family(
        _make_block_after_multiple, list(product(range(1, 5), range(4)))
    ),
    "block-between": Family(
        _make_block_between,
        [(1, 2), (2, 1), (1, 3), (3, 1), (1, 4), (2, 3), (3, 2), (4, 1)],
    ),
    "one-ahead": Family(_make_one_ahead, list(product(range(1, 7)))),
    "one-behind": Family(_make_one_behind, list(product(range(6)))),
}
SPACED_FAMILIES = {  # like Q4 and Q5
    "stride-from-start": Family(
        _make_stride_from_start,
        [(first, stride) for first, stride in product(range(1, 8), range(2, 6)) if first != stride],
    ),
    "stride-from-end": Family(_make_stride_from_end, list(product(range(6), range(2, 6)))),
    "equal-parts": Family(_make_equal_parts, list(product([2, 3, 4, 5, 6, -1, -2, -3, -4, -5]))),
    "growing-gaps": Family(_make_growing_gaps, list(product(range(1, 4), range(4)))),
}
FAMILIES = BLOCK_FAMILIES | SPACED_FAMILIES
