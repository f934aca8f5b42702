import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from desk import post, save
from PIL import Image

from cutline.cli import main
from cutline.cli.terminal import plain

TAGS = ["Wrenmouth Regatta", "rowing"]
POSTS = [post("old", TAGS, "Boats wait at Heron Quay in Henley."), post("new", TAGS), post("next", TAGS)]


@pytest.fixture
def cutline(outside_server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CUTLINE_LIBRARY", str(tmp_path / "library"))
    save(tmp_path / "posts.jsonl", POSTS)
    return lambda *arguments: CliRunner().invoke(main, arguments, catch_exceptions=False)


def rows(text):
    return [json.loads(line) for line in text.splitlines()]


def test_help_imports_nothing_heavy():
    code = "import sys, cutline.cli; print({'neo4j', 'numpy', 'pydantic', 'rich', 'spacy'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_caption_writes_the_rows_asked_for_and_leaves_the_source_alone(cutline):
    before = Path("posts.jsonl").read_bytes()
    Path("ids.txt").write_text("\ufeffnew\r\n\r\n", "utf-8")
    result = cutline("caption", "posts.jsonl", "--only", "ids.txt", "--output", "out.jsonl")
    [row] = rows(Path("out.jsonl").read_text("utf-8"))
    assert (result.exit_code, result.stdout, row["id"], row["method"]) == (0, "", "new", "auto")
    assert row["caption"].startswith("Heron Quay in Henley")
    assert {"image", "template", "needs_review", "reason", "review", "confidence", "claims"} <= row.keys()
    assert {"text", "type", "confidence", "evidence"} <= row["names"][0].keys()
    assert Path("posts.jsonl").read_bytes() == before


def test_a_spreadsheet_gets_text_and_no_formula(cutline):
    save(Path("posts.jsonl"), [post("=1+1", TAGS)])
    cutline("caption", "posts.jsonl", "--output", "out.csv")
    assert [row["id"] for row in csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())] == [
        "'=1+1"
    ]


def test_the_terminal_shows_markup_and_escapes_as_text(cutline):
    save(Path("posts.jsonl"), [post("[red]\x1b[2J", TAGS)])
    shown = cutline("caption", "posts.jsonl").stdout
    assert "[red]" in shown and "\x1b" not in shown
    assert plain("a\x1b[2J").plain == "a\ufffd[2J"


def test_a_broken_line_is_reported_and_the_rest_is_captioned(cutline):
    with Path("posts.jsonl").open("a") as file:
        file.write('{"id": "cut\n')
    result = cutline("caption", "posts.jsonl", "--output", "out.jsonl")
    assert result.exit_code == 3 and "posts.jsonl, line 4: " in result.stderr
    assert [row["id"] for row in rows(Path("out.jsonl").read_text("utf-8"))] == ["new", "next"]


def test_an_unknown_id_is_reported(cutline):
    Path("ids.txt").write_text("new\nnope\n")
    result = cutline("caption", "posts.jsonl", "--only", "ids.txt")
    assert result.exit_code == 3 and "nope: the library has no photo with this id" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "sentence"),
    [
        (["ingest", "missing.jsonl"], "missing.jsonl does not exist."),
        (["caption", "posts.jsonl", "--output", "posts.jsonl"], "is also an input"),
        (["caption", "posts.jsonl", "--output", "out.txt"], "must end in .jsonl or .csv."),
        (["caption", "posts.jsonl", "--taken", "3/4/2031"], "3/4/2031"),
        (["explain", "nope"], "the library has no photo with this id."),
        (["query", "CREATE (n)"], "Refused: a query may only read."),
        (["evaluate"], "Evaluation needs 3 or more"),
    ],
)
def test_an_error_is_one_sentence(cutline, arguments, sentence):
    result = cutline(*arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert sentence in result.stderr and result.stderr.count("\n") == 1


def test_a_wrong_password_is_one_sentence(cutline, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-password")
    result = cutline("ingest", "posts.jsonl")
    assert result.exit_code == 1 and "refused the user name or password" in result.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_one_sentence(cutline):
    Path("out.jsonl").symlink_to("/dev/full")
    result = cutline("caption", "posts.jsonl", "--output", "out.jsonl")
    assert result.exit_code == 1 and result.stderr.splitlines()[-1].startswith("The disk filled up")


def test_query_prints_only_rows(cutline):
    cutline("ingest", "posts.jsonl")
    result = cutline("query", "MATCH (p:Post) RETURN p.id AS id ORDER BY id")
    assert rows(result.stdout) == [{"id": "new"}, {"id": "next"}, {"id": "old"}]


def test_explain_and_status_describe_the_library(cutline):
    cutline("ingest", "posts.jsonl")
    assert "Heron Quay" in cutline("explain", "new").stdout
    assert rows(cutline("status", "--json").stdout)[0]["posts"] == 3


def test_a_bare_photo_is_captioned_from_its_batch_and_its_picture(cutline):
    Image.new("RGB", (320, 240), "red").save("bare.jpg")
    Path("broken.jpg").write_bytes(b"not a photo")
    options = ["--tag", "Henley Regatta", "--taken", "2031-05-17", "--output", "out.jsonl"]
    result = cutline("caption", "bare.jpg", "broken.jpg", *options)
    [row] = rows(Path("out.jsonl").read_text("utf-8"))
    assert "Henley Regatta" in row["caption"] and "May 17, 2031" in row["caption"]
    assert result.exit_code == 3 and "broken.jpg: " in result.stderr


def test_the_demo_says_that_it_is_invented_and_names_a_rower_by_his_number(cutline):
    result = cutline("demo", "--library", "demo")
    assert result.exit_code == 0 and "invented" in result.stderr
    assert "Tomas Quillfeather" in result.stdout


def test_output_is_utf8_whatever_the_locale(cutline, monkeypatch):
    save(Path("posts.jsonl"), [post("Zoë", TAGS)])
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    command = [Path(sys.executable).with_name("cutline"), "caption", "posts.jsonl", "--no-vision"]
    assert "Zoë" in subprocess.check_output(command).decode()
