"""Real workers, Valkey and Neo4j, killed at work. Holding the write lock keeps a chunk in mid-run."""

import os
import stat
import subprocess
import sys
import threading
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest
import redis
from desk import post, save
from drawings import drawing
from worker_processes import CUTLINE, chunks, clear, cypher, graph_of, regatta, start_worker, wait_until

from cutline import Library
from cutline.core.folders import LibraryFolder
from cutline.core.progress import silent
from cutline.core.runtime.processes import is_alive
from cutline.core.runtime.valkey import LocalValkey
from cutline.graph.jobs.heartbeats import SILENCE_SECONDS
from cutline.graph.server.local import LocalServer
from cutline.services.library.workspace import Workspace
from cutline.workers.celery_app import TASK, celery_app
from cutline.workers.supervisor import Supervisor

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs Valkey and POSIX signals")

FAULTY = os.pathsep.join(
    filter(None, [str(Path(__file__).with_name("crashing")), os.environ.get("PYTHONPATH")])
)
POSTS = regatta(540)
OPTIONS = {"only": [str(number) for number in range(1, 540, 40)], "vision": False, "collection": "regatta"}


@dataclass
class Shop:
    library: Library
    file: Path
    captions: list
    graph: object
    workers: list

    @property
    def folder(self):
        return LibraryFolder(self.library.path)

    def staffed(self, count):
        self.workers[:] = [one for one in self.workers if one.poll() is None]
        self.workers += [
            start_worker(self.library, PYTHONPATH=FAULTY) for _ in range(count - len(self.workers))
        ]
        wait_until(lambda: len(self.library.jobs.workers()) >= count)

    def in_mid_chunk(self, fault):
        with self.folder.lock("write"):
            job = self.library.jobs.caption(self.file, **OPTIONS)
            wait_until(lambda: any(one["step"] == "load" for one in chunks(self.library, "running")))
            fault()
        return job

    def finished(self, job):
        job = self.library.jobs.follow(job, timeout=240)
        assert job.state == "done"
        return list(self.library.jobs.captions(job))

    def is_undisturbed(self, job):
        return self.finished(job) == self.captions and graph_of(self.library) == self.graph


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    with Library(folder / "library", on_problem=lambda _: None) as library:
        file = save(folder / "posts.jsonl", POSTS)
        captions = library.caption(file, **OPTIONS)
        assert len(captions) == 14 and all(one.names for one in captions)
        shop = Shop(library, file, captions, graph_of(library), [])
        try:
            yield shop
        finally:
            for worker in shop.workers:
                worker.kill()
                worker.wait()
            library.stop()


@pytest.fixture
def shop(opened):
    clear(opened.library)
    return opened


def test_a_plain_ingest_is_killed(shop):
    command = [CUTLINE, "ingest", shop.file, "--collection", "regatta", "--library", shop.library.path]
    with subprocess.Popen(command) as ingest:
        wait_until(lambda: cypher(shop.library, "MATCH (p:Post) RETURN p.id LIMIT 1"))
        ingest.kill()
    assert ingest.returncode == -9
    assert shop.library.ingest(shop.file, collection="regatta").written <= 40
    assert shop.library.caption(shop.file, **OPTIONS) == shop.captions
    assert graph_of(shop.library) == shop.graph
    assert LocalValkey(shop.folder).process() is None


