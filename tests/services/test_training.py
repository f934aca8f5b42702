import json
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import torch
import torchvision
from click.testing import CliRunner
from desk import post, save
from drawings import TINY, drawing
from safetensors.torch import load_file

from cutline import CaptionModel, CutlineError, Library
from cutline.captions.training.targets import from_texts, masked_target, ordinary_words
from cutline.cli import main
from cutline.core.folders import LibraryFolder
from cutline.core.progress import silent
from cutline.models.neural import training_loop
from cutline.models.neural.checkpoint import Checkpoint
from cutline.models.neural.networks.network_config import NetworkConfig
from cutline.models.neural.training_batches import TrainingCaption
from cutline.models.neural.word_vectors import read_vectors
from cutline.models.vision.cached_models import Vision
from cutline.models.vision.picture_cache import PictureCache
from cutline.services.library.workspace import Workspace
from cutline.services.train import train_masked
from cutline.services.train.training_job import recipe_of
from cutline.services.train.training_options import MaskedOptions

QUICK = TINY | {"epochs": 1}


@pytest.fixture
def library(tmp_path, trained):
    """It starts with the features that other tests have made."""
    (tmp_path / "library").mkdir()
    shutil.copy(trained("template").checkpoint.parents[2] / "features.sqlite", tmp_path / "library")
    return Library(tmp_path / "library")


def same_weights(one, other):
    first, second = load_file(one), load_file(other)
    return first.keys() == second.keys() and all(torch.equal(first[name], second[name]) for name in first)


def test_training_leaves_a_named_run_with_curves_and_starts_no_neo4j(library, news):
    first, second = (library.train_template(news.parent, **QUICK, seed=seed) for seed in (0, 1))
    assert [(run["name"], run["state"]) for run in library.models()] == [
        ("template-1", "finished"),
        ("template-2", "default"),
    ]
    assert (first.captions, first.photos, first.notes) == (36, 36, ())
    assert first.plot.read_bytes().startswith(b"\x89PNG")
    assert not same_weights(first.checkpoint, second.checkpoint)
    assert not (library.path / "neo4j").exists()
    with pytest.raises(CutlineError, match="template-2 exists"):
        library.train_template(news, **QUICK, name="template-2")
    library.train_template(news, **QUICK, name="template-2", overwrite=True)
    assert same_weights(first.checkpoint, second.checkpoint)


def test_a_killed_run_resumes_to_the_same_weights(library, scenes):
    options = ["--encoder", "resnet18", "--hidden", "48", "--batch-size", "8", "--epochs", "12"]
    command = [
        sys.executable,
        "-c",
        "from cutline.cli import main; main()",
        "train",
        "masked",
        scenes,
        *options,
    ]
    with subprocess.Popen(
        [*command, "--library", library.path], stderr=subprocess.PIPE, text=True
    ) as process:
        assert any(line.startswith("Epoch 2 ") for line in process.stderr)
        process.kill()
    with pytest.raises(CutlineError, match="unfinished; repeat its command"):
        library.evaluate_model("masked-1")
    with pytest.raises(CutlineError, match="other data or settings"):
        library.train_masked(scenes, **TINY, name="masked-1", seed=5)
    said = []
    resumed = Library(library.path, on_message=said.append).train_masked(scenes, **TINY, epochs=12)
    assert said[0].startswith("Resuming masked-1 in epoch")
    assert same_weights(resumed.checkpoint, library.train_masked(scenes, **TINY, epochs=12).checkpoint)


def test_a_run_has_the_recipe_that_ec6f9d1_gave_it():
    stored = {
        "architecture": "steered-ic",
        "eyes": {"encoder": "siglip", "width": 768},
        "words": list("abcde"),
    }
    config = NetworkConfig.model_validate(stored | {"word_width": 3, "hidden": 4, "dropout": 0.5})
    splits = [TrainingCaption("a.jpg", [4, 5])], [TrainingCaption(None, [4], [1])]
    assert recipe_of(config, MaskedOptions(), *splits) == "230c0ad408a195611405e186"


@pytest.fixture
def pair(tmp_path):
    for thing in ("ball", "box"):
        drawing(thing, "snow").save(tmp_path / f"{thing}.png")
    rows = [{"image": f"{one}.png", "caption": f"A {one} lies there."} for one in ("ball", "box")]
    return save(tmp_path / "two.jsonl", rows)


def test_siglip_is_the_default_and_its_look_at_a_picture_serves_auto_too(library, pair):
    report = library.train_masked(pair, epochs=60, hidden=32)
    assert Checkpoint.load(report.checkpoint).config.backbone.encoder == "siglip"
    found = library.evaluate_model(split="train").captions
    assert all(f"{Path(path).stem} lies" in text.lower() for path, text in found.items()) and len(found) == 2
    with closing(PictureCache(LibraryFolder(library.path).picture_cache)) as cache:
        for path in found:
            Path(path).unlink()
        ball, box = Vision(cache, "cpu", silent, pytest.fail).image_embeddings(found).values()
    assert ball @ ball == pytest.approx(1, abs=0.01) and ball @ box < 0.95


