"""docker-compose.yml without Docker: Compose checks the file, and its commands run here as processes."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from contextlib import ExitStack
from pathlib import Path

import pytest
from desk import save
from worker_processes import CUTLINE, regatta, wait_until

from cutline.core.progress import silent
from cutline.core.runtime.conda import installed
from cutline.core.runtime.processes import free_port
from cutline.core.runtime.valkey import valkey_program

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs Valkey and a POSIX shell")

ROOT = Path(__file__).parents[2]
SETUP = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
MIRROR = os.environ.get("CUTLINE_CONDA_MIRROR")
GIVEN = {"NEO4J_PASSWORD": "first-secret", "VALKEY_PASSWORD": "secondsecret", "PHOTOS": "/srv/photos"}


def compose(**given):
    program = shutil.which("docker-compose", path=installed("docker-compose", MIRROR, silent) / "bin")
    command = [program, "--env-file", os.devnull, "--profile", "*", "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env=given, capture_output=True, text=True)


def services(**given):
    return json.loads(compose(**GIVEN | given).stdout.replace("$$", "$"))["services"]


@pytest.mark.parametrize("name", GIVEN)
def test_nothing_secret_has_a_default(name):
    result = compose(**GIVEN | {name: ""})
    assert result.returncode and name in result.stderr


def test_services_are_checked_run_as_users_and_listen_on_loopback():
    found = services()
    assert {port["host_ip"] for one in found.values() for port in one.get("ports", ())} == {"127.0.0.1"}
    assert {one["user"] for one in found.values()} == {"cutline", "neo4j", "valkey"}
    assert {name for name, one in found.items() if "healthcheck" not in one} == {"cutline"}
    assert found["gpu"]["profiles"] == ["gpu"]
    assert found["gpu"]["environment"] == found["caption"]["environment"] | {"CUTLINE_DEVICE": "cuda"}


def test_the_image_is_given_every_source_folder():
    assert {f"!{folder}" for folder in SETUP["package-dir"].values()} <= set(
        (ROOT / ".dockerignore").read_text("utf-8").split()
    )


def test_a_wheel_would_hold_every_file_of_the_admin():
    [patterns] = SETUP["package-data"].values()
    files = (file for folder in ("static", "templates") for file in (ROOT / "web" / folder).rglob("*.*"))
    assets = [file.relative_to(ROOT / "web") for file in files]
    assert len(assets) > 20 and [one for one in assets if not any(map(one.match, patterns))] == []


def test_the_services_commands_caption_a_file(empty_database, address, tmp_path):
    """Only addresses and folders are replaced. Neo4j is the tests' own."""
    found, port = services(NEO4J_PASSWORD=address.password), free_port()
    here = {
        "bolt://neo4j:7687": address.uri,
        "valkey:6379": f"127.0.0.1:{port}",
        "/library": str(tmp_path / "library"),
        "0.0.0.0": "127.0.0.1",
        "8420": str(free_port()),
    }
    path = os.pathsep.join(
        [str(Path(CUTLINE).parent), str(Path(valkey_program(MIRROR, silent)).parent), os.environ["PATH"]]
    )

    def moved(text):
        return re.sub("|".join(map(re.escape, here)), lambda theirs: here[theirs[0]], text)

    def start(name, *command, **streams):
        given = {key: moved(value) for key, value in found[name]["environment"].items()}
        environment = os.environ | {"PATH": path} | given
        return subprocess.Popen(map(moved, command), env=environment, cwd=tmp_path, text=True, **streams)

    def healthy(name):
        form, *test = found[name]["healthcheck"]["test"]
        command = (
            test if form == "CMD" else ["sh", "-c", test[0].replace("valkey-cli", f"valkey-cli -p {port}")]
        )
        return start(name, *command).wait() == 0

    def cutline(*arguments):
        return start("cutline", "cutline", *arguments, stdout=subprocess.PIPE).communicate(timeout=240)[0]

    save(tmp_path / "posts.jsonl", regatta(12, 3))
    with ExitStack() as running:
        *shell, script = found["valkey"]["command"]
        commands = {name: ["cutline", *found[name]["command"]] for name in ("ingest", "caption", "admin")}
        for name, command in {
            "valkey": [*shell, f"{script} --port {port} --bind 127.0.0.1"],
            **commands,
        }.items():
            running.callback(running.enter_context(start(name, *command)).terminate)
            if name != "ingest":
                wait_until(lambda: healthy(name))  # noqa: B023
        number = cutline("caption", "posts.jsonl", "--no-vision", "--output", "out.jsonl", "--queue").strip()
        assert cutline("jobs", "follow", number) == "Job 1 is done. Left out: 0.\n"
    rows = list(map(json.loads, (tmp_path / "out.jsonl").read_text("utf-8").splitlines()))
    assert len(rows) == 9 and "Tom Reed" in rows[0]["caption"]
