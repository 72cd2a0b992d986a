"""Shorten names for legends, titles and menus while keeping them distinct."""

from collections import Counter


def truncate_names(names: list[str], width: int) -> list[str]:
    """Shorten each name to about `width` characters. Equal results get their position appended."""
    short_names = [_truncate_name(name, names, width) for name in names]
    counts = Counter(short_names)
    return [
        f"{name} ({position})" if counts[name] > 1 else name
        for position, name in enumerate(short_names, 1)
    ]


def _truncate_name(name: str, all_names: list[str], width: int) -> str:
    """Keep a prefix, and an excerpt from where `name` differs from the most similar name."""
    if len(name) <= width:
        return name
    prefix_length = width // 3
    excerpt_length = width - prefix_length - 1
    first_difference = max(
        (_count_shared_prefix(name, other) for other in all_names if other != name), default=0
    )
    start = len(name) - excerpt_length
    if first_difference >= prefix_length:
        start = max(prefix_length, min(first_difference - 2, start))
    end = start + excerpt_length
    inner_ellipsis = "…" if start > prefix_length else ""
    final_ellipsis = "…" if end < len(name) else ""
    return name[:prefix_length] + inner_ellipsis + name[start:end] + final_ellipsis


def _count_shared_prefix(first: str, second: str) -> int:
    mismatches = (index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(mismatches, min(len(first), len(second)))
