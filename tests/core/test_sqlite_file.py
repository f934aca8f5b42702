from concurrent.futures import ThreadPoolExecutor

from cutline.core.sqlite_file import SqliteFile


def test_another_thread_may_use_and_close_it(tmp_path):
    file = SqliteFile(tmp_path / "values.sqlite")
    with ThreadPoolExecutor(1) as pool:
        pool.submit(file.put, "kind", "key", b"value").result()
        pool.submit(file.close).result()
    assert SqliteFile(tmp_path / "values.sqlite").kept("kind", "key") == b"value"
