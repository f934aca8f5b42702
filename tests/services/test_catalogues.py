"""Alt texts, transcriptions and provenance, and a catalogue that comes back with its own columns filled."""

import csv
import io
import json

import openpyxl
import pytest
from bs4 import BeautifulSoup
from cameras import photo
from chat_server import completion, serving
from desk import post
from editors import said
from filelock import Timeout
from portraits import officer, with_card
from worker_processes import work_off

from cutline import CutlineError, Library
from cutline.captions.write.alt_text import _openings, parse_answer
from cutline.core.boxes import Box
from cutline.core.folders import LibraryFolder
from cutline.core.records import Post
from cutline.ingest.annotate import Annotator
from cutline.models.detection.detections import TextLine
from cutline.services.caption.describe_pictures import _transcription
from cutline.services.export.catalogue_fields import _title
from cutline.services.review import field_decisions

TOLD = "Fishermen mend nets at Heron Quay in Wrenmouth."
HEADER = "objectid,filename,title,description,subject,date,longitude,image_alt_text"
ROWS = (
    f"p1,1.jpg,Nets,{TOLD},fishermen; nets,1931-06-14,-2.5,",
    'p2,2.jpg,,,"fishermen; nets",1931-06-14,-2.5',
    "p3,3.jpg,,,fishermen; nets,1931-06-14,-2.5,Our own words.",
)


def answer(alt_text, transcription=""):
    return completion(json.dumps({"alt_text": alt_text, "transcription": transcription}))


def described(desk, monkeypatch, *answers, **options):
    desk.problems = []
    with serving(*answers) as (url, _), monkeypatch.context() as patch:
        patch.setenv("CUTLINE_VISION_URL", url)
        with Library(desk.library.path, on_problem=desk.problems.append) as library:
            return library.describe(**options)


@pytest.fixture
def catalogue(desk, monkeypatch):
    for number in (1, 2, 3):
        photo(desk.folder / f"{number}.jpg", 60 * number)
    (table := desk.folder / "catalogue.csv").write_text("\n".join([HEADER, *ROWS, ""]))
    desk.library.caption(table, vision=False)
    described(desk, monkeypatch, answer("People sit among nets.", "HERON QUAY"))
    return desk


def filled(desk, **options):
    fill = {
        "title": "title",
        "description": "Description",
        "alt_text": "image_alt_text",
        "provenance": "source",
    }
    desk.library.export(spreadsheet=(file := desk.folder / "back.csv"), fill=fill, overwrite=True, **options)
    return {row["objectid"]: row for row in csv.DictReader(io.StringIO(file.read_text("utf-8")))}


def review(editor, button, typed=None, page=None):
    """Press a button on the page of alt texts. `typed` is by the start of a field's name and a photo's id."""
    form = BeautifulSoup((page or editor.get("/alt-texts")).text, "html.parser").select_one("form.stack")
    data = {one["name"]: one.get_text() for one in form.select("textarea")}
    for one in form.select("input[type=hidden]"):
        data.setdefault(one["name"], []).append(one["value"])
    data |= {f"{name} {editor.ref(id)}": words for (name, id), words in (typed or {}).items()}
    return editor.post(form["action"], accept=button if button == "all" else editor.ref(button), **data)


def test_only_empty_cells_are_filled_and_only_with_what_has_been_accepted(catalogue):
    before = filled(catalogue)
    assert [row["image_alt_text"] for row in before.values()] == ["", "", "Our own words."]
    assert before["p2"]["description"] == ""
    assert catalogue.library.accept(doubtful=True) == 2
    assert catalogue.library.accept(alt_texts=True) == 3
    rows = filled(catalogue)
    assert list(rows["p1"]) == [*HEADER.split(","), "source"]
    assert {row["longitude"] for row in rows.values()} == {"-2.5"}
    assert (rows["p1"]["title"], rows["p1"]["description"]) == ("Nets", TOLD)
    assert rows["p2"]["image_alt_text"] == "People sit among nets."
    assert "1931" in rows["p2"]["description"]
    assert rows["p2"]["title"].startswith("Fishermen")
    assert "1931" not in rows["p2"]["title"]
    assert rows["p3"]["image_alt_text"] == "Our own words."
    assert rows["p1"]["source"].startswith("Alt text: Drafted by ")
    assert "Description: Drafted by Cutline's built-in writer on 20" in rows["p3"]["source"]
    assert "Accepted in bulk by the command line on 20" in rows["p3"]["source"]
    assert "Alt text" not in rows["p3"]["source"]


def test_drafts_are_filled_in_only_when_asked_for_and_say_so(catalogue):
    row = filled(catalogue, drafts=True)["p2"]
    assert row["image_alt_text"] == "People sit among nets."
    assert row["source"].count("Not reviewed.") == 3


