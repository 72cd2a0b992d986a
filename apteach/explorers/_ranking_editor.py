"""The controls, buttons and drag handles that edit a ranking: one item at a time, or as text."""

import re
from collections.abc import Callable, Mapping

from apteach.explorers.framework import (
    Canvas,
    Caption,
    Control,
    DragHandle,
    DragPath,
    ExplorerSpec,
    Layout,
    Presets,
    Text,
    Values,
    make_rectangle,
    make_slider,
)

MAX_ITEMS = 24
INVALID_RANKING_CAPTION = Caption(f"Type up to {MAX_ITEMS} zeros and ones, with at least one 1.")


def make_controls(ranking: str, k: int, r_label: str = "relevant R") -> dict[str, Control]:
    labels = parse_ranking(ranking)
    return {
        "n": make_slider("items N", len(labels), 1, MAX_ITEMS),
        "r": make_slider(r_label, sum(labels), 1, len(labels)),
        "ranking": Text(ranking, description="labels, best first"),
        "k": make_slider("rank k", k, 1, len(labels)),
    }


def make_spec(
    *,
    description: str,
    layout: Layout,
    controls: Mapping[str, Control],
    presets: Presets,
    draw: Callable[..., Caption],
) -> ExplorerSpec:
    """Return a spec with the editor's gestures. `controls` includes those of `make_controls`."""
    return ExplorerSpec(
        description=description,
        layout=layout,
        controls=controls,
        presets=presets,
        draw=draw,
        limits={"r": "n", "k": "n"},
        constrain=_synchronize_controls,
        moves={"flip": _flip_item, "move": _move_item},
        actions={
            "Flip item k": lambda values: _flip_item(values, values["k"]),
            "◀ Move it up": lambda values: _move_item(values, values["k"], values["k"] - 1),
            "Move it down ▶": lambda values: _move_item(values, values["k"], values["k"] + 1),
        },
    )


def parse_ranking(text: str) -> list[int]:
    """Return the labels, or an empty list if `text` is not a valid ranking."""
    digits = re.sub(r"[\s,\[\]]", "", text)
    is_valid = re.fullmatch(f"[01]{{1,{MAX_ITEMS}}}", digits) and "1" in digits
    return list(map(int, digits)) if is_valid else []


def format_flip_note(labels: list[int], k: int) -> str:
    """Return a sentence to append if item `k` cannot be flipped, or else an empty string."""
    if labels[k - 1] and sum(labels) == 1:
        return f" Item {k} cannot be flipped: it is the only relevant item, and AP needs one."
    return ""


def add_item_handles(canvas: Canvas, labels: list[int], bottom: float, top: float) -> None:
    """Add a handle per item, for a picture that spreads the ranks over x from 0 to 1."""
    item_count = len(labels)
    ranks = list(range(1, item_count + 1))
    for rank, label in zip(ranks, labels, strict=True):
        path = DragPath(
            ("move", rank),
            value_range=(0.5, item_count + 0.5),
            x=[0, 1],
            y=[0, 0],
            stops=ranks,
            current_stop=rank,
        )
        name = f"rank {rank}, {'relevant' if label else 'irrelevant'}. Space flips it"
        outline = make_rectangle((rank - 1) / item_count, rank / item_count, bottom, top)
        canvas.add_drag_handle(DragHandle(name, [path], outline, click=("flip", rank)))


def _synchronize_controls(values: Values, changed_name: str) -> Values:
    """Keep `n`, `r` and `ranking` consistent."""
    labels = _get_labels(values)
    if changed_name == "ranking":
        return values | {"n": len(labels), "r": sum(labels)}
    if changed_name == "n":
        labels = (labels + [0] * values["n"])[: values["n"]]
        if not any(labels):
            labels[-1] = 1
    elif changed_name == "r":
        relevant_count = min(values["r"], values["n"], len(labels))
        while sum(labels) != relevant_count:  # flip the last item that brings the count closer
            old_label = 1 if sum(labels) > relevant_count else 0
            labels[-1 - labels[::-1].index(old_label)] = 1 - old_label
    result = _replace_labels(values, labels)
    if labels == parse_ranking(values["ranking"]):
        result["ranking"] = values["ranking"]  # keep the user's separators
    return result


def _flip_item(values: Values, rank: int) -> Values:
    labels = _get_labels(values)
    rank = min(rank, len(labels))
    labels[rank - 1] ^= 1
    if any(labels):
        values = _replace_labels(values, labels)
    return values | {"k": rank}


def _move_item(values: Values, old_rank: int, new_rank: int) -> Values:
    labels = _get_labels(values)
    old_rank, new_rank = (min(max(rank, 1), len(labels)) for rank in (old_rank, new_rank))
    labels.insert(new_rank - 1, labels.pop(old_rank - 1))
    return _replace_labels(values, labels) | {"k": new_rank}


def _get_labels(values: Values) -> list[int]:
    """Parse `ranking`. If it is invalid, return the best ranking for `n` and `r`."""
    return parse_ranking(values["ranking"]) or [
        1 if index < values["r"] else 0 for index in range(values["n"])
    ]


def _replace_labels(values: Values, labels: list[int]) -> Values:
    return values | {"n": len(labels), "r": sum(labels), "ranking": " ".join(map(str, labels))}
