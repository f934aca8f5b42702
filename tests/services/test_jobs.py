"""Jobs from submission to result, with their chunks done in this process. test_faults.py has the workers."""

import json
from datetime import date
from pathlib import Path

import pytest
from click.testing import CliRunner
from desk import post, save
from drawings import TINY
from worker_processes import chunks, clear, cypher, graph_of, regatta, work_off

from cutline import CutlineError, Library
from cutline.cli import main
from cutline.core.runtime.processes import free_port


@pytest.fixture
def file(desk):
    return save(desk.folder / "posts.jsonl", regatta(24, 6))


@pytest.fixture
def cutline(desk, monkeypatch):
    monkeypatch.chdir(desk.folder)
    library = ["--library", str(desk.library.path)]
    return lambda *arguments: CliRunner().invoke(main, [*arguments, *library], catch_exceptions=False)


def test_a_job_gives_what_a_plain_run_does_wherever_its_worker_stands(desk, file, monkeypatch):
    monkeypatch.chdir(desk.folder)
    options = {"event": "County Cup", "taken": date(2031, 5, 17), "vision": False}
    captions, graph = desk.library.caption(file, exclude="Tom Reed", **options), graph_of(desk.library)
    clear(desk.library)
    job = desk.library.jobs.caption(file.name, output="out.jsonl", exclude=iter(["Tom Reed"]), **options)
    assert (job.state, job.unserved) == ("queued", ("ingest",))
    monkeypatch.chdir(desk.folder.parent)
    work_off(desk.library)
    job = desk.library.jobs.get(job)
    assert (job.state, job.done, job.total, job.failed) == ("done", 18, 18, 0)
    assert list(desk.library.jobs.captions(job)) == captions and graph_of(desk.library) == graph
    written = (desk.folder / "out.jsonl").read_text("utf-8").splitlines()
    assert [json.loads(line)["caption"] for line in written] == [one.caption for one in captions]
    assert cypher(desk.library, "MATCH (:Job|Chunk)--() RETURN count(*) AS edges") == [{"edges": 0}]


def test_the_submitters_wording_settings_apply(desk, file, monkeypatch):
    monkeypatch.setenv("CUTLINE_ROSTER_ONLY", "true")
    job = desk.reopened().library.jobs.caption(file, vision=False)
    monkeypatch.delenv("CUTLINE_ROSTER_ONLY")
    work_off(desk.library)
    assert not any("Reed" in one.caption for one in desk.library.jobs.captions(job))
    assert any("Reed" in one.caption for one in desk.reopened().library.caption(vision=False))


def test_the_commands_submit_cancel_retry_and_show_what_failed(desk, file, cutline):
    file.write_text(file.read_text("utf-8") + "{broken\n", "utf-8")
    submitted = cutline("caption", "posts.jsonl", "--no-vision", "--queue")
    assert submitted.stdout == "1\n" and "start one with `cutline worker`" in submitted.stderr
    work_off(desk.library, 4)
    assert cutline("jobs", "cancel", "1").exit_code == 0
    work_off(desk.library)
    [job] = json.loads(cutline("jobs", "--json").stdout)
    assert job["state"] == "cancelled" and 0 < job["done"] < job["total"] == 18
    assert cutline("jobs", "follow", "1").exit_code == 1
    assert f"{file}, line 25: not valid JSON" in cutline("jobs", "show", "1").stdout

    save(file, [*regatta(24, 6), post("mended", ["Wrenmouth Regatta"])])
    cutline("jobs", "retry", "1")
    work_off(desk.library)
    followed = cutline("jobs", "follow", "1")
    assert (followed.exit_code, followed.stdout) == (0, "Job 1 is done. Left out: 0.\n")
    cutline("jobs", "results", "1", "--output", "out.jsonl")
    ids = [json.loads(line)["id"] for line in Path("out.jsonl").read_text("utf-8").splitlines()]
    assert len(ids) == len(set(ids)) == 19 and "mended" in ids
    assert "nothing left to do" in cutline("jobs", "retry", "1").stderr
    assert "has ended already" in cutline("jobs", "cancel", "1").stderr
    assert "There is no job 2" in cutline("jobs", "show", "2").stderr


