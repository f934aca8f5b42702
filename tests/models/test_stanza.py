import json
import shutil

import pytest
import torch
from tiny_stanza import tiny_stanza_dir

from cutline.core.errors import CutlineError
from cutline.core.progress import silent
from cutline.core.records import Post
from cutline.core.settings import Settings
from cutline.ingest.annotate import Annotator
from cutline.ingest.text.mentions import foreign_mentions
from cutline.models.text.stanza_tagger import StanzaTagger
from cutline.models.text.taggers import Taggers

TEXTS = [
    "La alcaldesa Prueba Ficticia visita el mercado de Puerto Ficticio.",
    "",
    "Fulano Ejemplo recorre el museo de Villaprueba. El Club Inventado inaugura el estadio en Valdemuestra.",
]


@pytest.fixture(autouse=True)
def _no_download(monkeypatch):
    def unreachable(*_, **__):
        raise ConnectionError

    monkeypatch.setattr("stanza.download", unreachable)


@pytest.fixture(scope="module")
def taggers():
    return Taggers(Settings(languages=("es",), stanza_dir=tiny_stanza_dir(), device="cpu"), silent)


def test_names_have_offsets_into_their_own_text(taggers):
    parses = taggers.for_language("es").tag(TEXTS)
    assert [
        [(parse.text[span.start : span.end], span.label) for span in parse.spans] for parse in parses
    ] == [
        [("Prueba Ficticia", "PER"), ("Puerto Ficticio", "LOC")],
        [],
        [
            ("Fulano Ejemplo", "PER"),
            ("Villaprueba", "LOC"),
            ("Club Inventado", "ORG"),
            ("Valdemuestra", "LOC"),
        ],
    ]
    assert all(
        parse.text[token.start : token.end] == token.text for parse in parses for token in parse.tokens
    )
    assert [token.pos for token in parses[0].tokens[:3]] == ["DET", "NOUN", "PROPN"]


def test_heads_are_numbered_across_sentences(taggers):
    tokens = taggers.for_language("es").parse(TEXTS)[2].tokens
    assert [(token.text, token.pos) for token in tokens if token.head < 0] == [
        ("recorre", "VERB"),
        ("inaugura", "VERB"),
    ]
    subjects = [(token.text, tokens[token.head].text) for token in tokens if token.dep == "nsubj"]
    assert subjects == [("Fulano", "recorre"), ("Club", "inaugura")]


def test_a_language_that_the_settings_do_not_name_has_no_tagger(taggers):
    assert taggers.for_language("fr") is None


def test_a_language_stored_under_another_code_needs_no_network():
    [parse] = StanzaTagger("spanish", tiny_stanza_dir(), "cpu").tag(TEXTS[:1])
    assert len(parse.spans) == 2


def without(processor, tmp_path):
    folder = shutil.copytree(tiny_stanza_dir(), tmp_path / "stanza")
    shutil.rmtree(folder / "es" / processor)
    listed = json.loads((folder / "resources.json").read_text())
    del listed["es"][processor], listed["es"]["packages"]["default"][processor]
    (folder / "resources.json").write_text(json.dumps(listed))
    return Taggers(Settings(languages=("es",), stanza_dir=folder, device="cpu"), silent)


def test_a_language_with_no_name_model_gives_its_keywords_and_says_so_once(tmp_path, caplog):
    annotator = Annotator(without("ner", tmp_path))
    post = Post(
        "k", "c", "1", description=TEXTS[0].replace("Prueba Ficticia", "Ana Torres"), tags=("Ana Torres",)
    )
    for _ in range(2):
        [source] = annotator.annotate([post])
        assert source.language == "es"
        assert [one.text for one in source.mentions if one.field == "description"] == ["Ana Torres"]
    assert sum("no model for names in the language 'es'" in one for one in caplog.messages) == 1


def test_a_language_with_names_but_no_parts_of_speech_is_read(tmp_path):
    [parse] = without("pos", tmp_path).for_language("es").tag(TEXTS[:1])
    assert len(parse.spans) == 2


@pytest.mark.parametrize(
    "labels",
    [
        "persName placeName orgName",
        "pers loc org",
        "NEP NEL NEO",
        "PERS GPE_LOC ORGANISATION",
        "PRS geogName ORG",
    ],
)
def test_each_corpus_labels_are_understood(tmp_path, labels):
    folder = shutil.copytree(tiny_stanza_dir(), tmp_path / "stanza")
    model = torch.load(file := folder / "es" / "ner" / "tiny.pt", weights_only=True)
    text = json.dumps(model["vocab"]["tag"])
    for usual, own in zip(("PER", "LOC", "ORG"), labels.split(), strict=True):
        assert f'-{usual}"' in text
        text = text.replace(f'-{usual}"', f'-{own}"')
    tags = json.loads(text)
    for name in ("_id2unit", "_unit2id"):  # JSON has made their numbers text.
        tags[name] = {int(column): one for column, one in tags[name].items()}
    model["vocab"]["tag"] = tags
    torch.save(model, file)
    [parse] = StanzaTagger("es", folder, "cpu").tag(TEXTS[2:])
    kinds = [one.kind for one in foreign_mentions(parse, "description")]
    assert kinds == ["Person", "Location", "Organization", "Location"]


def test_a_language_that_cannot_be_fetched_gets_one_sentence(tmp_path):
    with pytest.raises(CutlineError, match="Cannot fetch Stanza's models for 'fr'"):
        StanzaTagger("fr", tmp_path).tag(["Bonjour."])


@pytest.mark.parametrize("content", [None, b"", b"not a model"])
def test_a_missing_or_damaged_model_gets_one_sentence(tmp_path, content):
    folder = shutil.copytree(tiny_stanza_dir(), tmp_path / "stanza")
    model = folder / "es" / "ner" / "tiny.pt"
    model.unlink()
    if content is not None:
        model.write_bytes(content)
    with pytest.raises(CutlineError, match=r"Stanza cannot load .* for 'es'"):
        StanzaTagger("es", folder, "cpu").tag(TEXTS)
