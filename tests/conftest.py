"""One real Neo4j serves the whole run, and is emptied for each test that uses it."""

import gc
import os
from contextlib import closing
from functools import cache
from hashlib import sha256
from types import SimpleNamespace

import pytest
from cameras import Tool
from desk import Desk, read_files
from drawings import TINY, data_set, news_captions, regions_file, scene_captions
from editors import Admin
from hypothesis import HealthCheck, settings

from cutline import Library
from cutline.core.folders import LibraryFolder
from cutline.core.progress import silent
from cutline.core.runtime.processes import GC_THRESHOLD, free_port
from cutline.core.settings import Settings
from cutline.graph.database import Database
from cutline.graph.schema import prepare
from cutline.graph.server import launch
from cutline.graph.server.leases import take_lease
from cutline.graph.server.local import LocalServer
from cutline.ingest.formats.photos.exiftool import exiftool_command
from cutline.models.text.taggers import Taggers
from cutline.models.vision import cached_models, loaded_models

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure():
    """Test files run side by side, so each keeps to one core."""
    os.environ["OMP_NUM_THREADS"] = "1"
    gc.set_threshold(GC_THRESHOLD)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The slow folders go first, so that neither core is left to finish one alone.

    The files that change an index go last, because Neo4j then plans every statement again.
    A file stays in one process, and so do all the files that share the trained models.
    """
    training = {item.path for item in items if "trained" in item.fixturenames}
    for item in items:
        group = "trained" if item.path in training else f"{item.path.parent.name}.{item.path.stem}"
        item.add_marker(pytest.mark.xdist_group(group))
    order = {"workers": -3, "e2e": -2, "services": -1, "web": -1, "test_embeddings": 1, "test_schema": 1}
    items.sort(key=lambda item: order.get(item.path.stem, order.get(item.path.parent.name, 0)))


@pytest.fixture(scope="session", autouse=True)
def _no_personal_settings(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("NEO4J_", "CUTLINE_")) and not name.endswith(("_CACHE", "_MIRROR")):
                patch.delenv(name)
        patch.setenv("CUTLINE_RESIDENT", "false")
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.setenv("CUTLINE_LIBRARY", str(tmp_path_factory.mktemp("default-library")))
        yield


@pytest.fixture(scope="session", autouse=True)
def _vision_models_run_once():
    """Many libraries ask the real models about the same words and pictures, and the answers never differ."""
    answers = {}

    def once(inputs, compute):
        if new := {key: one for key, one in inputs if key not in answers}:
            answers.update(zip(new, compute(list(new.values())), strict=True))
        return [answers[key] for key, _ in inputs]

    def text_encoder(*model):
        embed = loaded_models.text_encoder(*model).embed
        return SimpleNamespace(embed=lambda texts: once([((model, one), one) for one in texts], embed))

    def image_captioner(*model):
        def describe(pictures, prompt):
            inputs = [((model, prompt, one.size, sha256(one.tobytes()).digest()), one) for one in pictures]
            return once(inputs, lambda new: loaded_models.image_captioner(*model).describe(new, prompt))

        return SimpleNamespace(describe=describe)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cached_models, "text_encoder", text_encoder)
        patch.setattr(cached_models, "image_captioner", image_captioner)
        yield


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    folder = LibraryFolder(tmp_path_factory.mktemp("server"))
    folder.identity()
    take_lease(folder)
    server = LocalServer(folder)
    with pytest.MonkeyPatch.context() as patch:
        # Its statistics change with each test, so it would plan every statement again each minute.
        patch.setattr(launch, "_CONFIGURATION", launch._CONFIGURATION.replace("interval=60s", "interval=1h"))
        found = server.ensure_running(Settings(maven_mirror=os.environ.get("CUTLINE_MAVEN_MIRROR")), silent)
    yield found
    server.stop()


@pytest.fixture
def empty_database(address):
    database = Database(address, None, "the test server's password")
    with database.session() as session:
        session.run("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS").consume()
    yield database
    database.close()


@pytest.fixture
def database(empty_database):
    prepare(empty_database, "test-library")
    return empty_database


@pytest.fixture
def outside_server(empty_database, address, monkeypatch):
    """Libraries and commands use the run's server, emptied, instead of starting their own."""
    monkeypatch.setenv("NEO4J_URI", address.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", address.password)


@pytest.fixture
def desk(outside_server, tmp_path):
    desk = Desk(Library(tmp_path / "library"), tmp_path)
    yield desk
    desk.library.close()


@pytest.fixture
def admin(desk):
    admin = Admin(desk.library.path)
    yield admin
    admin.state.close()


@pytest.fixture
def gate(tmp_path, monkeypatch):
    """An admin whose Neo4j is down."""
    monkeypatch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{free_port()}")
    monkeypatch.setenv("NEO4J_PASSWORD", "unused")
    monkeypatch.setenv("CUTLINE_UPLOAD_MB", "3")
    with closing((admin := Admin(tmp_path / "library")).state):
        yield admin


@pytest.fixture
def editor(admin):
    return admin.editor("day desk")


@pytest.fixture(scope="session")
def taggers():
    conda, maven = (os.environ.get(f"CUTLINE_{name}_MIRROR") for name in ("CONDA", "MAVEN"))
    return Taggers(Settings(conda_mirror=conda, maven_mirror=maven), silent)


@pytest.fixture(scope="session")
def exiftool():
    with closing(Tool(exiftool_command(os.environ.get("CUTLINE_CONDA_MIRROR"), silent))) as tool:
        yield tool


@pytest.fixture
def write(exiftool):
    return exiftool.write


@pytest.fixture
def read(exiftool):
    return lambda *paths, **options: read_files(paths, "desk", exiftool.command, **options)


@pytest.fixture(scope="session")
def scenes(tmp_path_factory):
    return data_set(tmp_path_factory.mktemp("scenes"), scene_captions)


@pytest.fixture(scope="session")
def news(tmp_path_factory):
    return data_set(tmp_path_factory.mktemp("news"), news_captions)


@pytest.fixture(scope="session")
def trained(tmp_path_factory, scenes, news):
    """Gives the report of each kind of tiny model, trained on first need in a library with no graph."""
    library = Library(tmp_path_factory.mktemp("trained"))
    recipes = {
        "template": lambda **more: library.train_template(news, epochs=60, **more),
        "interpret-ic": lambda **more: library.train_masked(scenes, epochs=30, **more),
        "paper-mask": lambda **more: library.train_masked(scenes, epochs=30, preset="paper", **more),
        "base-ic": lambda **more: library.train_masked(scenes, epochs=30, architecture="base-ic", **more),
        "regions": lambda **more: library.train_masked(
            scenes,
            epochs=30,
            architecture="base-ic",
            features="regions",
            regions=regions_file(scenes),
            **more,
        ),
    }

    @cache
    def report(name):
        with pytest.MonkeyPatch.context() as patch:
            patch.delenv("NEO4J_URI", raising=False)  # That server is the calling test's.
            return recipes[name](name=name, **TINY)

    return report
