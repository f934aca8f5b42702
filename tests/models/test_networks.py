"""The contract that every captioning network keeps, and the equations of the masked one."""

import json
import pickle
from contextlib import closing
from pathlib import Path

import pytest
import torch
from drawings import SCENES, drawing
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from cutline import CaptionModel, CutlineError
from cutline.core.progress import silent
from cutline.models.neural.checkpoint import Checkpoint
from cutline.models.neural.concept_graph import concept_triples, uses_of
from cutline.models.neural.concepts import concept_words, nearness_table, nouns_of
from cutline.models.neural.describer import Describer
from cutline.models.neural.features import FeatureStore
from cutline.models.neural.hypernyms import Hypernyms
from cutline.models.neural.networks.beam_search import Constraints, search
from cutline.models.neural.networks.caption_network import ImageFeatures
from cutline.models.neural.networks.masked_net import ground_truth_mask, masked_attention
from cutline.models.neural.vocabulary import END, PAD, START, Vocabulary
from cutline.models.vision.picture_cache import PictureCache

every_model = pytest.mark.parametrize(
    "kind", ["template", "interpret-ic", "paper-mask", "base-ic", "regions"]
)


def random_features(network, count):
    torch.manual_seed(0)
    backbone = network.config.backbone
    return ImageFeatures(
        torch.randn(count, backbone.width),
        torch.randn(count, 36, backbone.region_width) if backbone.regions else None,
    )


@every_model
def test_it_learns_to_tell_unseen_pictures_apart(trained, kind, scenes, news, tmp_path):
    report = trained(kind)
    assert min(epoch.val_loss for epoch in report.epochs) < report.epochs[0].val_loss / 3
    describer = Describer(report.checkpoint, "auto", silent)
    folder = (news if kind == "template" else scenes).parent
    with closing(PictureCache(tmp_path / "cache")) as cache:
        store = FeatureStore(
            cache, describer.extractor, folder / "regions.tsv" if kind == "regions" else None
        )
        for thing, ground in SCENES:
            image = folder / "images" / f"{thing}-{ground}-7.png"
            store.fill({str(image): image.stem}, pytest.fail, silent)
            assert {thing, ground} <= set(describer.describe(store.image_features([str(image)]))[0].words)


@every_model
def test_word_by_word_and_photo_by_photo_it_gives_what_a_batch_does(trained, kind):
    network = Checkpoint.load(trained(kind).checkpoint).network()
    image_features, words = random_features(network, 2), torch.tensor([[START, 4, 5, 6], [START, 7, 8, 9]])
    memory = network.encode(image_features)
    whole = network.decode(memory, words, memory.state)[0]
    memory = network.encode(
        ImageFeatures(
            image_features.picture[1:], None if image_features.regions is None else image_features.regions[1:]
        )
    )
    state = memory.state
    for at in range(4):
        logits, state, _ = network.decode(memory, words[1:, at : at + 1], state)
        assert torch.allclose(logits[0, 0], whole[1, at], atol=1e-4)


@every_model
def test_it_computes_in_mixed_precision(trained, kind):
    network = Checkpoint.load(trained(kind).checkpoint).network()
    image_features, words = random_features(network, 2), torch.tensor([[START, 4, 5, END]] * 2)
    exact = network.word_loss(network.encode(image_features), words).item()
    # oneDNN has no narrow LSTM for most processors.
    with torch.backends.mkldnn.flags(enabled=False, allow_tf32=None), torch.autocast("cpu", torch.float16):
        assert network.word_loss(network.encode(image_features), words).item() == pytest.approx(
            exact, rel=0.1
        )


@every_model
@settings(max_examples=8)
@given(
    st.lists(
        st.lists(st.integers(4, 13), min_size=1, max_size=2).map(tuple), min_size=2, max_size=3, unique=True
    )
)
def test_beam_search_keeps_any_rules_and_scores_truly(trained, kind, phrases):
    network = Checkpoint.load(trained(kind).checkpoint).network()
    *wanted, banned = phrases
    rules = Constraints([[phrase] for phrase in wanted], [(14, *banned), (15,)])
    with torch.no_grad():
        memory = network.encode(random_features(network, 1))
        best = search(network, memory, rules, never=(), slots=())[0]
        loss = network.word_loss(memory, torch.tensor([[START, *best.words, END]]))
    spelled = str([0, *best.words, 0])
    assert all(f" {str(list(phrase))[1:-1]}," in spelled for phrase in wanted)
    assert 15 not in best.words
    assert best.log_probability == pytest.approx(-loss.item(), rel=1e-3)


