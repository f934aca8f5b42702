"""Shoots and the spreadsheet that is given back, on the command line."""

import csv
import json

import pytest
from click.testing import CliRunner
from desk import post
from shoots import CATALOGUE, ROSTER

from cutline.cli import main


@pytest.fixture
def run(desk, monkeypatch):
    monkeypatch.chdir(desk.folder)

    def run(*arguments, status=0, typed=None):
        result = CliRunner().invoke(main, [*arguments, "--library", str(desk.library.path)], input=typed)
        assert result.exit_code == status, result.output
        return result

    return run


def test_a_shoot_is_added_to_corrected_and_deleted(run, desk):
    def drafts():
        return [
            json.loads(one)["caption"] for one in desk.column("MATCH (p:Post) RETURN p.draft ORDER BY p.id")
        ]

    (desk.folder / "roster.csv").write_bytes(ROSTER)
    for name, number in (("a", 1), ("b", 9)):
        (desk.folder / f"{name}.csv").write_text(f"id,keywords,date\n{name},{number},2031-05-17\n")
    run("caption", "a.csv", "--collection", "final", "--venue", "Mill Lane", "--no-vision")
    run("shoots", "add", "Final", "b.csv", "--roster", "roster.csv", "--no-vision")
    assert [("Quill" in one, "Denn" in one, "Mill Lane" in one) for one in drafts()] == [(1, 0, 1), (0, 1, 1)]
    run(
        "shoots",
        "correct",
        "final",
        "--name",
        "Cup",
        "--venue",
        "",
        "--exclude",
        "Ola Denn",
        "--city",
        "Ashby",
    )
    run("caption", "--no-vision")
    assert "Nora Quill" in drafts()[0] and not any(word in str(drafts()) for word in ("Denn", "Mill"))
    assert "city: Ashby" in run("shoots", "show", "cup").stdout
    assert '"city": "Ashby"' in run("shoots", "--json", "show", "cup").stdout

    desk.library.forget("Ola Denn")
    assert desk.column(
        "MATCH (s:Shoot) RETURN toString(s.source + coalesce(s.wording, '')) CONTAINS 'Denn'"
    ) == [False]
    desk.load(post("other", ["fair"]))
    run("shoots", "delete", "Cup", status=1, typed="n\n")
    run("shoots", "delete", "Cup", "--yes")
    assert [one["name"] for one in json.loads(run("shoots", "--json").stdout)] == ["posts"]
    assert (desk.folder / "a.csv").exists() and "no shoot" in run("shoots", "draft", "Cup", status=1).stderr


def test_a_spreadsheet_is_given_back_even_when_its_rows_have_moved(run, desk):
    def given_back(*more):
        run("export", "list.csv", "--spreadsheet", "back.csv", *more)
        with (desk.folder / "back.csv").open(encoding="utf-8-sig", newline="") as stream:
            return {row["Plate"]: row["Cutline caption"].split(",")[0] for row in csv.DictReader(stream)}

    table = desk.folder / "list.csv"
    table.write_text("No,Plate,Subjects,Date\n1,2,boats,1931\n2,1,lighthouses,1932\n")
    run("caption", "list.csv", "--map", "id=Plate", "--no-vision")
    assert given_back() == {"2": "Boats", "1": "Lighthouses"}
    assert "exists" in run("export", "--spreadsheet", "back.csv", status=1).stderr
    assert "also an input" in run("export", "--spreadsheet", "list.csv", "--overwrite", status=1).stderr
    table.write_text("No,Plate,Subjects,Date\n1,3,gulls,1930\n2,1,lighthouses,1932\n3,2,boats,1931\n")
    assert given_back("--overwrite") == {"3": "", "1": "Lighthouses", "2": "Boats"}

    (desk.folder / "catalogue.csv").write_text(CATALOGUE, "utf-8")
    run("ingest", "catalogue.csv", status=3)
    assert "several spreadsheets" in run("export", "--spreadsheet", "all.csv", status=1).stderr
