import pytest
from desk import post

from cutline import CutlineError

TAGS = ["carrying", "Heron Quay", "Anna J. Marsh", "Peter Weber"]


@pytest.fixture
def pair(desk):
    desk.load(
        post("old", TAGS, "Anna J. Marsh and Peter Weber carry a boat at Heron Quay in Oxford."),
        post("far", ["fair"], "Mayor Clara Holt opens the Spring Fair.", taken="2020-03-01"),
        post("new", TAGS, at="10:05:00", credit="Peter Weber"),
    )
    return desk


@pytest.mark.parametrize("name", ["Anna J. Marsh", "anna marsh", "Marsh", "#annamarsh", "Marsh, Anna"])
def test_an_exclude_covers_every_alias_and_the_verb_agrees(pair, name):
    row = pair.draft("new", exclude=name)
    assert row.caption == "Peter Weber carries a boat at Heron Quay in Oxford, May 17, 2031."
    assert "Marsh" not in str(row.to_dict())


def test_types_can_be_excluded(pair):
    assert pair.draft("new", exclude="type:Person").caption == (
        "People carry a boat at Heron Quay in Oxford, May 17, 2031."
    )
    assert pair.draft("new", exclude="type:Location").caption == (
        "Anna J. Marsh and Peter Weber carry a boat on May 17, 2031."
    )


def test_a_credit_does_not_bring_an_excluded_name_back(pair):
    assert "Weber" not in pair.draft("new", exclude="Peter Weber", style="ap").caption


def test_an_include_is_named_with_evidence_from_outside_the_window(pair):
    row = pair.draft("new", include=["Clara Holt", "Spring Fair"])
    evidence = {name.text: name.evidence for name in row.names}
    assert evidence["Clara Holt"] == evidence["Spring Fair"] == ("far",)
    assert row.caption.startswith("Anna J. Marsh, Peter Weber and Clara Holt carry a boat")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"include": "Zed Nobody"}, "no photo, field or roster in the library has that name"),
        ({"include": "type:Event"}, "no name of that type is sure enough"),
        ({"include": "Peter Weber", "exclude": "type:Person"}, "it is excluded"),
    ],
)
def test_an_include_that_cannot_be_met_says_why(pair, options, cause):
    row = pair.draft("new", **options)
    assert row.needs_review and f"cannot include {options['include']}: {cause}" in row.reason


def test_an_unknown_type_is_refused(pair):
    with pytest.raises(CutlineError, match="no type 'type:Dragon'"):
        pair.draft("new", exclude="type:Dragon")


def test_roster_only_names_nobody_else_even_when_asked(pair, monkeypatch):
    pair.roster("Peter Weber,4,,")
    monkeypatch.setenv("CUTLINE_ROSTER_ONLY", "true")
    row = pair.reopened().draft("new", include="Anna Marsh")
    assert row.caption == "Peter Weber carries a boat at Heron Quay in Oxford, May 17, 2031."
    assert "no roster has this person" in row.reason


def test_an_excluded_thing_is_left_out_under_its_other_words_too(desk):
    tags = ["fair", "Anna Marsh", "puppies"]
    told = "Anna Marsh holds puppies at Labrador Hall."
    desk.load(*(post(str(at), tags, told) for at in range(3)), post("new", tags))
    assert "holds puppies" in str(desk.draft("new").to_dict())
    row = desk.draft("new", exclude="dog")
    assert "pupp" not in str(row.to_dict()) and row.caption.startswith("Anna Marsh at Labrador Hall")
