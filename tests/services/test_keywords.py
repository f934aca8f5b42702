"""What a person says a keyword means."""

import json

import openpyxl
import pytest
from click.testing import CliRunner
from desk import post

from cutline import CutlineError, Library
from cutline.cli import main

POSTS = (
    post("gig", ["oasis", "Heron Hall", "Florence", "selects"]),
    post("race", ["Florence", "Kit Bag", "sprint", "Reed, Tom"], taken="2031-06-01"),
    post("trip", ["Florence", "dog", "=sum"], "Tourists walk in Florence.", taken="2030-01-01"),
)


@pytest.fixture(autouse=True)
def _loaded(desk):
    desk.load(*POSTS)


def meanings(desk):
    return {one.keyword: one.meaning + "!" * one.decided for one in desk.library.keywords()}


def run(desk, *arguments):
    return CliRunner().invoke(main, ["keywords", "--library", str(desk.library.path), *map(str, arguments)])


def test_keywords_are_listed_by_count_with_a_guess(desk):
    rows = json.loads(run(desk, "--json").stdout)
    assert rows[0] == {"keyword": "Florence", "photos": 3, "meaning": "town", "decided": False}
    expected = {
        "Heron Hall": "venue",
        "Reed, Tom": "person",
        "selects": "ignore",
        "dog": "subject",
        "sprint": "action",
    }
    assert expected.items() <= meanings(desk).items()


def test_a_correction_changes_drafts_and_outlasts_a_new_ingest(desk):
    given = ("oasis=Band", "Florence=person", "Kit Bag=ignore", "sprint=action")
    assert "changed: 4" in run(desk, *(part for one in given for part in ("--set", one))).stderr
    desk.load(*POSTS, post("next", ["#Oasis", "Heron Hall"], taken="2031-07-01"))
    assert desk.draft("next").caption == "Heron Hall: Oasis, July 1, 2031."
    assert desk.draft("race").caption == "Florence and Tom Reed sprint on June 1, 2031."
    # The caption's own words still mean the town.
    assert desk.column("MATCH (:Post {id: 'trip'})-[:MENTIONS]->(e) RETURN e.type") == ["City"]
    assert desk.library.set_keywords({"oasis": "band", "Florence": None}) == 1
    assert {"oasis": "band!", "Florence": "town"}.items() <= meanings(desk).items()


def test_any_type_is_a_template_slot(desk, editor):
    desk.library.set_keywords({"oasis": "band"})
    editor.correct("heronhall/retype", kind="Location", fine="music club")
    file = desk.folder / "posts.jsonl"
    [row] = desk.library.caption(file, only="gig", template="<Band> play at <Music Club>", vision=False)
    assert row.caption.startswith("Oasis play at Heron Hall")


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16"), ("", "")]
)
def test_only_the_edited_rows_of_a_table_are_decisions(desk, separator, encoding):
    file = desk.folder / "keywords.csv"
    run(desk, "--output", file)
    text = file.read_text("utf-8-sig")
    assert '"\'=sum"' in text
    lines = ["My keywords", "", *text.replace('1,"subject",', '1,"Animal",', 1).splitlines()]
    if separator:
        file.write_text(
            "\r\n".join(
                line.replace('","', f'"{separator}"')
                .replace(",1,", f"{separator}1{separator}")
                .replace(",3,", f"{separator}3{separator}")
                for line in lines
            ),
            encoding,
        )
    else:
        book, file = openpyxl.Workbook(), file.with_suffix(".xlsx")
        for row in (["Meaning", "KEYWORD"], ["animal", "dog"]):
            book.active.append(row)
        book.save(file)
    assert run(desk, "--load", file).exit_code == 0
    assert {keyword for keyword, meaning in meanings(desk).items() if meaning.endswith("!")} == {"dog"}


def test_a_bad_row_or_meaning_is_named_and_the_rest_is_kept(desk):
    file, problems = desk.folder / "mine.csv", []
    file.write_text("keyword,meaning\noasis,band\ndog,beast\nReed, Tom,person\nOasis,venue\n", "utf-8")
    with Library(desk.library.path, on_problem=problems.append) as library:
        assert library.set_keywords(file) == 1
    assert sorted((one.place, one.cause[:20]) for one in problems) == [
        ("line 3", "there is no meaning "),
        ("line 4", "the row has more cel"),
        ("line 5", "an earlier row gives"),
    ]
    file.write_text("a,b\n", "utf-8")
    with pytest.raises(CutlineError, match=r"mine\.csv: no header has"):
        desk.library.set_keywords(file)
    assert run(desk, "--set", "oasis").exit_code == 2


def test_a_forgotten_persons_keyword_goes_too(desk):
    desk.library.set_keywords({"Reed, Tom": "person"})
    desk.library.forget("Tom Reed")
    assert "reed" not in str(desk.column("MATCH (n) RETURN properties(n)")).lower()
    with pytest.raises(CutlineError, match="told to forget"):
        desk.library.set_keywords({"Tom Reed": "person"})
