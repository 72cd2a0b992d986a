"""Select a file's label, score and group columns, but only where no other column is a candidate."""

import re

from apteach.tables.columns import TRUTH_VALUES, is_number, parse_number

type Columns = dict[str, set[str]]  # the distinct cells of each column

ROLE_NAME_PATTERNS = {
    "label": r"labels?|class|actual|outcome|observed|(ground.)?truth|gt|target|y|y.true|true.*",
    "score": r"(.*[ _])?(scores?|prob|proba|probability|confidence)",
    "group": r"groups?",
}
BINARY_VALUES = {"0", "1", "-1", "+1", "0.0", "1.0", "yes", "no", *TRUTH_VALUES}
PREDICTION_NAME = re.compile(r"pred|guess|argmax|decision|y.?hat", re.I)
CONFIDENCE_NAME = re.compile(r"confidence|\b(max|top|best)", re.I)
NEGATIVE_CLASS_NAME = re.compile(r"(^|[ _])(neg|negative|not?|false|(class)?0)[ _]", re.I)


def guess_columns(preview: Columns) -> dict[str, str | None]:
    """A column gets a role if its name matches, and no other column's name or values do."""
    columns = {name: {cell.casefold() for cell in cells} - {""} for name, cells in preview.items()}
    name_matches = {
        role: {name for name in columns if re.fullmatch(pattern, name, re.I)}
        for role, pattern in ROLE_NAME_PATTERNS.items()
    }
    fractional = {name for name, cells in columns.items() if _has_fractional_values(cells)}
    # A column named "y" with fractional values is a coordinate, not a label.
    name_matches["label"] -= fractional
    class_sets = [BINARY_VALUES, *(columns[name] for name in name_matches["label"])]
    label_like = {
        name
        for name, cells in columns.items()
        if cells and any(cells <= classes for classes in class_sets)
    }
    value_matches = {
        "label": label_like - name_matches["group"] - name_matches["score"],
        "score": fractional,
        "group": set(),
    }
    if not name_matches["score"] <= fractional:  # then any integer column could be the score too
        numeric = {name for name, cells in columns.items() if all(map(is_number, cells))}
        unassigned = numeric - label_like - name_matches["label"] - name_matches["group"]
        value_matches["score"] = fractional | unassigned
    guesses = {
        role: min(names) if len(names) == 1 and value_matches[role] <= names else None
        for role, names in name_matches.items()
    }
    if score_name := guesses["score"]:
        predictions = set(filter(PREDICTION_NAME.search, columns)) - fractional - {score_name}
        class_names = name_matches["label"] | value_matches["label"] | predictions
        class_columns = {name: columns[name] for name in class_names}
        is_for_negative_class = NEGATIVE_CLASS_NAME.search(score_name)
        if is_for_negative_class or _may_be_confidence(
            score_name, columns[score_name], class_columns
        ):
            guesses["score"] = None
    return guesses


def _may_be_confidence(name: str, cells: set[str], class_columns: Columns) -> bool:
    """Whether the column may score each row's predicted class, and not the positive class."""
    if len(class_columns) < 2:  # that needs a label column and a prediction column
        return False
    if CONFIDENCE_NAME.search(name):
        return True
    if len(cells) < 3 and not any(map(PREDICTION_NAME.search, class_columns)):
        return False  # too few scores for their range to be evidence
    # The more probable of two classes has a probability of at least 0.5.
    is_multiclass = any(len(classes) > 2 for classes in class_columns.values())
    return is_multiclass or not any(parse_number(cell) < 0.5 for cell in cells)


def _has_fractional_values(cells: set[str]) -> bool:
    """Whether most cells are numbers, and at least one is not an integer."""
    numbers = list(filter(is_number, cells))
    is_mostly_numeric = 2 * len(numbers) > len(cells)
    return is_mostly_numeric and any(re.search(r"[.,]0*[1-9]|%|e-", number) for number in numbers)
