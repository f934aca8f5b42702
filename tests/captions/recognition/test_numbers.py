"""Shirt numbers, bibs and other text."""

import subprocess
import sys
from datetime import date

import pytest
from desk import post
from portraits import far_away, frame, in_kit, officer, pilot, with_card

from cutline.captions.recognition.number_lookup import NumberLookup
from cutline.captions.recognition.worn_numbers import worn_numbers
from cutline.core.boxes import Box
from cutline.core.records import Member
from cutline.models.detection.detections import DetectedPerson, TextLine
from cutline.models.detection.number_vote import voted

RUNNER = DetectedPerson(Box(0.4, 0.1, 0.6, 0.9), 0.8, 0.9, ())


def listing(*codes):
    return NumberLookup([Member(f"Wearer of {code}", (code,)) for code in codes])


def line(text, x=0.5, y=0.45, height=0.05, blur=0.9, sureness=0.99):
    return TextLine(text, Box.around(x, y, 0.08, height), sureness, blur)


def named(lines, listed, figures=(RUNNER,), year=2031):
    return [one.reading.code for one in worn_numbers(lines, figures, listed, year) if one.chance >= 0.5]


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        *((text, ["M10380"]) for text in ("M10380", "m 10380", "M-10380", "M1O38O", "M10380 21K")),
        ("10380", ["M10380", "F10380"]),
        ("#07", ["7"]),
        ("00", ["00"]),
        *((text, []) for text in ("M10381", "W10380", "7K", "7.5", "KM 7", "0", "Since 10380", "AM10380 K")),
    ],
)
def test_only_a_listed_number_counts(text, codes):
    reading = listing("M10380", "F10380", "7", "00").read(text)
    assert [one.codes[0] for one in (reading.members if reading else ())] == codes


def test_a_long_start_list_does_not_take_the_end_of_a_bib_for_a_short_number():
    listed = listing(*map(str, range(1, 30_001)))
    assert [named([line(text)], listed) for text in ("10380", "4172", "38")] == [["10380"], ["4172"], []]
    assert named([line("38")], listing("38", "39")) == ["38"]


@pytest.mark.parametrize(
    "lines",
    [
        [line("412", x=0.8)],
        [line("412", y=0.14)],
        [line("412", y=0.86)],
        [line("2031")],
        [line("999", height=0.08), line("412", y=0.6, height=0.03)],
        [line("412"), line("413", y=0.6)],
    ],
    ids=["beside", "over the head", "at the feet", "a year", "under an unlisted bib", "one of two"],
)
def test_a_number_that_is_not_a_persons_own_names_nobody(lines):
    assert named(lines, listing("412", "413", "2031")) == []
    assert named([line("412"), line("2031", y=0.3, height=0.07)], listing("412", "2031")) == ["412"]


@pytest.mark.parametrize(
    ("lines", "codes"),
    [
        ([line("M10380"), line("361", y=0.3, height=0.12)], ["M10380"]),
        ([line("M10380"), line("23", y=0.3, height=0.12)], ["M10380"]),
        ([line("M10380", x=0.455), line("F10381", x=0.545, height=0.03)], ["M10380", "F10381"]),
        ([line("M10380"), line("F10381", y=0.6)], []),
        ([line("M10380", height=0.03), line("M77777", y=0.6)], []),
    ],
    ids=["under a print", "under a listed print", "side by side", "one above the other", "a small one"],
)
def test_a_long_bib_is_told_from_the_other_numbers_on_a_runner(lines, codes):
    assert named(lines, listing("M10380", "F10381", "23")) == codes


def test_a_faint_number_counts_only_where_a_misreading_would_be_nobodys():
    faint = [line("10380", sureness=0.7)]
    assert named(faint, listing("10380", "20417")) == ["10380"]
    assert named(faint, listing(*map(str, range(10_000, 11_000)))) == []


def test_a_year_on_a_shirt_names_nobody_in_a_photo_without_a_date():
    year = str(date.today().year - 5)
    assert named([line(year)], listing(year), year=None) == []


@pytest.mark.parametrize(
    ("size", "blur", "codes"), [(0.6, 1, ["412", "413"]), (0.6, 2.4, ["412"]), (0.25, 1, ["412"])]
)
def test_a_runner_who_is_small_or_blurred_is_not_named(size, blur, codes):
    other = DetectedPerson(Box.around(0.75, 0.5, 0.14, size), size, blur, ())
    lines = [line("412"), line("413", 0.75, 0.48, 0.03, blur)]
    assert named(lines, listing("412", "413"), [RUNNER, other]) == codes