def test_a_workbook_is_filled_too(desk):
    book = openpyxl.Workbook()
    for row in (HEADER, *ROWS):
        book.active.append(row.replace('"', "").split(","))
    book.save(table := desk.folder / "catalogue.xlsx")
    desk.library.caption(table, vision=False)
    desk.library.export(
        spreadsheet=(back := desk.folder / "back.xlsx"), fill={"description": "description"}, drafts=True
    )
    cells = [row[3] for row in openpyxl.load_workbook(back).active.values]
    assert cells[:2] == ["description", TOLD]
    assert cells[2].startswith("Fishermen")


@pytest.mark.parametrize(
    ("fill", "cause"),
    [
        ({"colour": "x"}, "'colour' cannot be filled"),
        ({"title": "a", "description": "A"}, "a column of its own"),
    ],
)
def test_a_wrong_field_or_a_shared_column_is_refused(catalogue, fill, cause):
    with pytest.raises(CutlineError, match=cause):
        catalogue.library.export(spreadsheet=catalogue.folder / "back.csv", fill=fill)


def test_each_alt_text_records_how_it_was_reviewed(catalogue, editor):
    review(editor, "p1")
    assert "Saved: 2 photos" in said(review(editor, "all", {("alt_text", "p2"): "Two people sit."}))
    catalogue.library.export(output=(file := catalogue.folder / "list.csv"))
    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(file.read_text("utf-8-sig")))}
    assert (rows["p1"]["status"], rows["p1"]["caption_provenance"]) == ("human", "")
    assert "Checked singly by day desk" in rows["p1"]["alt_text_provenance"]
    assert (rows["p2"]["alt_text"], rows["p2"]["caption"]) == ("Two people sit.", "")
    assert "Edited by day desk" in rows["p2"]["alt_text_provenance"]
    assert "Accepted in bulk by day desk" in rows["p3"]["alt_text_provenance"]
    assert "People sit among nets." in editor.get("/alt-texts", photo=editor.ref("p2")).text
    assert editor.photo("p2")["card"]["state"] == "draft"


def test_an_older_page_overwrites_nothing_and_keeps_its_words(catalogue, editor, monkeypatch):
    older = editor.get("/alt-texts")
    described(catalogue, monkeypatch, answer("A net."), only="p3")
    assert "drafted again meanwhile" in said(review(editor, "p3", page=older))
    review(editor, "p1", {("alt_text", "p1"): "Mine."})
    page = review(editor, "p2", {("alt_text", "p1"): "Theirs.", ("alt_text", "p2"): "Typed."}, older)
    assert "nothing was saved" in said(page)
    assert ">Typed.</textarea>" in page.text
    assert [one.id for one in described(catalogue, monkeypatch, answer("A boat."))] == ["p2", "p3"]
    assert editor.photo("p1")["alt_text"] == "Mine."


def test_changing_only_the_alt_text_leaves_whose_the_caption_is(catalogue, editor):
    for id in ("p1", "p2"):
        editor.decide(id, alt_text="Nets on a quay.")
    human, drafted = editor.photo("p1"), editor.photo("p2")
    assert [one["card"]["state"] for one in (human, drafted)] == ["human", "accepted"]
    assert {one["alt_text"] for one in (human, drafted)} == {"Nets on a quay."}
    assert "Checked singly by day desk" in drafted["provenance"]
    editor.undo("p2")
    assert editor.photo("p2")["alt_text"] == "People sit among nets."
    review(editor, "p3", {("alt_text", "p3"): "Typed first."})
    editor.decide("p3", alt_text="Typed second.")
    editor.undo("p3")
    assert editor.photo("p3")["alt_text"] == "Typed first."


def test_a_captioned_photo_gets_only_its_alt_text_and_the_provenance(desk, exiftool, write, monkeypatch):
    file = write(photo(desk.folder / "photos" / "a.jpg"), f"Description={TOLD}")
    desk.library.ingest(file)
    described(desk, monkeypatch, answer("A blue field."))
    assert desk.library.export(embed=True).written == 0
    desk.library.accept(alt_texts=True)
    assert desk.library.export(embed=True).written == 1
    tags = exiftool.tags(file)
    assert (tags["XMP-dc:Description"], tags["XMP-iptcCore:AltTextAccessibility"]) == (TOLD, "A blue field.")
    assert "Accepted in bulk" in tags["XMP-cutline:AltTextProvenance"]
    assert "XMP-photoshop:CaptionWriter" not in tags
    desk.library.ingest(file)
    assert desk.column("MATCH (p:Post) RETURN [p.caption_state, p.alt_state]") == [["human", "accepted"]]


