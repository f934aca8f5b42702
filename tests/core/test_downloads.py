import asyncio
import base64
import hashlib
import io
import socket
import tarfile

import pytest
from file_server import serving

from cutline.core.errors import CutlineError
from cutline.core.progress import silent
from cutline.core.runtime.conda import Package, unpacked
from cutline.core.runtime.download import download, retrying_session
from cutline.core.runtime.maven import maven_repository
from cutline.graph.server import neo4j_jars

JARS = {"/repo/org/test/one.jar": b"first", "/repo/org/test/two.jar": b"second"}


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def maven_settings(home, mirror_of, url, extra=""):
    file = home / ".m2" / "settings.xml"
    file.parent.mkdir(exist_ok=True)
    file.write_text(
        f'<settings xmlns="urn:test"><mirrors><mirror><id>desk</id><mirrorOf>{mirror_of}</mirrorOf>'
        f"<url>{url}</url></mirror></mirrors>{extra}</settings>"
    )
    return file


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A user with an empty cache, for whom Neo4j is two small jars."""
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("CUTLINE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    pins = (f"{path.removeprefix('/repo/')}\t{sha256(data)}\n" for path, data in JARS.items())
    (tmp_path / "jars.tsv").write_text("".join(pins))
    monkeypatch.setattr(neo4j_jars, "files", lambda _: tmp_path)
    return tmp_path


def test_jars_come_from_the_mirror_setting_once(home):
    steps = []
    with serving(JARS) as server:
        maven_settings(home, "*", f"{server.url}/overridden")
        folder = neo4j_jars.jar_folder(f"{server.url}/repo/", lambda *step: steps.append(step))
        assert neo4j_jars.jar_folder(f"{server.url}/repo", silent) == folder
    assert {jar.name: jar.read_bytes() for jar in folder.iterdir()} == {
        "one.jar": b"first",
        "two.jar": b"second",
    }
    assert len(server.requests) == 2
    assert steps[-1] == ("Fetching Neo4j", 2, 2)


def test_an_interrupted_fetch_gets_only_what_is_missing(home):
    with serving(JARS) as server:
        folder = neo4j_jars.jar_folder(f"{server.url}/repo", silent)
        (folder / "two.jar").rename(folder / "two.jar.0.part")
        neo4j_jars.jar_folder(f"{server.url}/repo", silent)
    assert [path for path, _ in server.requests[2:]] == ["/repo/org/test/two.jar"]
    assert sorted(jar.name for jar in folder.iterdir()) == ["one.jar", "two.jar"]


def test_the_users_maven_mirror_and_its_login_are_honoured(home, monkeypatch):
    monkeypatch.setenv("TEST_SECRET", "test")
    login = "<servers><server><id>desk</id><username>me</username><password>${env.TEST_SECRET}</password></server></servers>"  # noqa: E501
    with serving(JARS) as server:
        maven_settings(home, "central", f"{server.url}/repo", login)
        neo4j_jars.jar_folder(None, silent)
    assert sorted(server.requests) == [
        (path, f"Basic {base64.b64encode(b'me:test').decode()}") for path in JARS
    ]


@pytest.mark.parametrize(
    ("mirror_of", "used"),
    [("*", True), ("external:*", True), ("a, central", True), ("*,!central", False), ("a", False)],
)
def test_only_a_mirror_of_central_counts(tmp_path, mirror_of, used):
    central = maven_repository(tmp_path / "absent.xml")
    found = maven_repository(maven_settings(tmp_path, mirror_of, "https://example.invalid"))
    assert found == (("https://example.invalid", None) if used else central)


def test_broken_maven_settings_are_named(tmp_path):
    with pytest.raises(CutlineError, match=r"settings\.xml is not valid XML .*line 1"):
        maven_repository(maven_settings(tmp_path, "*", "<"))


@pytest.mark.parametrize(
    ("served", "cause"), [({"/a": b"altered"}, "expected SHA-256"), ({}, "answered 404")]
)
def test_a_bad_download_leaves_no_file(home, served, cause):
    (home / "out").mkdir()
    with serving(served) as server, retrying_session() as session, pytest.raises(CutlineError, match=cause):
        download(session, f"{server.url}/a", sha256(b"original"), home / "out" / "a", "a test file")
    assert list((home / "out").iterdir()) == []


def test_an_unreachable_mirror_gets_one_sentence_without_its_password(home):
    with (
        socket.socket() as closed,
        pytest.raises(CutlineError, match=r"out of reach.*cutline setup") as caught,
    ):
        closed.bind(("127.0.0.1", 0))
        neo4j_jars.jar_folder(f"http://me:test-secret@127.0.0.1:{closed.getsockname()[1]}", silent)
    assert "test-secret" not in str(caught.value)


def test_a_conda_package_is_unpacked_from_the_mirror_once(home):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:bz2") as tar:
        tar.addfile(tarfile.TarInfo("bin/tool"))
    package = Package("a test tool", "noarch/tool-1-0.tar.bz2", sha256(archive.getvalue()))
    with serving({f"/{package.path}": archive.getvalue()}) as server:
        assert (unpacked(package, server.url, silent) / "bin" / "tool").exists()
        unpacked(package, server.url, silent)
    assert len(server.requests) == 1


def test_exiftool_is_unpacked_without_the_names_that_windows_refuses(home):
    archive, names = io.BytesIO(), ["bin/tool", "lib/Image/Tool.pm", "man/man3/Image::Tool.3"]
    with tarfile.open(fileobj=archive, mode="w:bz2") as tar:
        for name in names:
            tar.addfile(tarfile.TarInfo(name))
    package = Package("a test tool", "noarch/tool-1-0.tar.bz2", sha256(archive.getvalue()))

    async def in_a_notebook():
        return unpacked(package, server.url, silent)

    with serving({f"/{package.path}": archive.getvalue()}) as server:
        folder = asyncio.run(in_a_notebook())
    assert (
        sorted(one.relative_to(folder).as_posix() for one in folder.rglob("*") if one.is_file()) == names[:2]
    )


def test_every_pinned_jar_has_its_own_name_and_a_hash():
    pins = [
        line.split("\t")
        for line in neo4j_jars.files(neo4j_jars.__package__).joinpath("jars.tsv").read_text().splitlines()
    ]
    assert len({path.rpartition("/")[2] for path, _ in pins}) == len(pins)
    assert {len(bytes.fromhex(digest)) for _, digest in pins} == {32}
