"""Something to open each page on, for a table that nobody has written examples for."""

from mathcore.grammar.questions import spell_column
from mathcore.tables import Column, Source
from mathcore.tables.categories import Bin
from webapp.lesson import Example

_FEW_CATEGORIES = 12
_FACTS = 3


def question_about(template: str, *columns: Column) -> str:
    return template.format(*(spell_column(column.name) for column in columns))


def suggested(source: Source) -> dict[str, list[Example]]:
    """Columns with few categories come first, and the last of them is the target."""
    plain = [column for column in source.columns if not column.identifier] or source.columns
    few = [column for column in plain if 1 < len(column.order) <= _FEW_CATEGORIES]
    binnable = [column for column in plain if column.kind != "text"]
    target = (few or binnable or plain)[-1]
    others = [column for column in dict.fromkeys([*few, *binnable, *plain]) if column != target]
    other = next((column for column in (*others, *source.columns) if column != target), target)
    rows = source.fetch(source.select(*source.cells).limit(1))
    first = dict(zip(source.columns, rows[0], strict=True)) if rows else {}

    def test(column: Column, exact: bool = False) -> str:
        value = column.order[0] if column.order else first.get(column)
        if value is None:
            return question_about("{} is missing", column)
        return column.spell(value if exact or column.kind == "text" else Bin(None, value))

    conditional = {"q": f"{test(target)} | {test(other)}"}
    pair, about = {"down": other.name, "across": target.name}, {"target": target.name}
    measures = (column.name for column in plain if column.kind == "number" and column != target)
    case = ", ".join(test(column, exact=True) for column in others[:_FACTS] or [other])
    return {
        "": [
            Example("A probability", conditional),
            Example("An entropy", {"q": question_about("H({})", target)}),
        ],
        "rows": [Example("Every row", {"where": ""})],
        "columns": [Example("The first columns", {"columns": ""})],
        "groups": [Example(f"By {target.name}", {"by": target.name, "of": next(measures, "")})],
        "cross": [Example("Two columns", pair)],
        "chi-square": [Example("Two columns", pair)],
        "joint": [Example("Two columns", {"columns": [other.name, target.name]})],
        "information": [Example(f"What predicts {target.name}?", about)],
        "bayes": [Example("A question reversed", conditional)],
        "naive-bayes": [Example(f"Predict {target.name}", about | {"case": case})],
        "tree": [Example(f"Predict {target.name}", about)],
    }