def test_a_confirmed_transcription_is_evidence_for_its_names(desk, editor, monkeypatch):
    image = str(photo(desk.folder / "new.jpg"))
    told = "Rower Anna Marsh waits at Heron Quay."
    desk.load(post("old", ["rowing"], told, taken="1920-01-05"), post("new", ["boats"], image=image))
    described(desk, monkeypatch, answer("A boat.", "Heron Quay. Photo by Anna Marsh"))
    assert "Heron Quay" not in desk.draft("new").caption
    review(editor, "new", {("confirm", "new"): "on"})
    draft = editor.photo("new")
    assert "Heron Quay" in draft["caption"]
    assert "Anna Marsh" not in draft["caption"]
    assert draft["transcription"] == "Heron Quay. Photo by Anna Marsh"
    desk.library.forget("Anna Marsh")
    assert "Marsh" not in desk.column("MATCH (p:Post {id: 'new'}) RETURN p.review")[0]


def test_the_built_in_models_describe_and_read_a_print_from_the_page(desk, editor):
    with_card(officer(), "HERON QUAY").save(image := desk.folder / "print.jpg")
    desk.load(post("print", ["portraits"], TOLD, image=str(image)))
    address = editor.post("/alt-texts/draft").request.full_path
    work_off(desk.library)
    alt_text, written = BeautifulSoup(editor.get(address).text, "html.parser").select("textarea")
    assert "person" in alt_text.get_text()
    assert len(alt_text.get_text().split()) > 3
    assert written.get_text().replace(" ", "") == "HERONQUAY"


def test_a_model_may_use_no_name_that_the_record_lacks(catalogue, monkeypatch):
    [row] = described(catalogue, monkeypatch, answer("Nets lie at Heron Quay."), only="p1")
    assert row.alt_text == "Nets lie at Heron Quay."
    [row] = described(catalogue, monkeypatch, answer("Nets lie beside Ida Vane."), only="p1")
    assert row.writer == "Cutline's built-in writer"
    assert "a name that the record lacks" in catalogue.problems[0].cause


def test_requests_for_alt_texts_go_through_files(catalogue):
    file, answers = catalogue.folder / "requests.jsonl", catalogue.folder / "answers.jsonl"
    assert catalogue.library.write_description_requests(file, only="p1").requests == 1
    body = json.loads(answer("A quay.")[1])
    answers.write_text(
        json.dumps({"custom_id": json.loads(file.read_text())["custom_id"], "response": {"body": body}})
    )
    assert [one.alt_text for one in catalogue.library.describe(only="p1", answers=answers)] == ["A quay."]


@pytest.mark.parametrize(
    ("sentence", "keywords", "longest"),
    [
        ("two men on a boat. It is old.", [], "people on a boat"),
        ("Two girls on a boat.", [], "children on a boat"),
        ("Two men on a boat.", ["men"], "men on a boat"),
        ("A train in the snow and the name of the artist is Ed Vane.", [], "A train in the snow"),
        ('A hall with the word "Mill" on the side.', [], "A hall"),
        ("A mine with a rough-hewn, 40-foot wall.", [], "A mine"),
    ],
)
def test_a_small_model_may_not_name_count_or_quote(sentence, keywords, longest):
    assert _openings(sentence, keywords)[-1] == longest


@pytest.mark.parametrize(
    ("alt_text", "is_kept"),
    [
        ("Obama waves from a stage.", False),
        ("A crowd waits. Obama's car arrives.", False),
        ("A man with Jean-Luc.", False),
        ("Vane's boat lies by O'Brien Quay.", True),
        ("Black-and-white view of a mill. Two horses wait.", True),
        ("Sepia print of a mill.", True),
    ],
)
def test_a_models_alt_text_has_no_name_that_the_record_lacks(taggers, alt_text, is_kept):
    [source] = Annotator(taggers).annotate([Post("k", "c", "1", tags=("Ada Vane", "O'Brien Quay", "Jean"))])
    assert parse_answer(alt_text, source, taggers.wordnet).alt_text == alt_text * is_kept


def test_a_transcription_keeps_accents_and_drops_stray_characters():
    lines = [TextLine(text=one, box=Box(0, 0, 1, 1), sureness=0.9, blur=0) for one in ("Café Müller", "二川")]
    assert _transcription(lines) == "Café Müller"


def test_a_title_does_not_end_at_an_abbreviation():
    assert _title("Capt. Ada Vane opens the bridge. Crowds wait.") == "Capt. Ada Vane opens the bridge"


def test_a_coco_file_counts_only_the_photos_that_it_holds(catalogue):
    catalogue.library.accept(alt_texts=True)
    catalogue.library.accept(only="p2")
    report = catalogue.library.export(output=(file := catalogue.folder / "results.json"))
    assert report.written == len(json.loads(file.read_text())) == 1


def test_a_new_draft_waits_while_alt_texts_are_accepted(catalogue, monkeypatch):
    deciding, is_locked = field_decisions.decide_fields, []

    def decide_fields(*arguments):
        with pytest.raises(Timeout), LibraryFolder(catalogue.library.path).lock("write").acquire(timeout=0):
            pass
        is_locked.append(True)
        return deciding(*arguments)

    monkeypatch.setattr(field_decisions, "decide_fields", decide_fields)
    assert catalogue.library.accept(alt_texts=True) == 3 and is_locked
