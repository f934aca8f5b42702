import pytest

from cutline.core.errors import CutlineError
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