def test_a_process_that_hangs_is_replaced_and_one_that_waits_is_not(shop, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", FAULTY)
    said, stop, mark = [], threading.Event(), tmp_path / "hangs"
    workspace = Workspace(shop.folder, silent)

    def allow(minutes):
        monkeypatch.setenv("CUTLINE_STALL_MINUTES", str(minutes))
        workspace.reload_settings()

    def say(message):
        said.append(message)
        allow(15)  # The next process needs time to start.

    with closing(workspace):
        (
            worker := threading.Thread(target=Supervisor(workspace, ["ingest"], 1, 1, say).run, args=[stop])
        ).start()
        try:
            with shop.folder.lock("unpack"):
                file = save(tmp_path / "p.jsonl", [post("endless", ["rowing"], title=str(mark))])
                job = shop.library.jobs.ingest(file)
                wait_until(lambda: chunks(shop.library, "running"))
                allow(0.05)
                time.sleep(7)
                assert len(said) == 1
                allow(15)
            wait_until(mark.exists)
            allow(0.05)
            assert shop.library.jobs.follow(job, timeout=240).state == "done"
        finally:
            stop.set()
            worker.join()
    assert said[1:] == ["A process made no progress for 0.05 minutes, and is replaced."]
    assert [one["faults"] for one in chunks(shop.library, "done") if one["step"] == "load"] == [1]
    assert cypher(shop.library, "MATCH (p:Post) RETURN p.id AS id") == [{"id": "endless"}]


def test_a_picture_that_crashes_its_worker_fails_alone(shop, tmp_path):
    for number, name in enumerate(("old", "before", "after")):
        drawing("ball", "grass", number).save(tmp_path / f"{name}.jpg")
    (tmp_path / "fatal.jpg").write_text("It is context to the others too.")
    texts = {
        "old": "Boats wait at Heron Quay.",
        "fatal": "Boats race at Heron Quay.",
        "before": None,
        "after": None,
    }
    file = save(
        tmp_path / "p.jsonl",
        [post(name, ["Wrenmouth", "rowing"], text, image=f"{name}.jpg") for name, text in texts.items()],
    )
    ids = ["before", "fatal", "after"]
    captions, graph = shop.library.caption(file, only=ids), graph_of(shop.library)
    cypher(shop.library, "MATCH (p:Post) REMOVE p.draft")
    shop.staffed(1)
    job = shop.library.jobs.caption(only=ids)
    assert shop.finished(job) == captions and graph_of(shop.library) == graph
    [failure] = shop.library.jobs.failures(job)
    assert failure.file.endswith("fatal.jpg") and "crashed its worker 3 times" in failure.cause


def test_a_post_that_crashes_its_worker_fails_alone(shop, tmp_path):
    sound = [post(name, ["rowing"]) for name in "ab"]
    shop.library.ingest(file := save(tmp_path / "p.jsonl", sound))
    graph = graph_of(shop.library)
    clear(shop.library)
    shop.staffed(1)
    job = shop.library.jobs.ingest(save(file, [sound[0], post("fatal-text", ["rowing"]), sound[1]]))
    assert shop.library.jobs.follow(job, timeout=240).state == "done"
    [failure] = shop.library.jobs.failures(job)
    assert (failure.place, failure.cause) == (
        "id fatal-text",
        "its worker died (Segmentation fault), on every try",
    )
    assert graph_of(shop.library) == graph


def test_the_broker_is_private_and_survives_a_kill(shop):
    shop.staffed(1)
    valkey = LocalValkey(shop.folder)
    [listening] = [one.laddr for one in valkey.process().net_connections() if one.status == "LISTEN"]
    assert listening.ip == "127.0.0.1"
    assert stat.S_IMODE((shop.library.path / "run" / "valkey.conf").stat().st_mode) == 0o600
    with pytest.raises(redis.AuthenticationError):
        redis.Redis(*listening).ping()
    assert shop.is_undisturbed(shop.in_mid_chunk(lambda: valkey.process().kill()))


def test_two_workers_load_overlapping_posts(shop, tmp_path):
    shop.staffed(2)
    files = save(tmp_path / "a.jsonl", POSTS[:400]), save(tmp_path / "b.jsonl", POSTS[:140:-1])
    with shop.folder.lock("write"):
        jobs = [shop.library.jobs.ingest(file, collection="regatta") for file in files]
        wait_until(lambda: sum(one["step"] == "load" for one in chunks(shop.library, "running")) == 2)
    assert [shop.library.jobs.follow(job, timeout=240).state for job in jobs] == ["done", "done"]
    assert shop.finished(shop.library.jobs.caption(only=OPTIONS["only"], vision=False)) == shop.captions
    assert shop.library.ingest(shop.file, collection="regatta").posts == 540  # Each now has one origin.
    shop.library.caption(only=OPTIONS["only"], vision=False)  # A post written again has lost its phrases.
    assert graph_of(shop.library) == shop.graph


def test_chunks_are_delivered_twice(shop):
    shop.staffed(2)
    app = celery_app(LocalValkey(shop.folder).url(), shop.folder)

    def again(state):
        for chunk in chunks(shop.library, state):
            app.send_task(TASK, [chunk["key"]], queue=chunk["queue"])

    job = shop.in_mid_chunk(lambda: (again("running"), again("waiting"), again("done")))
    assert shop.is_undisturbed(job)
    # As if every worker had died between doing its chunk and saying so.
    cypher(
        shop.library, "MATCH (j:Job) SET j.state = 'cancelled' WITH j MATCH (c:Chunk) SET c.state = 'held'"
    )
    assert shop.is_undisturbed(shop.library.jobs.retry(job))


def test_a_worker_is_killed_and_another_takes_its_chunk_up(shop):
    shop.staffed(2)
    killed = []

    def kill_the_busy_one():
        name = next(one["worker"] for one in chunks(shop.library, "running") if one["step"] == "load")
        for worker in map(psutil.Process, (one.pid for one in shop.workers)):
            if own := [child for child in worker.children() if name in child.cmdline()]:
                worker.kill()
                wait_until(lambda: not is_alive(own[0]))
                killed.append(name)
                silence = "MATCH (w:Worker {name: $name}) SET w.beat = w.beat - $ms"  # Spares the wait.
                cypher(shop.library, silence, name=name, ms=1000 * SILENCE_SECONDS)

    job = shop.in_mid_chunk(kill_the_busy_one)
    assert shop.is_undisturbed(job)
    assert killed


def test_neo4j_is_killed(shop):
    shop.staffed(1)
    job = shop.in_mid_chunk(lambda: LocalServer(shop.folder).process().kill())
    assert shop.is_undisturbed(job)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on another process's files")
def test_neo4j_fails_to_write(shop):
    shop.staffed(1)
    server = LocalServer(shop.folder).process()
    job = shop.in_mid_chunk(lambda: server.rlimit(psutil.RLIMIT_FSIZE, (1, 1)))
    assert shop.is_undisturbed(job)
    assert not is_alive(server)
    assert {one["faults"] for one in chunks(shop.library, "done")} == {0}


def test_a_stopped_worker_gives_its_chunk_back_and_the_last_stops_the_broker(shop):
    shop.staffed(1)

    def stop():
        for worker in shop.workers:
            worker.terminate()
        assert [worker.wait(60) for worker in shop.workers] == [0] * len(shop.workers)

    job = shop.in_mid_chunk(stop)
    assert chunks(shop.library, "running") == []
    assert {one["faults"] for one in chunks(shop.library, "waiting")} == {0}
    assert shop.library.jobs.get(job).unserved == ("ingest",)
    assert LocalValkey(shop.folder).process() is None
