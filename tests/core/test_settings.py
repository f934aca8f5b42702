import errno

import pytest

from cutline.core.errors import CutlineError, plain_os_errors
from cutline.core.folders import LibraryFolder
from cutline.core.settings import load_settings


def test_a_variable_overrides_the_file_which_overrides_the_default(tmp_path, monkeypatch):
    assert load_settings(tmp_path).query_rows == 10_000
    (tmp_path / "settings.toml").write_text('query_rows = 5\nheap_mb = 512\nlanguages = ["fr"]', "utf-8-sig")
    monkeypatch.setenv("CUTLINE_HEAP_MB", "2048")
    monkeypatch.setenv("CUTLINE_LANGUAGES", "es, ca")
    monkeypatch.setenv("CUTLINE_QUERY_ROWS", "")
    settings = load_settings(tmp_path)
    assert (settings.query_rows, settings.heap_mb, settings.languages) == (5, 2048, ("es", "ca"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("heap = 512", r"settings\.toml, heap: there is no such setting"),
        ("heap_mb = 1", r"settings\.toml, heap_mb: .* 256"),
        ("query_seconds = inf", r"settings\.toml, query_seconds: .*finite"),
        ('maven_mirror = "example.invalid"', r"maven_mirror: it must be an address that starts with http"),
        ('style = "my style"', r"style: it must be a style's name"),
        ("\nstyle = ap", r"settings\.toml is not valid TOML: .*line 2"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, monkeypatch, text, message):
    monkeypatch.delenv("CUTLINE_MAVEN_MIRROR", raising=False)
    (tmp_path / "settings.toml").write_text(text)
    with pytest.raises(CutlineError, match=message):
        load_settings(tmp_path)


def test_a_bad_variable_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("CUTLINE_DEVICE", "abacus")
    with pytest.raises(CutlineError, match=r"^CUTLINE_DEVICE: .*'cpu'"):
        load_settings(tmp_path)


def test_a_given_library_overrides_the_variable(tmp_path, monkeypatch):
    monkeypatch.setenv("CUTLINE_LIBRARY", str(tmp_path / "usual"))
    assert [LibraryFolder.at(given).path.name for given in (None, tmp_path / "given")] == ["usual", "given"]


def test_a_library_is_created_on_first_use_and_keeps_its_id(tmp_path):
    library = LibraryFolder.at(tmp_path / "new" / "library")
    assert not library.exists
    assert library.identity() == library.identity() != LibraryFolder.at(tmp_path / "other").identity()


def test_a_file_is_no_library(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(CutlineError, match="is a file, not a folder"):
        LibraryFolder.at(tmp_path / "file").identity()


def test_failures_of_the_file_system_get_one_sentence(tmp_path):
    with pytest.raises(CutlineError, match=r"^Cannot use .*absent: No such file"), plain_os_errors():
        (tmp_path / "absent").read_text()
    with pytest.raises(CutlineError, match=r"disk filled up while writing out\.jsonl"), plain_os_errors():
        raise OSError(errno.ENOSPC, "No space left on device", "out.jsonl")
