"""Generate the arithmetic that a student might write."""

_TEMPLATES = [
    *("({} + {})", "{} - {}", "{} * {}", "{} / ({})", "-{}", "({}) ** 2", "abs({})"),
    *("sum([{}, {}])", "max({}, {})", "min([{}, {}])", "round({}, 3)", "round({}, 2)", "float({})"),
]


def generate_expression(generator, names, depth):
    if depth and generator.random() < 0.8:
        operands = (generate_expression(generator, names, depth - 1) for _ in range(2))
        return generator.choice(_TEMPLATES).format(*operands)
    first, second = generator.randint(1, 9), generator.randint(1, 16)
    literals = [f"{first}", f"{first} / {second}", f"0.{second}5", f"Fraction({first}, {second})"]
    return generator.choice(literals + names)
