"""What other tools call the functions of a formula, and the formula as it is shown back."""

from dataclasses import replace

from mathcore.algebra.expressions import to_formula
from mathcore.grammar import tree
from mathcore.grammar.column_formulas import Text
from mathcore.grammar.tree import Call, Expression, Name
from mathcore.worked import Formula

SUMMARIES = ("sum", "mean", "median", "sd", "min", "max")
OPTIONS = {
    **{name: ["skipna", "by"] for name in SUMMARIES},
    "log": ["base"],
    "round": ["digits"],
    "paste": ["sep"],
    "cut": ["bins", "breaks", "labels", "right"],
    "qcut": ["q", "labels"],
}
SPELLINGS = {
    spelling: name
    for name, spellings in {
        "ceiling": "ceil",
        "number": "as.numeric float",
        "trunc": "as.integer",
        "code": "codes",
        "power": "pow",
        "mean": "average avg",
        "sd": "std stdev stdev.s",
        "min": "pmin minimum least",
        "max": "pmax maximum greatest",
        "weekday": "day_name weekdays dayname",
        "month_name": "months monthname",
        "date": "as.date",
        "length": "len nchar",
        "concat": "concatenate paste0",
        "if": "ifelse if_else iif where ifs case_when",
        "missing": "is.na isna isnull isnan isblank",
        "present": "notna notnull",
        "coalesce": "fillna ifnull replace_na iferror",
        "recode": "replace",
        "switch": "map",
    }.items()
    for spelling in spellings.split()
}


def as_read(node: Expression) -> Formula:
    """The formula, typeset with the one name that each function has here."""

    def plain(node: Expression) -> Expression:
        match node:
            case Text(text):
                return Name(f"“{text}”")
            case Call("log", (only,)):
                return Call.of("ln", only)
            case Call(name):
                return replace(node, function=SPELLINGS.get(name, name))
        return node

    return to_formula(tree.transform(node, plain))
