"""The summary file of a long stored table."""

import pyarrow as pa
import pyarrow.parquet as pq

from webapp.datasets.parquet import duckdb_engine


def test_a_large_table_is_summarised_once_and_the_summary_goes_with_it(
    workings, owner, pets, tmp_path
):
    rows = [("ab"[i % 2], i % 7 or "", i / 8) for i in range(40_000)]
    pets.write_text("kind,n,x\n" + "".join(f"{a},{b},{c}\n" for a, b, c in rows))
    workings("import", pets, "--name=big", "--public")
    counted = [row for row in rows if row[1] and row[1] > 4]
    for fresh_process in (True, False, True):
        if fresh_process:
            duckdb_engine._engine.cache_clear()
        result = owner.get("/tables/big.json?q=kind=a | n>4")
        assert "FROM summary" in result.text
        assert result.json["answer"]["denominator"] == len(counted)
        assert result.json["answer"]["numerator"] == sum(row[0] == "a" for row in counted)
    assert owner.get("/tables/big.json?q=x<100").json["answer"]["numerator"] == 800
    assert len(list(tmp_path.glob("site/tables/*.summary"))) == 1
    assert "belongs to no table" not in workings("prune")
    workings("delete", "big")
    assert not list(tmp_path.glob("site/tables/*"))


def test_a_summary_that_is_lost_damaged_or_of_an_earlier_release_is_made_again(
    workings, owner, pets, tmp_path
):
    rows = [("ab"[i % 2], f"k{i % 41}", f"m{i % 3}", i % 7) for i in range(40_000)]
    pets.write_text("N,n_,x.y,t\n" + "".join(f"{a},{b},{c},{d}\n" for a, b, c, d in rows))
    workings("import", pets, "--name=big", "--public")
    earlier = pa.table({"part": [0]}, metadata={"summaries 2": "[[[0], [], []]]"})
    mishaps = [
        lambda file: file.unlink(),
        lambda file: file.write_text("damaged"),
        lambda file: pq.write_table(earlier, file),
        lambda file: None,
    ]
    for bound, mishap in enumerate(mishaps):
        given = [row for row in rows if row[3] > bound]
        result = owner.get(f"/tables/big.json?q=`x.y`=m2 | t>{bound}")
        assert "FROM summary" in result.text
        assert result.json["answer"]["denominator"] == len(given)
        assert result.json["answer"]["numerator"] == sum(row[2] == "m2" for row in given)
        (file,) = tmp_path.glob("site/tables/*.summary")
        mishap(file)
        if bound:
            duckdb_engine._engine.cache_clear()


def test_a_threshold_and_a_category_outside_the_summary_take_one_pass(workings, owner, pets):
    rows = [(f"a{i % 70}", f"b{i % 71}", i / 8) for i in range(40_000)]
    pets.write_text("a,b,x\n" + "".join(f"{a},{b},{x}\n" for a, b, x in rows))
    workings("import", pets, "--name=big", "--public")
    result = owner.get("/tables/big.json?q=b=b5 | x>1000.5")
    assert result.text.count("FROM data") == 1
    assert result.json["answer"]["denominator"] == sum(x > 1000.5 for *_, x in rows)
    assert result.json["answer"]["numerator"] == sum(x > 1000.5 for _, b, x in rows if b == "b5")
