"""Caption styles, and the wrapping of wire captions."""

from dataclasses import replace

import pytest
from cameras import photo
from desk import post

from cutline import CutlineError
from cutline.captions.styles.example import style_like
from cutline.captions.styles.restyle import reintroduced, restyled
from cutline.captions.styles.style import built_in_styles, load_style, save_style
from cutline.captions.text.us_states import with_states
from cutline.core.dates import parse_taken
from cutline.core.records import Member, Post
from cutline.ingest.text.clean import clean

POST = Post(
    "k", "c", "1", taken=parse_taken("2031-09-06T15:00:00"), owner="Jo Amble", city="Vancouver", state="WA"
)
HOLT = Member("Mira Holt", ("4",), "defender", "Ashby Hawks")
DID = "makes a save at Ice Arena"
STYLED = {
    "ap": f"Ashby Hawks defender Mira Holt (4) {DID} in Vancouver, Wash., Saturday, Sept. "
    "6, 2031. The Hawks won. (Jo Amble)",
    "getty": f"VANCOUVER, WASHINGTON - SEPTEMBER 06: Mira Holt #4 of the Ashby Hawks {DID} on "
    "September 06, 2031 "
    "in Vancouver, Washington. The Hawks won. (Photo by Jo Amble/Getty Images)",
    "imagn": "Sep 6, 2031; Vancouver, Washington, USA; Ashby Hawks defender Mira Holt (4) "
    f"{DID}. The Hawks won. "
    "Mandatory Credit: Jo Amble-Imagn Images",
    "reuters": f"Ashby Hawks' Mira Holt {DID} in Vancouver, Washington, U.S., September 6, 2031. "
    "The Hawks won. REUTERS/Jo Amble",
    "military": f"Ashby Hawks defender Mira Holt (4) {DID} in Vancouver, Washington, Sept. 6, "
    "2031. The Hawks won. "
    "(DoD photo by Jo Amble)",
}


def in_style(caption, style, post=POST):
    introduced = reintroduced(caption, [HOLT], style.introduction) if style.introduction else caption
    return restyled(introduced, style, post, lambda _: True)


@pytest.mark.parametrize("source", STYLED)
@pytest.mark.parametrize("name", STYLED)
def test_a_caption_in_any_style_can_be_put_into_any_other(source, name):
    assert in_style(STYLED[source], built_in_styles()[name]) == STYLED[name]


@pytest.mark.parametrize("name", STYLED)
def test_a_style_is_learned_from_one_example(name):
    def moved(text):
        return (
            text.replace("Vancouver", "Tacoma").replace("VANCOUVER", "TACOMA").replace("Jo Amble", "Sam Pike")
        )

    learned = style_like("own", STYLED[name])
    assert in_style(moved(STYLED[name]), learned, replace(POST, city="Tacoma", owner="Sam Pike")) == moved(
        STYLED[name]
    )


def test_a_style_keeps_a_date_that_is_not_the_cameras_and_leaves_out_what_is_unknown():
    bare = replace(POST, owner=None, city=None, state=None)
    assert (
        in_style("Fans wait on May 1, 1999.", built_in_styles()["getty"], bare) == "Fans wait, May 1, 1999."
    )


def test_a_state_is_spelled_one_way():
    text = "Fans wait in Tacoma, Wash. They came from a game in Salem, OR, by bus. It ended in Provo, Utah."
    assert (
        with_states(text, "full").count("Washington. They")
        == with_states(text, "ap").count("Salem, Ore., by")
        == 1
    )


@pytest.mark.parametrize(
    "wrapped",
    [
        "Nov 1, 2031; Leeds, England, GBR; {} Mandatory Credit: Jo Amble-Imagn Images",
        "Rowing - Heron Cup - Leeds v York - Otter Quay, Leeds, Britain - May 1, 2031 {} REUTERS/Jo Amble",
        "FILE - In this Nov. 4, 2031, file photo, {} (AP Photo/Jo Amble, File) ORG XMIT: AB123",
        "LEEDS, ENGLAND - MAY 01: (EDITORS NOTE: Image has been cropped.) (EDITORIAL USE ONLY) {}",
        "**HOLD FOR STORY** {}",
        "310101-N-AB123-0001 {} (U.S. Navy photo by Jo Amble/Released)",
    ],
)
def test_a_wire_caption_is_read_without_its_wrapping(wrapped):
    assert (
        clean(wrapped.format("Ada Vane waves from USS Alma (LPD 26) at noon."))
        == "Ada Vane waves from USS Alma at noon."
    )