@pytest.mark.parametrize("kind", ["interpret-ic", "paper-mask", "base-ic"])
def test_a_masked_entity_gets_no_attention(trained, kind):
    model, picture = CaptionModel(trained(kind).checkpoint.parent), drawing("ball", "grass", 99)
    for exclude, attended in (((), True), ("balls", False)):
        found = model.caption(picture, exclude=exclude)
        place = [entity.text for entity in found.entities].index("ball")
        assert len(found.attention) == len(found.words)
        assert (found.entities[place].weight > 0.5) == any(row[place] for row in found.attention) == attended
        assert ("ball" in found.text) == attended
        assert [sum(row) for row in found.attention] == pytest.approx([1] * len(found.words))


def test_the_predicted_mask_follows_the_picture(trained):
    model = CaptionModel(trained("interpret-ic").checkpoint)
    weights = {one.text: one.weight for one in model.caption(drawing("tent", "snow", 99)).entities}
    assert min(weights["tent"], weights["snow"]) > 0.5 > max(weights["ball"], weights["grass"])


def test_an_include_is_said_and_an_exclude_wins(trained):
    model, picture = CaptionModel(trained("interpret-ic").checkpoint), drawing("ball", "grass", 99)
    found = model.caption(picture, include=["Tents", "dog"], exclude="dogs")
    assert {"tent", "tents"} & set(found.words) and not {"dog", "dogs"} & set(found.words)
    with pytest.raises(CutlineError, match="Cannot include 'zebra'"):
        model.caption(picture, include="zebra")


def test_the_mask_alone_steers_the_sentence(trained):
    model, picture = CaptionModel(trained("interpret-ic").checkpoint), drawing("ball", "grass", 99)
    assert {"man", "ball", "grass"} <= set(model.caption(picture).words)
    assert {"dog", "dogs"} & set(model.caption(picture, include="dog", constrain=False).words)
    for thing in ("ball", "grass", "man"):
        assert thing not in model.caption(picture, exclude=thing, constrain=False).text


def test_an_exclude_covers_the_kinds_of_a_thing(trained):
    model, picture = CaptionModel(trained("interpret-ic").checkpoint), drawing("ball", "grass", 99)
    found = model.caption(picture, include="dog", exclude=["animals", "guy"])
    assert not {"dog", "dogs"} & set(found.words)
    assert "man" not in model.caption(picture, exclude="people").words


@pytest.mark.parametrize("name", ["template-1", "masked-1"])
def test_a_released_checkpoint_writes_what_it_wrote_then(name):
    stored = Path(__file__).with_name("stored")
    model = CaptionModel(stored / f"{name}.safetensors")
    for (thing, ground), (text, likelihood) in zip(
        SCENES, json.loads((stored / "written-1.json").read_bytes())[name], strict=True
    ):
        found = model.caption(drawing(thing, ground, 99))
        assert (found.text, found.likelihood) == (text, pytest.approx(likelihood, abs=0.01))


def test_a_picture_may_be_bytes_a_path_or_an_image(trained, tmp_path):
    model, picture = CaptionModel(trained("template").checkpoint), drawing("box", "snow", 99)
    picture.save(file := tmp_path / "a.png")
    texts = {model.caption(one).text for one in (picture.convert("RGBA"), file, file.read_bytes())}
    assert texts == {"<Rower> carries a box across the snow at <Facility>."}
    with pytest.raises(CutlineError, match="not a picture"):
        model.caption(b"words")


def test_equation_9_renormalises_and_survives_a_mask_of_zeros():
    scores = torch.tensor([[[0.0, 0.0, 5.0]]] * 2, requires_grad=True)
    attention = masked_attention(scores, torch.tensor([[[1.0, 0.25, 0.0]], [[0.0, 0.0, 0.0]]]))
    assert attention.flatten().tolist() == pytest.approx([0.8, 0.2, 0, 0, 0, 0])
    attention.square().sum().backward()
    assert scores.grad.isfinite().all()


def test_algorithm_1_sets_the_entity_nearest_to_each_noun(taggers):
    concepts = ["car", "dog", "beach", "kitchen"]
    nouns = [*concepts, "puppy", "ocean", "qzxqzx"]
    table = nearness_table(nouns, concepts, taggers.english.vectors(nouns))
    captions = torch.tensor([[4, 5, -1], [0, 6, -1], [-1, -1, -1]])
    entities = torch.tensor([[2, 0, 1, 3]] * 3)
    assert ground_truth_mask(table[captions], entities).tolist() == [[1, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0]]