def test_bibs_name_the_runners_and_a_sign_does_not(desk, admin, editor):
    (file := desk.folder / "entrants.csv").write_text(
        "No,Name\nM10380,Tom Reed\nF10381,Ada Vane\nF207,Mia Holt\n"
    )
    desk.library.load_knowledge(file)
    ada, tom = with_card(officer(), "F10381"), with_card(pilot(), "M10380")
    pictures = {
        "alone": frame(desk.folder / "a.jpg", ada, sign="M10380"),
        "pair": frame(desk.folder / "b.jpg", ada.resize((330, 386)), tom),
        "behind": frame(desk.folder / "c.jpg", tom, far_away(ada)),
        "unlisted": frame(desk.folder / "d.jpg", with_card(pilot(), "M10399")),
    }
    # They are one burst, in which different runners pass.
    desk.load(
        *(post(id, [], image=path, event="Ashby Marathon", owner="Kit") for id, path in pictures.items())
    )
    rows = {row.id: row for row in desk.library.caption()}
    people = {id: [name.text for name in row.names if name.seen] for id, row in rows.items()}
    assert people == {
        "alone": ["Ada Vane"],
        "pair": ["Tom Reed", "Ada Vane"],
        "behind": ["Tom Reed"],
        "unlisted": [],
    }
    assert rows["alone"].review == "ready" and "left" not in rows["pair"].caption
    [seen] = rows["alone"].names[0].seen
    assert (seen.kind, seen.text) == ("number", "number F10381 read here")
    assert Box(*seen.box).meets(Box.around(245 / 800, 395 / 480, 0.1, 0.05))
    [explained] = (one for one in desk.library.explain("alone")["candidates"] if one["name"] == "Ada Vane")
    assert explained["seen"][0]["box"] == seen.box
    page = editor.get(f"/photos/{editor.ref('alone')}").text
    assert "Number F10381 read here" in page and f'<rect x="{seen.box[0]}"' in page
    assert "Vane" not in desk.library.caption(only="alone", exclude=["Ada Vane"])[0].caption
    assert "Vane" not in desk.draft("alone").caption


def test_colours_from_tagged_frames_decide_a_shared_number(desk):
    desk.roster(
        "Nora Quill,9,forward,Ashby Otters",
        "Ola Denn,4,,Ashby Otters",
        "Ivy Marsh,9,,Kelmouth Rovers",
        "Bea Stone,5,,Kelmouth Rovers",
    )

    def shot(id, portrait, colour, number, tags=()):
        picture = frame(desk.folder / f"{id}.jpg", with_card(in_kit(portrait, colour), number, size=70))
        return post(id, tags, image=picture, at=f"10:{len(id):02}:00")

    desk.load(shot("red", officer(), "#a00000", "9"), shot("blue", officer(), "#0020a0", "9"))
    [unsure] = desk.library.caption(only="red")
    assert not any(name.seen for name in unsure.names) and sorted(unsure.shortlist) == [
        "Ivy Marsh",
        "Nora Quill",
    ]
    assert "number 9 was read in the picture, but it fits 2 people" in unsure.reason
    [picked] = desk.library.caption(only="red", include=["Ivy Marsh"])
    assert "Ivy Marsh" in picked.caption and "Nora Quill" not in picked.shortlist
    desk.load(
        shot("otter", pilot(), "#a00000", "4", ["4"]),
        shot("rovers", pilot(), "#0020a0", "5", ["5"]),
        file="tagged.jsonl",
    )
    red, blue = desk.library.caption(only=["red", "blue"])
    assert red.caption.startswith("Ashby Otters forward Nora Quill") and "Ivy Marsh" in blue.caption
    [seen] = next(name.seen for name in red.names if name.text == "Nora Quill")
    assert (seen.text, seen.photos) == ("number 9 read here, on the colours of Ashby Otters", ("otter",))


def test_text_speaks_only_for_a_name_of_the_library(desk, monkeypatch):
    monkeypatch.setenv("CUTLINE_READ_TEXT", "true")
    desk.reopened().load(
        post("c1", ["summit"], "Ada Vane speaks at the Harbour Summit."),
        post("c2", ["summit"], "Tom Reed asks a question at the Harbour Summit.", at="11:00:00"),
        post("c3", ["navy"], "HMS Wrenby leaves Portsmouth.", taken="2030-01-05T10:00:00"),
    )
    pictures = {
        "card": frame(desk.folder / "a.jpg", with_card(officer(), "ADA VANE", size=30), sign="TOM REED"),
        "stranger": frame(desk.folder / "b.jpg", with_card(officer(), "ZOE KITE", size=30)),
        "hull": frame(desk.folder / "c.jpg", sign="WRENBY"),
    }
    desk.load(
        *(post(id, ["summit"], image=path, at=f"14:{len(id):02}:00") for id, path in pictures.items()),
        file="new.jsonl",
    )
    seen = {
        id: [
            one["name"]
            for one in desk.library.explain(id)["candidates"]
            if one["seen"] and one["verdict"] == "named"
        ]
        for id in pictures
    }
    assert seen == {"card": ["Ada Vane"], "stranger": [], "hull": ["HMS Wrenby"]}


def test_no_reader_is_imported_before_it_is_needed():
    code = (
        "import sys, cutline.library, cutline.library_jobs, cutline.web.server; "
        "print({'rapidocr', 'onnxruntime', 'cv2', 'torch'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.parametrize(
    ("readings", "codes"),
    [
        (["24"], ["24"]),
        (["2"], []),
        (["2", "2"], ["2"]),
        (["24", "2", "4"], ["24"]),
        (["24", "21"], []),
    ],
)
def test_the_crops_of_a_player_vote_on_the_number(readings, codes):
    lines = list(voted([line(text, sureness=1.0) for text in readings]))
    assert named(lines, listing("2", "4", "21", "24")) == codes


def test_a_shirts_number_may_be_on_a_sleeve_where_a_bib_may_not():
    sleeve = RUNNER.box.x + 0.33 * RUNNER.box.width
    on = [TextLine(text, Box.around(sleeve, 0.4, 0.03, 0.04), 0.99, 0.9) for text in ("24", "412")]
    assert [named([one], listing("24", "412")) for one in on] == [["24"], []]
