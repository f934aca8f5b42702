"""Acceptances, edits from a spreadsheet, forgotten people, and backups that carry them."""

import csv
import json
import sys
import zipfile

import pytest
from cameras import photo
from desk import post
from worker_processes import undated

from cutline import CutlineError, Library
from cutline.graph import dump
from cutline.services.caption.caption_files import caption_writer

pytestmark = pytest.mark.filterwarnings("ignore:Left out")

POSTS = (
    post("c", ["Heron Regatta", "Ada Vane"], "Ada Vane rows past the boathouse during the Heron Regatta."),
    post("=1+1", ["Heron Regatta", "Ada Vane"], at="10:10:00"),
    post("b", ["Heron Regatta", "Mocka Stubb"], at="10:20:00", lat=53.81, lon=-1.54),
)


def rows_of(file):
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def resaved(file, rows):
    """As a spreadsheet with semicolons saves it, sorted another way."""
    with file.open("w", encoding="utf-8", newline="") as stream:
        table = csv.DictWriter(stream, list(rows[0]), delimiter=";")
        table.writeheader()
        table.writerows(reversed(rows))
    return file


def states(desk):
    return dict(desk.column("MATCH (p:Post) RETURN [p.id, p.caption_state]"))


@pytest.fixture(params=["export", "caption"])
def sheet(desk, request):
    desk.load(*POSTS)
    drafts, file = desk.library.caption(vision=False), desk.folder / "drafts.csv"
    if request.param == "export":
        desk.library.export(drafts=True, output=file)
    else:
        with caption_writer(file) as write:
            list(map(write, drafts))
    return file


def test_a_table_comes_back_as_edits_and_acceptances(desk, sheet):
    assert desk.library.ingest(sheet).written == 0
    first, second = rows_of(sheet)
    assert first["id"] == "'=1+1"
    edit = "-Testa Exemplar rows past the boathouse."
    resaved(sheet, [first | {"status": "OK"}, second | {"caption": f"'{edit}"}])
    assert [desk.library.ingest(sheet).written for _ in range(2)] == [2, 0]
    desk.load(*POSTS)
    assert states(desk) == {"c": "human", "=1+1": "accepted", "b": "edited"}
    assert desk.column("MATCH (:Post {id: 'b'})-[:MENTIONS]->(e) RETURN e.name") == ["Testa Exemplar"]
    desk.library.export(output=desk.folder / "final.csv", gps="omit")
    row = rows_of(desk.folder / "final.csv")[1]
    assert (row["caption"], row["alt_text"], row["people"], row["lat"]) == (f"'{edit}", f"'{edit}", "", "")


def test_an_old_table_does_not_overwrite_a_newer_edit(desk, sheet):
    first, second = rows_of(sheet)
    desk.library.ingest(resaved(sheet, [first | {"caption": "The newer edit stands."}]))
    old = [
        first | {"caption": "An edit of the old draft."},
        second | {"caption": ""},
        second | {"key": "gone"},
        second | {"status": "maybe"},
    ]
    causes = " ".join(problem.cause for problem in desk.library.ingest(resaved(sheet, old)).problems)
    assert all(
        part in causes for part in ("changed in the library", "is empty", "no photo with this key", "'maybe'")
    )
    assert desk.column("MATCH (p:Post {id: '=1+1'}) RETURN p.caption") == ["The newer edit stands."]


def test_drafts_are_never_read_as_human_captions(desk):
    desk.load(*POSTS)
    with caption_writer(desk.folder / "drafts.jsonl") as write:
        list(map(write, desk.library.caption(vision=False)))
    report = desk.library.ingest(desk.folder / "drafts.jsonl")
    assert (report.posts, len(report.problems)) == (0, 2)


def test_captions_accepted_together_are_one_source_and_teach_nothing(desk):
    desk.load(*POSTS, post("undated", [], city="Leeds", taken=None))
    rows = desk.library.caption(vision=False)
    assert desk.library.accept() == sum(not row.needs_review for row in rows) < 3
    assert states(desk)["undated"] is None
    desk.load(post("d", [], city="Leeds"), post("e", [], city="York"), file="more.jsonl")
    desk.library.caption(vision=False)
    assert desk.library.accept(batch="more", doubtful=True) == 2
    assert desk.column(
        "MATCH (p:Post) WHERE p.id IN ['d', 'e'] RETURN [count(DISTINCT p.story), max(p.usable)]"
    ) == [[1, False]]


def test_a_persons_later_caption_in_the_source_wins(desk):
    desk.load(*POSTS)
    desk.library.caption(vision=False)
    desk.library.accept(only="b")
    desk.load(POSTS[2] | {"description": "Mocka Stubb bails out the boat."})
    assert states(desk)["b"] == "human"


def everything(database):
    return json.dumps(list(dump.dump(database))).lower()


