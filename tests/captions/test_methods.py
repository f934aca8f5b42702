"""The methods that use a trained model, on a real graph."""

import csv
import re
import shutil

import pytest
from click.testing import CliRunner
from desk import post
from drawings import drawing

from cutline import CutlineError
from cutline.captions.templates.general_words import in_general_words
from cutline.cli import main

DATE = "May 17, 2031"


@pytest.fixture
def photo(desk):
    drawing("ball", "grass", 99).save(desk.folder / "ball.png")
    return lambda tags=(), **fields: post("new", tags, image="ball.png", **fields)


def install(desk, report):
    shutil.copytree(report.checkpoint.parent, desk.library.path / "models" / report.name)


def draft(desk, method, **options):
    [row] = desk.library.caption(only="new", method=method, **options)
    return row


@pytest.mark.parametrize(("method", "command"), [("paper", "train template"), ("masked", "train masked")])
def test_a_method_with_no_model_says_how_to_train_it(desk, method, command):
    with pytest.raises(CutlineError, match=f"run `cutline {command}`"):
        desk.library.caption(method=method)


def test_paper_fills_its_template_with_the_names_that_go_together(desk, photo, trained):
    captions = [
        *(f"Rower Ada Vane waits at Heron Park for {what}." for what in ("a race", "lunch")),
        *(f"Rower Tom Reed {what}." for what in ("waits", "smiles", "trains")),
        *(f"Crowds {what} at Otter Stadium." for what in ("cheer", "sing", "gather")),
    ]
    late = post("late", ["regatta"], "Rower Mia Holt waits at Otter Stadium.", taken="2031-05-25T10:00:00")
    desk.load(
        photo(["regatta"]), late, *(post(str(at), ["regatta"], text) for at, text in enumerate(captions))
    )
    install(desk, trained("template"))
    row = draft(desk, "paper")
    assert row.caption == f"Ada Vane carries a ball across the grass at Heron Park, {DATE}."
    assert (row.method, row.template) == ("paper", "<Rower> carries a ball across the grass at <Facility>")
    assert (row.names[0].evidence, row.names[0].confidence, row.needs_review) == (("0", "1"), 0.25, True)
    assert draft(desk, "paper", exclude="Ada Vane").caption.startswith(
        "Tom Reed carries a ball across the grass at Otter"
    )
    assert draft(desk, "paper", include="Mia Holt").caption.startswith("Mia Holt carries")
    assert desk.library.explain("new", method="paper")["choice"]["caption"] == row.caption


def test_paper_drops_a_common_tag_and_uses_general_words(desk, photo, trained):
    desk.load(
        photo(["club"]),
        *(post(str(at), ["club"], "Rower Ada Vane waits at Heron Park.") for at in range(200)),
    )
    row = draft(desk, "paper", model=trained("template").checkpoint)
    assert (row.caption, row.names) == (f"A rower carries a ball across the grass at a facility, {DATE}.", ())


def test_a_model_of_raw_captions_never_supplies_a_name_or_a_date(desk, photo, news):
    desk.load(photo())
    desk.library.train_template(news, target="raw", encoder="resnet18", hidden=48, batch_size=8, epochs=25)
    row = draft(desk, "paper")
    caption = row.caption and row.caption.removesuffix(f", {DATE}.")
    assert caption[1:].islower() and not any(map(str.isdigit, caption)) if caption else "sound" in row.reason


def test_auto_takes_the_model_as_one_more_source_of_wording(desk, photo, trained):
    other = post("old", ["regatta"], "Rower Ada Vane waits at Heron Park.")
    desk.load(photo(["regatta"], people=["Ada Vane"], venue="Heron Park"), other)
    install(desk, trained("template"))
    assert "model" not in {
        one["origin"] for one in desk.library.explain("new")["drafts"]
    }  # Nothing bears it out.
    desk.load(photo(["regatta", "ball", "grass"], people=["Ada Vane"], venue="Heron Park"))
    drafts = desk.library.explain("new")["drafts"]
    filled = next(one["filled"] for one in drafts if one["origin"] == "model")
    assert filled == f"Rower Ada Vane carries a ball across the grass at Heron Park, {DATE}."
    assert "model" not in {one["origin"] for one in desk.library.explain("new", vision=False)["drafts"]}


