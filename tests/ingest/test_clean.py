import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cutline.ingest.text.clean import clean, hashtags_in, sentences

CAPTION = "Testa Exemplar rows across the harbour."


@pytest.mark.parametrize(
    "posted",
    [
        f"<p><b>{CAPTION}</b></p><script>alert(1)</script>",
        "Testa Exemplar rows\r\nacross the harbour.",
        "Testa&nbsp;Exemplar rows across the #harbour.",
        f"{CAPTION} #rowing #harbour",
        f"{CAPTION} https://example.org/a?b=1",
        f"{CAPTION} example.org/p/Xy12/",
        f"{CAPTION} For more information, visit www.example.org.",
        f"{CAPTION}\nWebsite: <a href='https://example.org'>www.example.org</a>\nInstagram: @testa",
        f"{CAPTION}\nContact: desk@example.org",
        f"X12-345 (13 Feb. 1970) --- {CAPTION}",
        f"TESTVILLE, ENGLAND - MAY 01: {CAPTION}",
        f"TESTVILLE (Agency) - {CAPTION}",
        f"TESTVILLE, Va. -- {CAPTION}",
        f"220101-X-AB123-0001 TESTVILLE, Chile (Jan. 1, 2022) {CAPTION}",
        f"{CAPTION} (Photo by Dummy Fakeson/Test Agency)",
        f"{CAPTION} (AB Photo/Dummy Fakeson)",
        f"{CAPTION} (Dummy Fakeson/Test Agency)",
        f"{CAPTION} Photo credit: Test Agency",
        f"{CAPTION} Harbour Board photo by Sgt. Dummy Q. Fakeson",
        f"{CAPTION}\nHarbour Board Photo by Dummy Fakeson\nCC BY-SA 4.0",
        f"{CAPTION} © 2022 Dummy Fakeson. All rights reserved.",
        f"Photo by Dummy Fakeson. {CAPTION}",
        f"Photo by ABC {CAPTION}",
    ],
)
def test_only_the_caption_is_left(posted):
    assert clean(posted) == CAPTION


@pytest.mark.parametrize(
    "text",
    [
        "Testa Exemplar holds a photo by Dummy Fakeson.",
        "Photographer Testa Exemplar waits for the tide.",
        "Photo by Dummy Fakeson The crew rows out to the buoy before the first race",
        "Testa Exemplar (left) and the crew (Team Photo)",
        "Boats under 5 m <long boats start later",
        "Winds of 20 km/h at 9 a.m./10 a.m. delay the start.",
        "The founder of Example.com opens the regatta.",
        "Harbour Regatta #3",
        "The regatta (held since 1920) draws a crowd.",
        "The old champion -- twice a winner -- leads.",
    ],
)
def test_prose_that_resembles_a_credit_link_or_dateline_stays(text):
    assert clean(text) == text


@pytest.mark.parametrize(
    "posted",
    [
        None,
        "Website:",
        "Instagram: @testa",
        "@testa @dummy",
        "example.org",
        "Photographer Dummy Fakeson",
        "Photography by Dummy Fakeson @dummy",
        "© Dummy Fakeson",
        "220101-A1.RAF",
        "IMG_0042",
        "DCIM\\100TEST\\TEST0001.JPG",
        "ACME DIGITAL CAMERA",
        "#rowing #harbour",
    ],
)
def test_text_with_no_caption_in_it_is_empty(posted):
    assert clean(posted) == ""


def test_text_that_repeats_the_file_name_is_no_caption():
    assert clean("North quay 7", ["day1/north_quay_7.jpg"]) == ""
    assert clean("North quay 7", ["day1/south_quay_7.jpg"]) == "North quay 7"


def test_hashtags_are_not_taken_from_links_entities_or_numbers():
    assert hashtags_in("#Rowing, it&#39;s #7 example.org/a#part <i>#año2022</i>") == ["Rowing", "año2022"]


def test_a_short_region_ends_a_sentence_only_before_a_new_subject():
    assert sentences("Crews race in Paducah, Ky. Rowers from two clubs took part.")[0].endswith("Ky.")
    assert len(sentences("The Paducah, Ky. Rowing Club races.")) == 1


def test_sentences_do_not_end_at_initials_or_abbreviations():
    text = "Dr. Testa Q. Exemplar rows to St. Mock's. She wins! 40 boats race.\nA new line"
    assert sentences(text) == [
        "Dr. Testa Q. Exemplar rows to St. Mock's.",
        "She wins!",
        "40 boats race.",
        "A new line",
    ]


@pytest.mark.parametrize(
    "unit",
    [
        *(
            "a",
            "A",
            "A ",
            "a.",
            "A. ",
            ".",
            ". ",
            " ",
            "\n",
            "-",
            "1",
            "(",
            "(a",
            "(1999) ",
            "A, ",
            "a/",
            "a@",
        ),
        *(
            "#a ",
            "#",
            "@a ",
            "<",
            "<a ",
            "<br ",
            "<div>",
            "<b>",
            "&",
            "&#1",
            "www.",
            "http://",
            "a.bc/ ",
            "a: ",
        ),
        *("photo ", "Photo by ", "photo: a. B", "© ", "!)", "a.bc/., ", "visit ", "é"),
    ],
)
def test_long_repetitive_text_takes_linear_time(unit):
    body = unit * (100_000 // len(unit))
    started = time.process_time()
    for text in (body, f"photo/ {body}(x", f"&#{body}"):
        sentences(clean(text))
        hashtags_in(text)
    assert time.process_time() - started < 10  # A quadratic pattern needs minutes.


_PIECES = [
    "Testa",
    "rows",
    " ",
    "\n",
    ".",
    "(",
    ")",
    "<b>",
    "<",
    "#",
    "@",
    "\0",
    "©",
    "photo by",
    "a.org/x",
    "--",
]


@given(st.lists(st.sampled_from(_PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_every_line_is_trimmed_and_has_a_letter(posted):
    for line in clean(posted).splitlines():
        assert line == " ".join(line.split())
        assert any(map(str.isalpha, line))
        assert "\0" not in line


@pytest.mark.parametrize(
    "posted",
    [
        "Boats at the quay. (U.S. Navy photo)",
        "Boats at the quay. (AP Photo)",
        "Boats at the quay. [Harbour Board Photograph]",
        "Bo\x07ats\x7f at \x1b[1mthe\u200b \u202equ\xaday.\x00",
    ],
)
def test_a_bare_credit_and_control_characters_go(posted):
    assert clean(posted) == "Boats at the quay."