def test_a_home_town_is_not_where_a_photo_was_taken(desk):
    told = (
        "Seaman 2nd Class Nadia Brandt, from Tulsa, Oklahoma, coils a rope on the deck "
        "of the assault ship USS Alma."
    )
    desk.load(
        post("told", ["USS Alma", "Nadia Brandt"], told),
        post("new", ["USS Alma", "Nadia Brandt"], at="10:20:00"),
    )
    caption = desk.draft("new").caption
    assert "Nadia Brandt" in caption and "USS Alma" in caption and "Tulsa" not in caption
    names = [one["name"] for one in desk.library.explain("new", vision=False)["candidates"]]
    assert not {"Tulsa", "Oklahoma"} & set(names)


def test_one_photo_leaves_in_two_styles_without_its_codes_and_with_its_caption_writer(desk, exiftool):
    desk.roster("Mira Holt,4,Defender,Ashby Hawks")
    (card := desk.folder / "card").mkdir()
    stationery = (
        "{persons} XXX at Ice Arena, {dow}, {mnap} {day}, {yr4}, in Vancouver, Wash. (AP Photo/Jo Amble)"
    )
    common = (
        "DateTimeOriginal=2031:09:06 15:00:00",
        f"XMP:Description={stationery}",
        "XMP:CaptionWriter=JA",
    )
    exiftool.write(photo(card / "a.jpg"), *common, "XMP:Subject=4", "XMP:Subject=save", "IPTC:Keywords=4")
    exiftool.write(photo(card / "b.jpg", 90), *common, "XMP:Subject=hockey")
    desk.library.caption(card, vision=False)
    desk.library.style(
        "club", "Hawks' #9 Ola Denn scores in Ashby on 12 September 2026. Photo: Sam Pike / Ashby Hawks"
    )
    wanted = {
        "getty": STYLED["getty"].replace(" The Hawks won.", ""),
        "club": f"Ashby Hawks' #4 Mira Holt {DID} in Vancouver on 6 September 2031. Photo: Jo "
        "Amble / Ashby Hawks",
    }
    for name, caption in wanted.items():
        desk.library.profile(name, style=name)
        with pytest.warns(UserWarning, match=r"b.jpg: its caption still has the gap \[name\]"):
            desk.library.export(card, copies=desk.folder / name, profile=name, drafts=True, overwrite=True)
        assert [one.name for one in (desk.folder / name).iterdir()] == ["a.jpg"]
        tags = exiftool.tags(desk.folder / name / "a.jpg")
        assert (tags["XMP-dc:Description"], tags["XMP-photoshop:CaptionWriter"]) == (caption, "JA")
        assert (tags["XMP-dc:Subject"], tags.get("IPTC:Keywords")) in (("save", None), (["save"], None))
    with pytest.raises(CutlineError, match="no style 'vogue'"):
        desk.library.profile("other", style="vogue")


def test_a_style_that_drops_a_players_position_keeps_a_coachs_role(tmp_path):
    coach = Member("Ron Vane", ("hc",), "head coach", "Ashby Otters")
    style = load_style(tmp_path, "getty").introduction
    assert reintroduced("Ashby Otters head coach Ron Vane waves.", [coach], style).startswith(
        "Head coach Ron Vane of"
    )


def test_a_styles_file_may_have_capitals_in_its_name(tmp_path):
    save_style(tmp_path, "desk", load_style(tmp_path, "getty"))
    (tmp_path / "styles" / "desk.toml").rename(tmp_path / "styles" / "Desk.toml")
    assert load_style(tmp_path, "Desk") == load_style(tmp_path, "getty")
