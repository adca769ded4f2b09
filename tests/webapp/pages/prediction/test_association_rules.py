import pytest

PAGE = "/lessons/association-rules"


def test_an_explosion_of_sets_is_an_outcome(ask):
    result = ask(PAGE, baskets=",".join(f"i{n}" for n in range(60)))
    assert result["outcome"] == "incomplete"
    assert result["answer"]["rule_count"] > 0


@pytest.mark.parametrize(
    "query",
    [
        {"baskets": "a, b, b\n\na\nb, c\na, b"},
        {"source": "long", "data": "order,item\n1,a\n1,b\n1,b\n2,a\n3,b\n3,c\n4,a\n4,b"},
        {"source": "lists", "data": 'id,items\n1,"a, b"\n2,a\n3,"b,c"\n4,"b, a"'},
        {"source": "lists", "data": "one,two\na,b\na,\nc,b\nb,a", "read_header": "yes"},
        {"source": "attributes", "data": "a,b,c\n1,1,0\n1,0,0\n0,1,1\n1,1,0"},
    ],
)
def test_each_layout_gives_the_same_sets(ask, query):
    answer = ask(PAGE, **query)["answer"]
    counts = {"".join(sorted(each["items"])): each["count"] for each in answer["itemsets"]}
    assert (answer["baskets"], counts) == (4, {"a": 3, "b": 3, "c": 1, "ab": 2, "bc": 1})


def test_rules_of_a_table_are_its_conditional_probabilities(ask):
    rules = ask(PAGE, source="attributes", table="customers")["answer"]["rules"]
    found = {(*rule["antecedent"], *rule["consequent"]): rule["confidence"] for rule in rules}
    assert found["student=yes", "buys_computer=yes"] == 6 / 7


@pytest.mark.parametrize("slug", ["association-rules", "bayes", "markov-chain", "slope-one"])
def test_every_step_of_every_example_opens(client, slug):
    listed = next(each for each in client.get("/lessons.json").json if each["slug"] == slug)
    for url in listed["examples"]:
        count = len(client.get(url.replace("?", ".json?", 1)).json["steps"])
        pages = [client.get(f"{url}&step={step + 1}") for step in range(count)]
        assert {page.status_code for page in pages} == {200}
        assert 'id="chart-step-' in pages[-1].text


def test_a_pruned_set_names_its_rare_part(client):
    assert "pruned, since {milk, butter} is not frequent" in client.get(PAGE).text


def test_a_filter_leaves_out_whole_baskets(ask):
    data = "order,item\np,a\nq,b\nq,\nr,b\nr,c"
    answer = ask(PAGE, source="long", data=data, where="order!=p")["answer"]
    counts = {"".join(each["items"]): each["count"] for each in answer["itemsets"]}
    assert (answer["baskets"], counts) == (2, {"b": 2, "c": 1, "bc": 1})


def test_an_order_named_on_a_row_with_no_item_keeps_the_rows_below_it(ask):
    result = ask(PAGE, source="long", data="order,item\np,a\n,b\nq,\n,b\n,c\nr,a")
    counts = {"".join(sorted(x["items"])): x["count"] for x in result["answer"]["itemsets"]}
    assert counts == {"a": 2, "b": 2, "c": 1, "ab": 1, "bc": 1}
    assert "1 of 6 rows has no “item”, and is left out: row 3." in result["notices"]
