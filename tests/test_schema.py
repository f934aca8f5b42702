import json
from pathlib import Path

import pytest

from cutline.core.errors import CutlineError
from cutline.graph import dump
from cutline.graph.schema import FORMAT, MIGRATIONS, prepare


def stamp(database):
    [found] = database.read("stamp_read")
    return found["library"], found["format"]


def test_an_empty_database_is_stamped_once(empty_database):
    for _ in range(2):
        prepare(empty_database, "first")
    assert stamp(empty_database) == ("first", FORMAT)


def test_another_librarys_database_is_refused(database):
    with pytest.raises(CutlineError, match=r"belongs to another library.*test-library"):
        prepare(database, "second")


def test_a_database_with_other_data_is_left_alone(empty_database):
    with empty_database.session() as session:
        session.run("CREATE (:Invoice)").consume()
    with pytest.raises(CutlineError, match="holds other data"):
        prepare(empty_database, "first")
    assert stamp(empty_database) == (None, None)


def test_a_newer_format_is_refused(database):
    database.write("stamp_set", properties={"format": FORMAT + 1})
    with pytest.raises(CutlineError, match="upgrade Cutline"):
        prepare(database, "test-library")
    assert stamp(database) == ("test-library", FORMAT + 1)


def test_migrations_run_in_order_and_resume_after_a_failure(database):
    ran = []

    def fail(_):
        raise CutlineError("interrupted")

    migrations = {FORMAT: lambda _: ran.append("first"), FORMAT + 1: fail}
    with pytest.raises(CutlineError, match="interrupted"):
        prepare(database, "test-library", FORMAT + 2, migrations)
    assert stamp(database)[1] == FORMAT + 1
    migrations[FORMAT + 1] = lambda _: ran.append("second")
    prepare(database, "test-library", FORMAT + 2, migrations)
    assert (ran, stamp(database)[1]) == (["first", "second"], FORMAT + 2)


def test_every_earlier_format_has_a_migration():
    assert sorted(MIGRATIONS) == list(range(1, FORMAT))


def test_a_library_of_format_1_opens_whole(desk, empty_database):
    prepare(empty_database, desk.library._workspace.folder.identity(), 1)
    stored = (Path(__file__).parent / "stored" / "format-1.jsonl").read_text("utf-8")
    rows = [json.loads(line) for line in stored.splitlines()]
    list(dump.load(empty_database, rows))
    with empty_database.session() as session:
        session.run("DROP INDEX post_shooter").consume()
    assert desk.library.status()["format"] == FORMAT
    now = list(dump.dump(empty_database))
    assert len(now) == len(rows)
    for name, properties, *_ in rows:
        assert any(row[0] == name and properties.items() <= row[1].items() for row in now)
    draft = json.loads(desk.column("MATCH (p:Post {id: 'u'}) RETURN p.draft")[0])["caption"]
    assert desk.library.export(batch="regatta", drafts=True, output=desk.folder / "out.json").written == 1
    assert json.loads((desk.folder / "out.json").read_text()) == [{"image_id": "u", "caption": draft}]
    assert [row.caption for row in desk.library.caption(vision=False)] == [draft]
    assert empty_database.read("burst", shooter="x", since=0, until=1, limit=1) == []
