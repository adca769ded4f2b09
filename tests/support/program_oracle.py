"""The stated meaning of each node in plain Python, for trees as the JSON answer gives them."""

import math

MEANINGS = {
    "add": lambda a, b: a + b,
    "subtract": lambda a, b: a - b,
    "multiply": lambda a, b: a * b,
    "divide": lambda a, b: a / b,
    "power": math.pow,
    "sqrt": math.sqrt,
    "abs": math.fabs,
    "sin": math.sin,
    "cos": math.cos,
    "tan": math.tan,
    "gaussian": lambda a: math.exp(-(a**2) / 2),
    "hypot": lambda a, b: math.dist((0, 0), (a, b)),
    "distance": lambda a, b, c, d: math.dist((a, b), (c, d)),
    "between": lambda a, b, c: -1 if b <= a <= c else 0,
    "within": lambda a, b, c: 1 if abs(a - b) < abs(c) else 0,
}


def outputs(tree, rows, slots=()):
    memory = dict(enumerate(slots, 1))

    def value(node, row):
        match node:
            case ["input", name]:
                return row[name]
            case ["recall", slot]:
                return memory[slot]
            case ["store", slot, child]:
                memory[slot] = value(child, row)
                return memory[slot]
            case [kind, *children]:
                return MEANINGS[kind](*(value(child, row) for child in children))
        return node

    return [value(tree, row) for row in rows]