def test_a_forgotten_person_is_gone_and_stays_gone(desk, empty_database):
    posts = (
        *POSTS,
        post("s", ["Heron Regatta", "#adavane"], "Coach Vane waves at the Heron Regatta.", title="VANE, Ada"),
        post(
            "o",
            ["Vane, Ada"],
            "Mocka Stubb meets Ada M. Vane's crew. Vane smiles. #AdaVane",
            owner="Ada Vane",
            people=["Ada Vane"],
        ),
        post("k", ["Heron Regatta"], "Coach Vane waves to the crews.", at="10:30:00"),
    )
    kb = desk.folder / "kb.nt"
    kb.write_text(
        "<http://dbpedia.org/resource/Ada_Vane> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> "
        "<http://dbpedia.org/ontology/Rower> .\n"
    )

    def load():
        desk.load(*posts)
        desk.roster("Ada Vane,7,Rower,Herons", "Mocka Stubb,8,Rower,Herons")
        desk.library.load_knowledge(kb)
        return desk.library.caption(vision=False)

    assert "Ada Vane" in load()[0].caption
    desk.library.accept(only="=1+1")
    report = desk.library.forget("ada vane")
    assert (report.posts, report.drafts) == (5, 1)
    assert "vane" not in everything(empty_database)
    assert "Mocka Stubb" in load()[1].caption
    assert "vane" not in everything(empty_database)
    desk.library.remember("Ada Vane")
    assert "Ada Vane" in load()[0].caption


@pytest.mark.parametrize(
    ("name", "cause"), [("Vane", "full name"), ("Heron Regatta", "only people"), (" ", "full name")]
)
def test_only_a_persons_full_name_is_forgotten(desk, name, cause):
    desk.load(*POSTS)
    with pytest.raises(CutlineError, match=cause):
        desk.library.forget(name)


def graph_of(library):
    """Its nodes, and its edges with their ends, in no order and apart from the library's own path."""
    rows = list(dump.dump(library._workspace.database))
    rows = [row[:2] + [rows[end] for end in row[2:]] for row in rows]

    def plain(value):
        return json.loads(
            undated(json.dumps(value)).replace(str(library.path), ""),
            object_hook=lambda one: (
                one | {name: json.loads(one[name]) for name in ("source", "draft") if name in one}
            ),
        )

    return sorted(json.dumps(plain(row), sort_keys=True) for row in rows)


def test_a_backup_carries_a_library_to_a_server_of_its_own_and_back(desk, monkeypatch, empty_database):
    with zipfile.ZipFile(desk.folder / "shoot.zip", "w") as archive:
        archive.write(photo(desk.folder / "z.jpg"), "z.jpg")
    desk.load(*POSTS, post("f", ["Testa Exemplar"]))
    desk.roster("Mocka Stubb,8,Rower,Herons")
    desk.library.caption(desk.folder / "shoot.zip", tags="Heron Regatta", vision=False)
    desk.library.caption(vision=False)
    desk.library.accept(only="b")
    desk.library.forget("Testa Exemplar")
    desk.library.profile("wire", closing="Editorial use only.")
    desk.library.train_embeddings(epochs=2)
    (desk.library.path / "settings.toml").write_text('style = "ap"')
    (desk.library.path / "models" / "run").mkdir(parents=True)
    (desk.library.path / "models" / "run" / "model.safetensors").write_bytes(b"weights")

    def contents(library):
        captions = [row.caption for row in library.caption(vision=False)]
        weights = (library.path / "models" / "run" / "model.safetensors").read_bytes()
        return captions, graph_of(library), library.similar("Ada Vane"), library.profile("wire"), weights

    before = contents(desk.reopened().library)
    desk.library.backup(desk.folder / "outside.zip")
    with monkeypatch.context() as patch, Library(desk.folder / "local") as local:
        patch.delenv("NEO4J_URI")
        try:
            assert local.restore(desk.folder / "outside.zip").posts == 5
            assert contents(local) == before
            assert local.export(desk.folder / "shoot.zip", drafts=True).files[0].is_relative_to(local.path)
            local.backup(desk.folder / "local.zip")
        finally:
            local.stop()
    with empty_database.session() as session:
        session.run("MATCH (n) DETACH DELETE n").consume()
    with Library(desk.folder / "back") as back:
        back.restore(desk.folder / "local.zip")
        assert contents(back) == before
    assert sys.platform == "win32" or (back.path / "settings.toml").stat().st_mode & 0o077 == 0


def test_a_restore_refuses_a_filled_library_and_a_bad_file(desk, empty_database):
    desk.load(*POSTS)
    good, bad = desk.folder / "good.zip", desk.folder / "bad.zip"
    desk.library.backup(good)
    with pytest.raises(CutlineError, match="exists"):
        desk.library.backup(good)
    with pytest.raises(CutlineError, match="not empty"):
        desk.library.restore(good)
    dump.clear(empty_database)
    with zipfile.ZipFile(good) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    later = json.dumps(json.loads(members["cutline.json"]) | {"format": 99})
    injected = members["graph.jsonl"] + b'["X) DETACH DELETE (m", {}]'
    for change, cause in [
        ({"models/../../x": b""}, "no file of a library"),
        ({"cutline.json": later}, "upgrade"),
        ({"graph.jsonl": injected}, "not a label"),
    ]:
        with zipfile.ZipFile(bad, "w") as archive:
            for name, content in (members | change).items():
                archive.writestr(name, content)
        with pytest.raises(CutlineError, match=cause):
            desk.library.restore(bad)
    with pytest.raises(CutlineError, match="has not finished"):
        desk.library.caption(vision=False)
    assert desk.library.restore(good).posts == 3
