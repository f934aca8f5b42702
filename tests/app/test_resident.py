"""Real commands, with a resident process of their own."""

import json
import os
import signal
import stat
import subprocess
import sys
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client

import pytest
from desk import post, save
from worker_processes import CUTLINE, wait_until

from cutline.cli.resident.client import resident_process, stop_resident
from cutline.cli.resident.protocol import ResidentAddress, state_folder
from cutline.core.runtime.processes import is_alive

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes and signals")


@pytest.fixture
def start(desk, tmp_path, monkeypatch):
    monkeypatch.setenv("CUTLINE_RESIDENT", "true")
    monkeypatch.setenv("CUTLINE_LIBRARY", str(desk.library.path))
    desk.load(post("a", ["Ada Vane"], "Rower Ada Vane waves at Heron Quay."))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    yield lambda *arguments, **more: subprocess.Popen([CUTLINE, *arguments], cwd=tmp_path, **pipes, **more)
    stop_resident()


def ended(command, typed=None):
    return *command.communicate(typed), command.returncode


def test_commands_share_one_process_and_each_has_its_own_folder_settings_and_status(
    start, tmp_path, monkeypatch
):
    save(tmp_path / "b.jsonl", [post("b", ["Ada Vane"], at="11:00:00")])
    caption = ("caption", "b.jsonl", "--no-vision", "--output", "out.jsonl")
    assert "Drafted: 1" in ended(start(*caption, umask=0o027))[1]
    assert stat.S_IMODE((tmp_path / "out.jsonl").stat().st_mode) == 0o640
    resident, plain = resident_process(), json.loads((tmp_path / "out.jsonl").read_text())["caption"]
    monkeypatch.setenv("CUTLINE_STYLE", "ap")
    assert ended(start(*caption, "--credit", "Heron Press"))[2] == 0
    assert "Heron Press" in json.loads((tmp_path / "out.jsonl").read_text())["caption"] != plain
    assert ended(start("ingest", "absent.csv")) == ("", "absent.csv does not exist.\n", 1)
    assert ended(start("accept", "--only", "/dev/stdin", stdin=subprocess.PIPE), "b\n")[0].endswith("1.\n")

    assert stat.S_IMODE(state_folder().stat().st_mode) == 0o700
    with pytest.raises(AuthenticationError):
        Client(ResidentAddress.read(state_folder()).address, authkey=b"another user's guess")
    assert ended(start("keywords"))[2] == 0 and resident_process() == resident
    monkeypatch.setenv("CUTLINE_DEVICE", "cpu")
    monkeypatch.setenv("CUTLINE_IDLE_MINUTES", "0.02")
    assert ended(start("keywords"))[2] == 0 and not is_alive(resident)
    wait_until(lambda: not resident_process())


@pytest.mark.parametrize("victim", ["resident", "command", "ctrl-c"])
def test_the_end_of_either_side_costs_only_time(start, desk, victim):
    with desk.library._workspace.folder.lock("write"):  # The command waits for it.
        command = start("keywords", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        wait_until(lambda: (one := resident_process()) and one.net_connections("tcp"))
        resident = resident_process()
        os.kill(
            resident.pid if victim == "resident" else command.pid,
            signal.SIGINT if victim == "ctrl-c" else signal.SIGKILL,
        )
        wait_until(lambda: not is_alive(resident))
    output, errors, status = ended(command)
    if victim == "resident":
        assert status == 0 and "Ada Vane" in output and "starts again" in errors
    elif victim == "ctrl-c":
        assert (status, errors.strip()) == (1, "Aborted!")
