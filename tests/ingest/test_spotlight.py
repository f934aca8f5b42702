import json
from contextlib import closing

import pytest
from spotlight_server import serving

from cutline.core.errors import CutlineError
from cutline.ingest.knowledge import spotlight
from cutline.ingest.knowledge.spotlight import Link, Spotlight

KNOWN = {"Quayside": ("Quayside", ()), "Zoë Vane": ("Zoë_Vane_(pitcher)", ("Person", "BaseballPlayer"))}


def annotate(text, first=(), address=str):
    with serving(KNOWN, first) as url, closing(Spotlight(address(url))) as client:
        return client.annotate(text)


def test_offsets_count_characters_not_utf16_units():
    assert annotate("🎉🎉 Zoë Vane\0at Quayside") == [
        Link(3, 11, "Zoë_Vane_(pitcher)", ("Person", "BaseballPlayer")),
        Link(15, 23, "Quayside", ()),
    ]


@pytest.mark.parametrize("text", ["Nobody here", "", " \n"])
def test_nothing_found(text):
    assert annotate(text) == []


@pytest.mark.parametrize("ending", ["/", "/annotate", "/annotate/"])
def test_the_address_may_name_the_endpoint(ending):
    assert len(annotate("Quayside", address=lambda url: url + ending)) == 1


@pytest.mark.parametrize(("offset", "links"), [("0", [Link(0, 4, "Owls", ("Band",))]), ("1", []), ("99", [])])
def test_a_lone_resource_is_kept_only_where_the_text_has_it(offset, links):
    resource = {
        "@URI": "http://de.dbpedia.org/resource/Owls",
        "@types": "DBpedia:Http://xmlns.com/foaf/0.1/Group, DBpedia:Band",
        "@surfaceForm": "Owls",
        "@offset": offset,
    }
    assert annotate("Owls", [(200, json.dumps({"@text": "Owls", "Resources": resource}))]) == links


def test_a_busy_server_is_asked_again():
    assert len(annotate("Quayside", [(503, ""), (429, "")])) == 1


@pytest.mark.parametrize(
    ("first", "cause"),
    [
        ([(503, "")] * 3, "answered 503"),
        ([(404, "")], "answered 404"),
        ([(200, "<html>")], "did not answer with annotations"),
        ([(200, '{"status": "ok"}')], "did not answer with annotations"),
        ([(200, '{"@text": "", "Resources": [{}]}')], "did not answer with annotations"),
    ],
)
def test_a_failure_is_one_sentence_without_the_password(first, cause):
    with pytest.raises(
        CutlineError, match=rf"at http://127.0.0.1:\d+/rest/annotate {cause}; check the setting"
    ):
        annotate("Quayside", first, lambda url: url.replace("//", "//desk:secret@"))


def test_a_silent_server_times_out(monkeypatch):
    monkeypatch.setattr(spotlight, "TIMEOUT_SECONDS", (1, 0.05))
    with pytest.raises(CutlineError, match="does not answer"):
        annotate("Quayside", [None] * 3)
