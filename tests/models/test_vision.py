from contextlib import closing, contextmanager

import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw
from skimage import data

from cutline.captions.gather.picture_similarity import word_scores
from cutline.core.errors import CutlineError
from cutline.core.progress import silent
from cutline.models.hub import SIGLIP_MODEL, SMOLVLM_MODEL, model_folder
from cutline.models.vision import siglip, smolvlm
from cutline.models.vision.cached_models import Vision
from cutline.models.vision.loaded_models import image_captioner, image_encoder, text_encoder
from cutline.models.vision.picture_cache import PictureCache
from cutline.models.vision.picture_files import open_picture
from cutline.models.vision.prompts_and_tokens import SCENE_PROMPT


def drawn(file, colour, shape="ellipse", shift=0):
    picture = Image.new("RGB", (320, 240), "white")
    getattr(ImageDraw.Draw(picture), shape)((80 + shift, 40, 240 + shift, 200), fill=colour)
    picture.save(file)
    return str(file)


@contextmanager
def vision(folder, problems):
    with closing(PictureCache(folder / "vision.sqlite")) as cache:
        yield Vision(cache, "cpu", silent, problems.append)


def test_the_models_see_what_is_drawn_and_run_once_for_each_picture(tmp_path, monkeypatch):
    circle, moved = drawn(tmp_path / "a.jpg", "red"), drawn(tmp_path / "b.png", "red", shift=15)
    square = drawn(tmp_path / "c.jpg", "blue", "rectangle")
    problems = []
    with vision(tmp_path, problems) as first:
        looks, scene = first.image_embeddings([circle, moved, square]), first.scenes([circle])[circle]
    assert np.linalg.norm(looks[circle]) == pytest.approx(1, abs=0.01)
    assert looks[circle] @ looks[moved] > looks[circle] @ looks[square] + 0.05
    assert "red" in scene.lower()
    assert problems == []

    def unavailable(*_):
        raise LookupError("a model was needed")

    monkeypatch.setattr("cutline.models.vision.cached_models.model_folder", unavailable)
    with vision(tmp_path, problems) as second:
        assert (second.image_embeddings([circle])[circle] == looks[circle]).all()
        assert second.scenes([circle]) == {circle: scene}
        drawn(circle, "green", "rectangle")
        with pytest.raises(LookupError):
            second.image_embeddings([circle])


def test_a_picture_chooses_among_wordings(tmp_path):
    circle, square = drawn(tmp_path / "a.jpg", "red"), drawn(tmp_path / "b.jpg", "blue", "rectangle")
    wordings = ["a red circle", "a blue square"]
    with vision(tmp_path, []) as seeing:
        scores = word_scores(seeing, [(circle, wordings), (square, wordings)])
    assert [max(found, key=found.get) for found in scores] == wordings


def test_an_unreadable_picture_is_reported_once(tmp_path):
    text, cut, absent = (tmp_path / f"{name}.jpg" for name in ("text", "cut", "absent"))
    text.write_text("not a picture")
    drawn(cut, "red")
    cut.write_bytes(cut.read_bytes()[:1500])
    problems = []
    with vision(tmp_path, problems) as seeing:
        assert seeing.image_embeddings(map(str, (text, cut, absent))) == {}
        assert seeing.scenes([str(text)]) == {}
    assert [problem.file for problem in problems] == [str(text), str(cut), str(absent)]
    for problem, cause in zip(problems, ("not a picture", "truncated", "missing"), strict=True):
        assert cause in problem.cause


def test_a_damaged_cache_gets_one_sentence(tmp_path):
    (tmp_path / "vision.sqlite").write_text("not a database" * 100)
    with pytest.raises(CutlineError, match="safe to delete"), vision(tmp_path, []):
        pass
    with pytest.raises(CutlineError, match=r"Cannot use .*vision\.sqlite"), vision(tmp_path / "absent", []):
        pass


def test_a_picture_is_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # Orientation: a quarter turn.
    Image.new("CMYK", (40, 20)).save(tmp_path / "a.jpg", exif=exif)
    picture = open_picture(str(tmp_path / "a.jpg"), 224)
    assert (picture.size, picture.mode) == ((20, 40), "RGB")


def test_a_sixteen_bit_scan_keeps_its_greys(tmp_path):
    Image.new("I;16", (8, 8), 0x8000).save(tmp_path / "scan.tif")
    assert open_picture(str(tmp_path / "scan.tif"), 224).getpixel((0, 0)) == (128, 128, 128)


def test_the_eight_bit_models_agree_with_the_published_ones():
    pictures = [Image.fromarray(data.astronaut()), Image.fromarray(data.coffee())]
    texts, folder = ["an astronaut smiles", "a cup of coffee"], model_folder(SIGLIP_MODEL, silent)
    for quick, published, given in (
        (image_encoder, siglip.ImageEncoder, pictures),
        (text_encoder, siglip.TextEncoder, texts),
    ):
        vectors = quick(folder, "cpu").embed(given)
        assert (vectors * published(folder, "cpu").embed(given)).sum(axis=1).min() > 0.99
        assert np.allclose(vectors[1], quick(folder, "cpu").embed(given[1:])[0], atol=1e-5)
    folder = model_folder(SMOLVLM_MODEL, silent)
    described = image_captioner(folder, "cpu").describe(pictures, SCENE_PROMPT)
    assert "woman" in described[0] and "cup" in described[1]
    assert "cup" in smolvlm.ImageCaptioner(folder, "cpu").describe(pictures[1:], SCENE_PROMPT)[0]


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs an NVIDIA GPU")
def test_a_gpu_sees_what_the_processor_sees():
    pictures, folder = [Image.fromarray(data.astronaut())], model_folder(SIGLIP_MODEL, silent)
    before = torch.cuda.memory_allocated()
    for encoder, given in ((image_encoder, pictures), (text_encoder, ["an astronaut smiles"])):
        assert (encoder(folder, "cuda").embed(given) * encoder(folder, "cpu").embed(given)).sum() > 0.99
    captioner = image_captioner(model_folder(SMOLVLM_MODEL, silent), "cuda")
    assert "woman" in captioner.describe(pictures, SCENE_PROMPT)[0]
    assert torch.cuda.memory_allocated() > before + 1e9