def test_a_thing_left_out_of_the_sentences_stays_known_to_the_classifier(library, scenes):
    with closing(Workspace(LibraryFolder.at(library.path), silent)) as workspace:
        options = MaskedOptions.of(QUICK)
        report = train_masked.train_masked(workspace, scenes, options, pytest.fail, print, {"tent", "tents"})
    seen = CaptionModel(report.checkpoint).caption(drawing("tent", "snow", 99)).entities
    chances = {one.text: one.probability for one in seen}
    assert report.photos == 24 and chances["tent"] > 0.5 > chances["ball"]


def test_a_run_resumes_in_mid_epoch(library, news, monkeypatch):
    def interrupt(stage, done, total):
        if (stage, done) == ("Training", 7):
            raise KeyboardInterrupt

    monkeypatch.setattr(training_loop, "_SAVE_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        Library(library.path, progress=interrupt).train_template(news, **TINY, epochs=2)
    steps = []
    again = Library(library.path, progress=lambda stage, done, total: steps.append(done))
    resumed = again.train_template(news, **TINY, epochs=2)
    assert steps == [8, 9, 10]
    assert same_weights(resumed.checkpoint, library.train_template(news, **TINY, epochs=2).checkpoint)


def test_the_rate_falls_on_a_plateau_and_training_stops_early(library, tmp_path):
    rows = [{"caption": "red fish swim"}] * 20 + [{"caption": "blue birds fly over hills", "split": "val"}]
    report = library.train_template(
        save(tmp_path / "a.jsonl", rows), **TINY, epochs=50, min_words=1, target="raw"
    )
    losses = [epoch.val_loss for epoch in report.epochs]
    after_best = report.epochs[losses.index(min(losses)) + 1 :]
    assert [epoch.rate / after_best[0].rate for epoch in after_best] == pytest.approx(
        [1, 1, 1, 0.1, 0.1, 0.1]
    )


def test_a_decoder_pretrained_without_photos_goes_on_with_them(library, news, tmp_path):
    rows = [
        {"captions": [f"Singer {name} waves a flag over the crowd at Heron Park in Henley."]}
        for name in ["Ann Lee", "Bob Hart"] * 20
    ]
    first = library.train_template(save(tmp_path / "text.jsonl", rows), **TINY, epochs=25)
    assert first.photos == 0 and any("only the decoder learns" in note for note in first.notes)
    second = library.train_template(news, start_from=first.name, epochs=1, batch_size=8)
    before, after = (Checkpoint.load(one.checkpoint).config for one in (first, second))
    assert after.words[: len(before.words)] == before.words and "tent" in after.words
    assert "waves a flag" in CaptionModel(second.checkpoint).caption(drawing("ball", "snow")).text


@pytest.mark.parametrize(
    ("target", "present", "absent"),
    [
        ("raw", {"Vane", "rower", "2030"}, {"<Person>"}),
        ("compressed", {"Vane"}, {"2030", "<Person>"}),
        ("coarse", {"<Person>", "<Location>"}, {"Vane", "June", "<Rower>"}),
        ("fine", {"<Rower>", "<Facility>"}, {"Vane", "June", "<Person>"}),
    ],
)
def test_each_target_has_its_words(library, news, target, present, absent):
    report = library.train_template(news, **QUICK, target=target)
    words = set(Checkpoint.load(report.checkpoint).config.words)
    assert present <= words and not absent & words
    assert any("have a slot" in note for note in report.notes) == (target in ("raw", "compressed"))


def test_it_warns_of_few_slots_and_refuses_captions_that_are_all_too_short(library, scenes):
    notes = library.train_template(scenes, **QUICK).notes
    assert any("only 0% of the targets have a slot" in note for note in notes)
    with pytest.raises(CutlineError, match="lower --min-words"):
        library.train_template(scenes, **QUICK, min_words=30)


def test_missing_and_broken_images_are_listed_and_skipped(library, news, tmp_path):
    (tmp_path / "broken.jpg").write_bytes(b"no picture")
    rows = [json.loads(line) for line in news.read_text().splitlines()]
    rows += [rows[0] | {"image": str(tmp_path / name)} for name in ("broken.jpg", "gone.jpg")]
    file = save(tmp_path / "more.jsonl", rows)
    arguments = [
        "train",
        "template",
        str(file),
        "--encoder",
        "resnet18",
        "--epochs",
        "1",
        "--library",
        str(library.path),
    ]
    result = CliRunner().invoke(main, [*arguments, "--images", str(news.parent)])
    assert result.exit_code == 3 and "on 36 captions of 36 photos" in result.stdout
    assert (
        "broken.jpg: not a picture" in result.stderr and "gone.jpg: the picture is missing" in result.stderr
    )
    assert "give their folder with --images" in CliRunner().invoke(main, arguments).stderr


def test_the_library_itself_trains_on_human_captions_and_not_on_drafts(desk, news):
    rows = [json.loads(line) for line in news.read_text().splitlines()][:12]
    posts = [
        post(str(at), ["rowing", "Heron Park"], row["captions"][0], image=str(news.parent / row["image"]))
        for at, row in enumerate(rows)
    ]
    desk.load(*posts, posts[0] | {"id": "new", "description": None})
    assert desk.draft("new").caption
    report = desk.library.train_template(**QUICK)
    assert report.captions == 11  # One of the twelve is held out.
    assert "<Rower>" in Checkpoint.load(report.checkpoint).config.words
    words = Checkpoint.load(desk.library.train_masked(**QUICK).checkpoint).config.words
    assert "<Person>" in words and not {"Vane", "June"} & set(words)


def test_the_preset_takes_the_original_weights_from_files_and_says_what_differs(library, scenes, tmp_path):
    torch.save(torchvision.models.resnet34().state_dict(), encoder := tmp_path / "resnet.pth")
    (glove := tmp_path / "glove.txt").write_text("ball 1 0 0\nman 0 1 0\n")
    (fasttext := tmp_path / "fast.vec").write_text("2 2\nball 1 0 \nman 0 1 \n")
    report = library.train_masked(
        scenes, preset="paper", epochs=1, encoder=encoder, word_vectors=glove, match_vectors=fasttext
    )
    saved = Checkpoint.load(report.checkpoint)
    config = saved.config
    assert (config.hidden, config.concept_width, config.word_width, config.taught) == (
        512,
        500,
        3,
        0,
    )
    assert saved.notes["plan"]["batch_size"] == 50
    [note] = report.notes
    assert "frozen resnet34" in note and "--epochs is 1, for 25" in note and "GloVe" not in note
    encoder.unlink()
    assert CaptionModel(report.checkpoint).caption(drawing("ball", "snow")).entities


def test_base_ic_runs_on_detected_regions(library, pair):
    report = library.train_masked(pair, **QUICK, architecture="base-ic", features="regions")
    found = CaptionModel(report.checkpoint).caption(drawing("ball", "snow"))
    assert not found.entities and len(found.attention[0]) == 36 and len(set(found.attention[0])) > 1


def test_a_model_is_scored_on_the_test_split_without_ingesting_it(trained, scenes):
    library = Library(trained("interpret-ic").checkpoint.parents[2])
    found = library.evaluate_model("interpret-ic")
    assert (found.split, found.photos) == ("test", 6) and all("-7.png" in path for path in found.captions)
    assert found.scores["bleu_4"] > 95 and found.scores["novel"] == 0 and found.scores["vocabulary"] == 13
    assert not (library.path / "neo4j").exists()
    with pytest.raises(CutlineError, match="Give --regions"):
        library.evaluate_model(trained("regions").name, scenes)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "../up"}, "no name for a run"),
        ({"epochs": 0}, "epochs: input should be greater"),
        ({"colour": 1}, "no such option"),
        ({"encoder": "resnet9"}, "not siglip, resnet50, resnet18 or a file"),
        ({"word_vectors": "nowhere.txt"}, "does not exist"),
        ({"features": "regions"}, "--architecture base-ic"),
    ],
)
def test_a_wrong_option_is_one_sentence(tmp_path, scenes, options, message):
    with pytest.raises(CutlineError, match=message):
        Library(tmp_path).train_masked(scenes, **options)


def test_word_vectors_name_their_bad_line(tmp_path):
    (file := tmp_path / "glove.txt").write_text("the 1 2\r\n\r\ndog @ home 5 6\r\ndog 3 4\r\ncat 1 x\r\n")
    assert read_vectors(file, {"dog"})["dog"].tolist() == [3, 4]
    with pytest.raises(CutlineError, match="line 5: not a word and 2 numbers"):
        read_vectors(file, {"cat"})


def test_a_capitalised_thing_stays_a_word_and_an_opening_name_becomes_a_slot(taggers):
    captions = [f"A {who} throws a Frisbee to a fan in an Obama shirt." for who in ("man", "girl", "boy")]
    captions.append("Mark Holt waves.")
    sources = from_texts(captions, ordinary_words(captions), taggers, None)
    assert masked_target(sources[0]).startswith("A man throws a frisbee to a fan in an <")
    assert masked_target(sources[3]) == "<Person> waves."
