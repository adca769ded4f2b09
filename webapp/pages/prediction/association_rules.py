"""Association rules, by Apriori."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from mathcore.columns import CATEGORY, Role
from mathcore.columns.roles import unused_notice
from mathcore.columns.rows import missing_rows_notice
from mathcore.errors import AmbiguityError, Choice, InputError, quoted
from mathcore.formatting.numbers import Fixed
from mathcore.numerics.weights import ratio
from mathcore.prediction import Baskets, association_rules, layouts
from mathcore.prediction.apriori import CONFIDENCE, SIZE, SUPPORT, Associations, Level, Rule
from mathcore.wording import listed, named
from mathcore.worked import Calculation, Formula, Notice, Table, Value
from webapp.charts import Chart, Colour, Line, Points
from webapp.charts.bars import bar_chart
from webapp.datasets.dataset import Dataset
from webapp.datasets.tallied import shares_of
from webapp.lessons.blocks import Answer, Block, Heading, Listing, Prose, Steps
from webapp.lessons.curriculum import Course, Topic
from webapp.lessons.data_input import DataInput, UnusedField
from webapp.lessons.fields import ChoiceField, Field, Group, Inputs, NumberField, Query
from webapp.lessons.fields.typed_data import BasketsField
from webapp.lessons.lesson import Example, Lesson, attributes

_MOST_SENTENCES, _MOST_LISTED, _MOST_DRAWN, _MOST_RETURNED = 5, 25, 200, 5000
_KEYS = "antecedent", "consequent", "support", "confidence", "lift"
_CLOTHES = "t-shirt, shorts\n" * 2 + "suit, black shoes\n" * 2
_CLOTHES += "socks, underwear\n" * 3 + "t-shirt, socks"
_MOST_CELLS, _MOST_DIFFERENT = 3_000_000, 150_000
_BASKET = Role("basket", "Basket or order", CATEGORY, names=layouts.BASKET_NAMES, identifiers=True)
_ITEM = Role("item", "Item", CATEGORY, names=layouts.ITEM_NAMES, identifiers=True)
_COLUMNS = Role("columns", "Columns", CATEGORY, most=1000)
_SOURCE = ChoiceField(
    "source",
    "A table holds",
    {
        "typed": "Decide from the data",
        "long": "A basket and an item in each row",
        "lists": "A list in each row",
        "attributes": "Ticks or categories",
    },
    default="typed",
    reshapes=True,
)
_NO_SOURCE = UnusedField("source", _SOURCE.label, ["source"])
_TYPED = BasketsField(
    "baskets",
    "Baskets",
    lines=8,
    default=_CLOTHES,
    hint="One to a line, with commas between items. These go into the link, so give private or "
    "long data as a table.",
)
_DATA = DataInput(
    [_BASKET, _ITEM, _COLUMNS],
    [_TYPED],
    max_rows=1_000_000,
    takes_shares=True,
    hint="Up to a million rows and three million cells. "
    "Whole rows can hold up to 150,000 different values.",
)
_BARS = Group(
    "Keep rules with",
    [
        NumberField.of(SUPPORT, hint="The share of all baskets that hold the whole rule."),
        NumberField.of(CONFIDENCE, hint="How often the rule is right when it applies."),
        NumberField.of(SIZE, hint="Up to 20. A very long search stops with what it has found."),
    ],
)
_GROCERIES = (
    "bread, butter, jam\nbread, butter\nbread, butter, milk\nbread, milk\ntea, milk\n"
    "bread, butter, jam, tea\ntea, milk, bread\nbread, butter, jam, milk\ntea, milk, eggs\nmilk"
)


class AssociationRules(Lesson[Associations]):
    slug = "association-rules"
    title = "Association rules"
    summary = "Which items turn up together: Apriori, with support, confidence and lift."
    intro = (
        "People who buy this also buy that. Apriori finds such rules without trying every set of "
        "items: a set can be common only if all its parts are, so it builds up from single items "
        "to pairs and beyond, dropping the rare ones as it goes."
    )
    topic = Topic.DATA_MINING
    position = 50
    synonyms = (
        "apriori, market basket, frequent itemsets, itemset, support and confidence, minimum "
        "support, lift, bought together, buy together, also buy, frequent patterns, transactions, "
        "shopping basket, beer and diapers, bread and milk"
    )
    courses = {Course.DATA_MINING: 70}
    checkable = {
        "confidence": "confidence",
        "support": "support",
        "lift": "lift",
        "itemset_count": "itemset count",
        "rule_count": "rule count",
    }
    examples = (
        Example("Groceries", {"baskets": _GROCERIES, "support": "0.3", "confidence": "0.7"}),
        Example("Clothes", {"baskets": _CLOTHES, "support": "0.25"}),
        Example(
            "The Customers table",
            {"source": "attributes", "table": "customers", "support": "0.25", "confidence": "0.8"},
        ),
    )

    def form(self, query: Query) -> Sequence[Group]:
        return Group("", _data_fields(query)), _BARS

    def solve(self, inputs: Inputs) -> Calculation[Associations]:
        baskets = yield from _read_baskets(inputs)
        limits = (inputs[key] for key in ("support", "confidence", "size"))
        return (yield from association_rules.worked(baskets, *limits))

    def answer(self, result: Associations) -> Mapping[str, Value]:
        best = {key: getattr(result.rules[0], key) if result.rules else None for key in _KEYS[2:]}
        return best | {
            **attributes(result, "baskets", "complete"),
            "itemset_count": len(result.itemsets),
            "rule_count": len(result.rules),
            "itemsets": [{"items": a, "count": b, "support": c} for a, b, c in _itemsets(result)],
            "rules": [attributes(rule, *_KEYS) for rule in result.rules[:_MOST_RETURNED]],
        }

    def show(self, result: Associations, inputs: Inputs, query: Query) -> Iterator[Block]:
        rules = result.rules
        if rules:
            best = _sentence(rules[0])
            yield Answer([Formula(r"$left \rightarrow $right", **best.values)], best)
            yield _scatter(rules[:_MOST_DRAWN])
        else:
            lower = "confidence" if len(result.itemsets) > len(result.levels[0].frequent) else ""
            text = Prose("No rule clears both bars. Lower the least $bar.", bar=lower or "support")
            yield Answer([Formula(r"\text{No rules}")], text)
        yield _levels(result)
        if rules[1:]:
            yield Heading("The next strongest, in words")
            yield from map(_sentence, rules[1:_MOST_SENTENCES])
        if rules:
            yield _listing("rules", "Rules, by lift", _table(rules[:_MOST_RETURNED]), len(rules))
        sets = Table(["Items", "Baskets", "Support"], _itemsets(result))
        if sets.rows:
            yield _listing("itemsets", "Frequent sets", sets, len(result.itemsets))
        yield Steps(draw=_stage)


def _stage(at: Level | Rule | list[Rule]) -> list[Chart]:
    if isinstance(at, list):
        return [_scatter(at[:_MOST_DRAWN])] if at else []
    return [_candidates(at) if isinstance(at, Level) else _lift(at)]


def _data_fields(query: Query) -> Sequence[Field]:
    source = _SOURCE.text(query) or "typed"
    data = _DATA if source == "typed" else replace(_DATA, default="customers")
    if (table := data.peek(query)) is None:
        return [*data.fields(query), _SOURCE if data.table.is_given(query) else _NO_SOURCE]
    layout = _layout(table, source)
    if layout in ("lists", "attributes"):
        names = layouts.item_columns(table.headings(), table.preview, layout == "lists")
        return [*replace(data, roles=[_COLUMNS]).fields(query, {"columns": names}), _SOURCE]
    return [*replace(data, roles=[_BASKET, _ITEM]).fields(query), _SOURCE]


def _read_baskets(inputs: Inputs) -> Calculation[Baskets]:
    table: Dataset | None = inputs["table"]
    if table is None:
        return Baskets.of(inputs["baskets"].baskets)
    if not (layout := _layout(table, inputs["source"])):
        choices = [Choice(_SOURCE.choices[key], {"source": key}) for key in ("long", "attributes")]
        question = "What does each row hold? Set source to long or attributes."
        raise AmbiguityError("source", question, choices, table.preview())
    if layout != "long":
        return (yield from _from_rows(table, inputs["columns"], layout == "lists"))
    (basket,), (item,) = (yield from replace(_DATA, roles=[_BASKET, _ITEM]).choose(inputs)).values()
    is_outline = layouts.is_outline(table.categories(basket, ordered=False))
    # In an outline, a row with no item may still be the one that names its order.
    both, may_lack = [basket, item], [basket, item] if is_outline else []
    rows = yield from table.complete_rows((), both, "item", may_lack=may_lack, ordered=False)
    if len(gaps := rows.numbers[rows.categories[item].codes < 0]):
        yield missing_rows_notice(gaps, table.rows, [item])
    if is_outline:
        yield Notice(f"A row with no {quoted(basket)} is counted with the one above it.")
    shares = shares_of(table, rows.places)
    return Baskets.from_pairs(rows.categories[basket], rows.categories[item], is_outline, shares)


def _layout(table: Dataset, source: str) -> str | None:
    return layouts.basket_layout(table.headings(), table.preview) if source == "typed" else source


def _from_rows(table: Dataset, chosen: Sequence[str], lists: bool) -> Calculation[Baskets]:
    names = chosen or layouts.item_columns(table.headings(), table.preview, lists)
    if len(names) * table.rows > _MOST_CELLS:
        raise InputError("columns", f"This passes {_MOST_CELLS:,} cells. Tick fewer columns.")
    if not chosen:
        rest = unused_notice([each for each in table.headings() if each.name not in names])
        yield Notice(f"Each row is a basket, with items from {named(names)}. {rest}".strip())
    yield from map(Notice, table.notices(names, labels=names))
    columns, different = {}, 0
    for name in names:
        columns[name] = yield from table.labels(name, "columns", ordered=False)
        if (different := different + len(columns[name].labels)) > _MOST_DIFFERENT:
            cause = f"These columns hold over {_MOST_DIFFERENT:,} different values."
            raise InputError("columns", f"{cause} Tick fewer, or give one item to a row.")
    amounts = None if set(names) <= set(table.names("number")) else False
    baskets = yield from Baskets.from_columns.worked(columns, lists, amounts, _MOST_CELLS)
    return baskets.weigh(shares_of(table))


def _table(rules: Sequence[Rule]) -> Table:
    rows = [[getattr(rule, key) for key in _KEYS] for rule in rules]
    return Table(["If", "Then", "Support", "Confidence", "Lift"], rows)


def _itemsets(result: Associations) -> list[list[Value]]:
    first = islice(result.itemsets.items(), _MOST_RETURNED)
    return [[items, count, ratio(count, result.baskets)] for items, count in first]


def _listing(name: str, title: str, table: Table, count: int) -> Listing:
    text = "These are the first $shown of $count. The download has $kept."
    note = Prose(text, shown=_MOST_LISTED, count=count, kept=len(table.rows))
    shown = Table(table.columns, table.rows[:_MOST_LISTED])
    return Listing(name, title, shown, note if count > _MOST_LISTED else None, table)


def _listed(items: Sequence[Any]) -> str:
    return listed(list(map(str, items)), most=len(items))


def _sentence(rule: Rule) -> Prose:
    text = "Of the baskets with $left, $both in $count also have $right. That is "
    if rule.lift == 1:
        text += "the same rate as in all baskets, so the rule tells you nothing."
    else:
        text += "$lift times the rate in all baskets"
        text += "." if rule.lift > 1 else ", so they tend to avoid each other."
    sides = {"left": _listed(rule.antecedent), "right": _listed(rule.consequent)}
    return Prose(text, both=rule.both, count=rule.left, lift=Fixed.of(float(rule.lift), 2), **sides)


def _scatter(rules: Sequence[Rule]) -> Chart:
    expected = [float(rule.expected) for rule in rules]
    return Chart(
        name="lift",
        title="The strongest rules, against chance",
        description="One point for each rule. The further above the line, the greater its lift.",
        data=_table(rules),
        marks=[
            Line([0, 1], [0, 1], colour=Colour.MUTED, label="Lift 1", dashed=True, width=1.2),
            Points(expected, [float(rule.confidence) for rule in rules], label="Rule", opacity=0.7),
        ],
        x_label="Share of all baskets with the right side",
        y_label="Confidence",
    )


def _levels(result: Associations) -> Chart:
    return bar_chart(
        [level.size for level in result.levels],
        {
            "Counted": [level.counted for level in result.levels],
            "Frequent": [len(level.frequent) for level in result.levels],
        },
        name="levels",
        title="The search, level by level",
        description="How many sets of each size were counted, and how many proved frequent.",
        x_label="Items in the set",
        y_label="Sets",
        colours=[Colour.ORANGE, Colour.BLUE],
    )


def _candidates(level: Level) -> Chart:
    counts = {"+".join(map(str, items)): count or 0 for items, count in level.listed}
    return bar_chart(
        list(counts),
        {"Baskets": list(counts.values())},
        name="candidates",
        title=f"Candidates at level {level.size}",
        description="Sets that reach the line are frequent. Pruned ones have no bar.",
        x_label="Set",
        reference=("Needed", level.needed),
        wide=True,
    )


def _lift(rule: Rule) -> Chart:
    return bar_chart(
        ["All", f"With {_listed(rule.antecedent)}"],
        {"Share": [rule.expected, rule.confidence]},
        name="rule",
        title=f"How often baskets hold {_listed(rule.consequent)}",
        description="Lift is the height of the second bar over that of the first.",
        x_label="Baskets",
    )