def test_auto_weighs_a_masked_models_action_against_the_keywords(desk, photo, trained):
    desk.load(photo(["ball", "grass", "park"], people=["Tom Reed"]))

    def wordings(**options):
        row = draft(desk, "auto", **options)
        return " ".join([row.caption, *row.alternatives])

    assert "stands near" not in wordings()
    install(desk, trained("interpret-ic"))
    assert "Tom Reed stands near a ball" in wordings()
    assert "ball" not in wordings(exclude="game equipment")
    desk.load(photo(["regatta"], people=["Tom Reed"]))
    assert "stands near" not in wordings()
    assert draft(desk, "auto", model=trained("regions").checkpoint).caption.startswith("Tom Reed")


def test_masked_needs_no_tags_or_date_and_obeys_the_mask(desk, photo, trained):
    desk.load(photo(taken=None))
    install(desk, trained("interpret-ic"))
    row = draft(desk, "masked")
    assert (row.caption, row.method) == ("A man stands near a ball on the grass in a park.", "masked")
    assert {one.text for one in row.entities if one.weight > 0.5} == {"man", "ball", "grass", "park"}
    row = draft(desk, "masked", include=["dog", "zebra"], exclude=["Balls", "men"])
    assert "dog" in row.caption and "ball" not in row.caption and "man" not in row.caption
    weights = {one.text: one.weight for one in row.entities}
    assert (weights["dog"], weights["ball"], weights["man"]) == (1, 0, 0)
    assert "cannot include zebra" in row.reason and "no word for zebra" in row.reason
    row = draft(desk, "masked", exclude=["person", "ball", "grass", "park"])
    assert row.caption is None and "sound" in row.reason


def test_the_admin_switches_what_the_masked_model_sees(desk, photo, trained, editor):
    desk.load(photo())
    install(desk, trained("interpret-ic"))
    editor.post(f"/photos/{editor.ref('new')}/draft", method="masked")
    assert {one["text"]: one["said"] for one in editor.photo("new")["things"]}["ball"]
    found = editor.steer("new", exclude=["ball"], include=["dog"])
    assert "dog" in found["caption"] and "ball" not in found["caption"]
    assert 'aria-checked="false" aria-label="ball"' in editor.get(f"/photos/{editor.ref('new')}").text


def test_masked_takes_its_people_and_places_from_the_library(desk, photo, trained):
    desk.load(photo(people=["Tom Reed"], venue="Heron Park", city="Henley"))
    install(desk, trained("interpret-ic"))
    row = draft(desk, "masked")
    assert row.caption == f"Tom Reed stands near a ball on the grass in Heron Park in Henley, {DATE}."
    assert [name.evidence for name in row.names] == [("new",)] * 3
    assert draft(desk, "masked", exclude="Tom Reed").caption.startswith("A man stands")
    assert draft(desk, "masked", include="man").caption.startswith("A man stands")
    assert "park" not in draft(desk, "masked", exclude="parks").caption.lower()


def test_the_command_shows_the_mask_and_explains_a_post_with_no_picture(desk, photo, trained):
    desk.load(photo(), post("bare", ["regatta"]))
    install(desk, trained("interpret-ic"))
    arguments = ["caption", "--method", "masked", "--library", str(desk.library.path)]
    assert "Mask: " in CliRunner().invoke(main, arguments).stdout
    assert CliRunner().invoke(main, [*arguments, "--output", str(desk.folder / "out.csv")]).exit_code == 0
    rows = {
        row["id"]: row
        for row in csv.DictReader((desk.folder / "out.csv").read_text("utf-8-sig").splitlines())
    }
    assert re.search(r"ball \((0\.9\d|1\.00)\)", rows["new"]["entities"])
    assert not rows["bare"]["caption"] and "needs a picture" in rows["bare"]["reason"]


def test_the_wrong_model_is_refused(desk, photo, trained):
    desk.load(photo())
    for options, message in (
        ({"model": trained("template").checkpoint}, "is a template model"),
        ({"model": trained("regions").checkpoint}, "cannot caption other photos"),
        ({"model": "absent"}, "no run or checkpoint 'absent'"),
        ({"vision": False}, "leave out --no-vision"),
    ):
        with pytest.raises(CutlineError, match=message):
            draft(desk, "masked", **options)


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("<SoccerPlayer> hugs <Actor> at the <Facility>.", "A soccer player hugs an actor at the facility."),
        ("<Organization> <Actor> waits in <Location>.", "An actor waits in a place."),
        ("The <Miscellaneous> crew waves.", "The crew waves."),
    ],
)
def test_an_empty_slot_becomes_general_words(template, expected):
    kinds = {
        "SoccerPlayer": "Person",
        "Actor": "Person",
        "Facility": "Location",
        "Location": "Location",
        "Organization": "Organization",
    }
    assert in_general_words(template, kinds) == expected