def test_concepts_are_things_in_the_singular(taggers):
    [parse] = taggers.english.tag(["Two women and their children stand in front of the old houses."])
    assert nouns_of(parse) == ["woman", "child", "house"]


def test_the_concepts_graph_says_what_a_thing_is_and_how_it_is_spoken_of(taggers):
    [parse] = taggers.english.parse(["A wet dog chases the balls on the beach."])
    concepts = nouns_of(parse)
    triples = set(concept_triples(concepts, [concepts], uses_of(parse), taggers.wordnet))
    assert triples >= {
        ("dog", "does", "<does chase>"),
        ("dog", "looks", "<looks wet>"),
        ("ball", "undergoes", "<undergoes chase>"),
        ("beach", "follows", "<follows on>"),
        ("dog", "is a", "<animal>"),
        ("dog", "co-occurs with", "beach"),
    }
    assert ("ball", "is a", "<animal>") not in triples


def test_some_training_captions_withhold_their_subject_under_a_broader_word(taggers):
    texts = ["A dog barks at a girl", "Two girls kick a ball", "A ball rolls"]
    vocabulary = Vocabulary.of([*texts, "an animal person people"], 1)
    hypernyms = Hypernyms(["dog", "girl", "ball", "person"], vocabulary, taggers.wordnet)
    torch.manual_seed(0)
    varied = [hypernyms.vary(vocabulary.encode(text)) for text in texts * 100]
    assert {(vocabulary.decode(words), vocabulary.words[word]) for words, word in varied if word != PAD} == {
        ("An animal barks at a girl.", "dog"),
        ("Two people kick a ball.", "girls"),
    }


def test_no_absent_creature_stands_in_for_an_excluded_one(taggers):
    hypernyms = Hypernyms(["dog", "cat", "girl", "boy", "ball"], Vocabulary.of(["a"], 1), taggers.wordnet)
    assert hypernyms.stand_ins({"dog", "ball"}, {"dog"}) == {"cat", "girl", "boy", "person", "people"}
    assert hypernyms.stand_ins({"dog", "girl"}, {"girl"}) == {"cat", "boy"}
    assert not hypernyms.stand_ins({"dog", "ball"}, {"ball", "cat"})


def test_a_word_belongs_to_one_concept_only():
    vocabulary = Vocabulary.of(["dog dogs glass glasses geese"], 1)
    table = concept_words(["dog", "glass", "glasses", "goose"], vocabulary).tolist()
    assert [[vocabulary.words[one] for one in row if one != PAD] for row in table] == [
        ["dog", "dogs"],
        ["glass"],
        ["glasses"],
        ["geese"],
    ]


def test_a_vocabulary_spells_as_its_captions_do_and_knows_its_facts():
    texts = [
        "The <Person>'s dog-sled, in Oslo for J. Zork of the U.S.",
        "A DOG",
        "Zork runs 42 miles in Oslo.",
    ]
    vocabulary = Vocabulary.of(texts, 1)
    assert vocabulary.decode(vocabulary.encode(texts[0])) == texts[0]
    assert {vocabulary.words[number] for number in vocabulary.facts} == {"Oslo", "J.", "Zork", "U.S.", "42"}


class _Trap:
    def __init__(self, file):
        self.file = file

    def __reduce__(self):
        return self.file.touch, ()


def test_a_checkpoint_has_its_format_and_a_foreign_one_runs_no_code(trained, tmp_path):
    source, file = trained("template").checkpoint, tmp_path / "other.safetensors"
    with safe_open(source, "pt") as opened:
        header = opened.metadata()
    assert header["cutline_format"] == "2"
    huge = json.dumps(json.loads(header["blueprint"]) | {"hidden": 10**6})
    for changed, message in (
        (header | {"cutline_format": "3"}, "has format 3"),
        (header | {"blueprint": huge}, "do not fit its header"),
        (header | {"blueprint": "{}"}, "damaged"),
        (None, "not a Cutline checkpoint"),
    ):
        save_file(load_file(source), file, changed)
        with pytest.raises(CutlineError, match=message):
            CaptionModel(file)
    file.write_bytes(pickle.dumps(_Trap(tmp_path / "sprung")))
    with pytest.raises(CutlineError, match="damaged"):
        CaptionModel(file)
    assert not (tmp_path / "sprung").exists()
