import csv
import io

import numpy as np
import pytest

from mathcore.algebra.expressions import evaluate
from mathcore.evolution.nodes import KINDS
from mathcore.grammar.expressions import parse_expression
from tests.support import program_oracle as oracle
from webapp.pages.optimisation.genetic_programming import GeneticProgramming

PAGE = "/lessons/genetic-programming"
EXAMPLES = {example.title: example.query for example in GeneticProgramming.examples}
NEEDS_MEMORY = EXAMPLES["Needs memory: the change since the last row"]
WITHOUT_MEMORY = EXAMPLES["The same without memory"]


def rows_of(query):
    rows = csv.DictReader(io.StringIO(query["data"]))
    return [{name: float(text) for name, text in row.items()} for row in rows]


@pytest.mark.parametrize("title", [t for t, query in EXAMPLES.items() if query != WITHOUT_MEMORY])
def test_each_example_is_solved_by_its_own_seed(ask, title):
    query = EXAMPLES[title]
    reply, rows = ask(PAGE, **query), rows_of(query)
    found = oracle.outputs(reply["answer"]["tree"], rows, reply["answer"]["slots"])
    misses = np.subtract(found, [row[query["target"]] for row in rows])
    assert reply["outcome"] == "ok"
    assert np.sqrt(np.mean(misses**2)) <= float(query.get("tolerance", 1e-9))


def test_the_memory_example_has_no_formula_without_memory(ask):
    changes = {}
    for row in rows_of(NEEDS_MEMORY):
        changes.setdefault(row["reading"], []).append(row["change"])
    floor = np.sqrt(sum(np.var(each) * len(each) for each in changes.values()) / 12)
    without = ask(PAGE, **WITHOUT_MEMORY)
    assert without["outcome"] == "not-converged"
    assert without["answer"]["error_without_memory"] == pytest.approx(floor)
    assert without["answer"]["error"] >= floor > 1
    answer = ask(PAGE, **NEEDS_MEMORY)["answer"]
    unseen = [{"reading": value} for value in (10, 40, 35)]
    assert oracle.outputs(answer["tree"], unseen, answer["slots"]) == pytest.approx([10, 30, -5])


def test_the_formula_as_text_reads_back(ask):
    answer = ask(PAGE, data="x,y\n1,2\n2,1.5\n3,1.3\n4,1.27\n6,1.1", generations=4)["answer"]
    value = evaluate(parse_expression(answer["formula"], "f", ""), {"x": 7.5}, "f")
    assert [value] == pytest.approx(oracle.outputs(answer["tree"], [{"x": 7.5}]))


def test_every_kind_can_be_ticked_and_run(client):
    query = {**NEEDS_MEMORY, "nodes": [*KINDS], "memory": "shared", "slots": 4, "generations": 3}
    page = client.get(PAGE, query_string=query)
    assert page.status_code == 200
    assert all(f'name="nodes" value="{kind}" checked' in page.text for kind in KINDS)


def test_every_step_is_drawn(client, ask):
    query = {**NEEDS_MEMORY, "generations": 2, "population": 40}
    wanted = {"Selection": 2, "Crossover": 3, "Mutation": 2, "Generation 1": 1, "Generation 2": 1}
    for number, step in enumerate(ask(PAGE, **query)["steps"], 1):
        page = client.get(PAGE, query_string={**query, "step": number})
        assert page.status_code == 200
        if step["title"] in wanted:
            assert page.text.count('id="chart-step-tree') == wanted.pop(step["title"])
    assert not wanted


def test_column_names_stay_text(client):
    data = "<b>$x</b>,\\y{\n1,2\n2,5\n3,10\n4,17"
    page = client.get(PAGE, query_string={"data": data, "step": 2})
    assert page.status_code == 200
    assert "<b>" not in page.text


def test_refusals(refused):
    assert "too few are left" in refused(PAGE, data="x\n1\n2")["table"]
    assert "children" in refused(PAGE, data="x,y\n1,2\n2,3", nodes="recall")["nodes"]


def test_a_small_table_is_told_that_no_rows_test_the_formula(ask):
    reply = ask("/lessons/genetic-programming", data="x,y\n1,2\n2,4\n3,6")
    assert any("none is held out" in notice for notice in reply["notices"])
