import json
import time

import pytest
from file_server import serving

from cutline.core.errors import CutlineError
from cutline.graph.analytics.user_cypher import MAX_LENGTH, QueryResult, run_query


@pytest.fixture
def query(database):
    with database.session() as session:
        session.run("CREATE (:Thing {n: 1, use: 'a'})-[:NEXT {w: 2}]->(:Thing {n: 2})").consume()
    return lambda cypher, seconds=30, rows=10, **values: run_query(database, cypher, values, seconds, rows)


def test_a_read_gives_columns_and_rows(query):
    found = query("MATCH (t:Thing) WHERE t.n >= $least RETURN t.n AS n ORDER BY n;", least=1)
    assert found == QueryResult(["n"], [{"n": 1}, {"n": 2}], truncated=False)


def test_every_value_fits_in_json(query):
    [row] = query(
        "MATCH path = (a:Thing)-[r]->() RETURN a, r, path, date('2020-05-31') AS day, "
        "point({x: 1, y: 2}) AS spot, duration('P1D') AS span, 0.0 / 0.0 AS nan"
    ).rows
    assert json.loads(json.dumps(row, allow_nan=False)) == {
        "a": {"n": 1, "use": "a"},
        "r": {"w": 2},
        "path": [{"n": 1, "use": "a"}, {"n": 2}],
        "day": "2020-05-31",
        "spot": [1, 2],
        "span": "P1D",
        "nan": None,
    }


def test_all_but_reading_is_refused(query):
    refused = {
        "CREATE (:Thing)": "only read",
        "MATCH (t:Thing) SET t.n = 9 RETURN t": "only read",
        "MATCH (t:Thing) DETACH DELETE t": "only read",
        "CALL () { MERGE (:Thing {n: 3}) } RETURN 1": "only read",
        "CREATE INDEX extra FOR (t:Thing) ON (t.n)": "only read",
        "CALL db.labels()": "procedure",
        "RETURN COLLECT { CALL db.labels() YIELD label RETURN label } AS labels": "procedure",
        "RETURN [x IN [1] | COLLECT { CALL db.labels() YIELD label RETURN label }] AS labels": "procedure",
        "RETURN [x IN [1] | COLLECT { call/**/`db` . `labels`() YIELD label RETURN 1 }] AS l": "procedure",
        "SHOW SETTINGS": "SHOW",
        "SHOW TRANSACTIONS": "SHOW",
        "SHOW USERS": "administration",
        "CREATE USER test SET PASSWORD 'test-password'": "administration",
        "TERMINATE TRANSACTION 'neo4j-transaction-0'": "TERMINATE",
        "USE neo4j RETURN 1": "USE",
        "/* a */ use`neo4j` RETURN 1": "USE",
        "CALL { USE neo4j RETURN 1 AS x } RETURN x": "USE",
        "CYPHER runtime=slotted USE neo4j RETURN 1": "USE",
        "\\u0055SE neo4j RETURN 1": "USE",
        "RETURN 1" + " " * MAX_LENGTH: "at most",
    }
    for cypher, cause in refused.items():
        with pytest.raises(CutlineError, match=f"^Refused: .*{cause}"):
            print(cypher[:80], query(cypher))
    assert query("MATCH (t:Thing) RETURN sum(t.n) AS n").rows == [{"n": 3}]


def test_load_csv_reads_nothing(query, database, tmp_path):
    (tmp_path / "rows.csv").write_text("a,b\n")
    with serving({"/rows.csv": b"a,b\n"}) as server:
        for url in ((tmp_path / "rows.csv").as_uri(), f"{server.url}/rows.csv"):
            load = "LOAD CSV FROM $url AS row RETURN row"
            for cypher in (load, f"RETURN [x IN [1] | COLLECT {{ {load} LIMIT 1 }}] AS rows"):
                with pytest.raises(CutlineError, match="Refused: LOAD CSV"):
                    query(cypher, url=url)
            # The server's own settings are a second guard.
            with pytest.raises(CutlineError), database.session() as session:
                session.run(load, url=url).data()
        assert server.requests == []


def test_keywords_in_strings_and_names_are_harmless(query):
    found = query(
        "MATCH (t:Thing {use: 'a'}) // USE system\nRETURN t.use AS use, 'USE x CREATE' AS a, {use: 1} AS b"
    )
    assert found.rows == [{"use": "a", "a": "USE x CREATE", "b": {"use": 1}}]


def test_the_row_cap_cuts_an_endless_result_short(query):
    found = query("UNWIND range(1, 2000000000) AS n RETURN n", rows=2)
    assert (found.rows, found.truncated) == ([{"n": 1}, {"n": 2}], True)
    assert not query("UNWIND [1, 2] AS n RETURN n", rows=2).truncated


@pytest.mark.parametrize(
    "cypher",
    [
        "UNWIND range(1, 2000000000) AS n RETURN sum(n % 7)",
        # Neo4j cannot interrupt this one, so it is sized to end by itself soon after.
        "RETURN reduce(sum = 0, n IN range(1, 40000000) | sum + n % 7)",
    ],
)
def test_the_time_limit_holds(query, monkeypatch, cypher):
    monkeypatch.setattr(
        "cutline.graph.analytics.user_cypher._GRACE_SECONDS", 0.1 if "reduce" in cypher else 10
    )
    started = time.monotonic()
    with pytest.raises(CutlineError, match=r"time limit of 0\.2 s"):
        query(cypher, seconds=0.2)
    assert time.monotonic() - started < (2 if "reduce" in cypher else 10)
    assert query("RETURN 1 AS n").rows == [{"n": 1}]


@pytest.mark.parametrize(
    ("cypher", "message"),
    [
        ("MATCH (t)\nRETURN nothing", r"`nothing` not defined \(line 2, column 8\)\.$"),
        ("RETURN 1 / 0", "by zero"),
        ("RETURN $absent", "absent"),
        ("RETURN 1; RETURN 2", "one statement"),
        (" ", "empty"),
    ],
)
def test_a_mistake_gets_one_line(query, cypher, message):
    with pytest.raises(CutlineError, match=message) as caught:
        query(cypher)
    assert "\n" not in str(caught.value)