def test_a_job_whose_file_is_gone_fails_with_the_cause_and_can_be_retried(desk, file, cutline):
    cutline("ingest", "posts.jsonl", "--queue")
    away = file.rename(file.with_suffix(".away"))
    work_off(desk.library)
    assert cutline("jobs", "follow", "1").stderr.endswith(f"Job 1 has failed: {file} does not exist.\n")
    away.rename(file)
    desk.library.jobs.retry(1)
    work_off(desk.library)
    assert desk.library.jobs.messages(1) == ["Photos read: 24. New or changed: 24."]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("ingest", "absent.jsonl", "--queue"), "does not exist"),
        (("caption", "--queue", "--method", "masked"), "cutline train masked"),
        (("train", "masked", "--queue", "--epochs", "0"), "epochs: "),
        (("worker", "--queues", "ingest,print"), "The queues are"),
        (("worker", "--check"), "No worker runs"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_queued(desk, cutline, arguments, cause):
    result = cutline(*arguments)
    assert result.exit_code == 1 and cause in result.stderr
    assert desk.library.jobs.all() == []


def test_a_broker_that_is_down_loses_no_job_and_its_password_is_not_shown(desk, file, cutline, monkeypatch):
    monkeypatch.setenv("CELERY_BROKER_URL", f"redis://:secret@127.0.0.1:{free_port()}/0")
    result = cutline("ingest", "posts.jsonl", "--queue")
    assert result.exit_code == 0 and "The job is saved" in result.stderr and "secret" not in result.stderr
    monkeypatch.setenv("CELERY_BROKER_URL", "valkey:6379")
    assert "is not an address like" in cutline("ingest", "posts.jsonl", "--queue").stderr
    assert len(desk.library.jobs.all()) == 1


def test_a_new_jobs_first_chunks_pass_an_old_jobs_later_ones(desk, file):
    desk.library.ingest(file)
    for _ in range(2):
        desk.library.jobs.caption(vision=False)
        work_off(desk.library, 1)
    database = desk.library._workspace.database
    sent = database.write("workers/chunks_send", queue="caption", head=4, lost_after=60_000)
    assert [row["key"][0] for row in sent] == ["1", "2", "1", "2"]
    assert database.write("workers/chunks_send", queue="caption", head=4, lost_after=60_000) == []


def test_training_as_a_job_makes_one_run_however_often_it_is_tried(desk, news):
    job = desk.library.jobs.train("template", news, epochs=1, **TINY)
    assert [one["queue"] for one in chunks(desk.library, "waiting")] == ["train"]
    work_off(desk.library)
    assert "Trained template-job1 on" in desk.library.jobs.messages(job)[-1]
    cypher(desk.library, "MATCH (j:Job), (c:Chunk) SET j.state = 'running', c.state = 'waiting'")
    work_off(desk.library)
    assert desk.library.jobs.get(job).state == "done"
    assert [run["name"] for run in desk.library.models()] == ["template-job1"]


def test_a_forgotten_name_leaves_the_jobs_files(desk, file):
    desk.library.jobs.caption(file, vision=False)
    work_off(desk.library)
    desk.library.jobs.ingest(file)
    work_off(desk.library, 1)

    def holders():
        return {
            one.parent.name
            for one in desk.library.path.rglob("*.jsonl")
            if "Tom Reed" in one.read_text("utf-8")
        }

    assert holders() == {"captions", "posts"}
    desk.library.forget("Tom Reed")
    assert holders() == set()


def test_old_jobs_go_with_their_files_and_no_backup_holds_any(desk, file):
    desk.library.jobs.ingest(file)
    work_off(desk.library)
    cypher(desk.library, "MATCH (j:Job) SET j.ended = j.ended - 31 * 86400000")
    desk.library.jobs.caption()
    assert [job.number for job in desk.library.jobs.all()] == [2]
    assert not (desk.library.path / "jobs" / "1").exists()
    desk.library.backup(desk.folder / "b.zip")
    cypher(desk.library, "MATCH (n) DETACH DELETE n")
    with Library(desk.folder / "other") as other:
        other.restore(desk.folder / "b.zip")
        with pytest.raises(CutlineError, match="no job 2"):
            other.jobs.get(2)
        assert other.jobs.caption().number == 3
