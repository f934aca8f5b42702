import errno
import shutil

import pytest

from cutline import CutlineError, Library
from cutline.core.errors import os_failure
from cutline.core.folders import LibraryFolder
from cutline.graph.server.local import LocalServer


def test_a_copy_to_a_full_disk_names_its_target():
    error = OSError(errno.ENOSPC, "No space left on device", "original.jpg", None, "wire/copy.jpg")
    assert "filled up while writing wire/copy.jpg;" in str(os_failure(error))


def test_no_server_is_started_on_a_full_disk(tmp_path, monkeypatch):
    full = shutil.disk_usage(tmp_path)._replace(free=4_096)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    with Library(tmp_path) as library, pytest.raises(CutlineError, match=r"holds the library .* is full"):
        library.caption(vision=False)
    assert LocalServer(LibraryFolder(tmp_path)).process() is None
