import gzip
import json

import pytest
from desk import save

from cutline import CutlineError
from cutline.core.training_examples import Example, with_splits
from cutline.ingest.formats import training_captions
from cutline.ingest.formats.training_captions import captions_file, read_corpus


def read(file, images=None, report=pytest.fail):
    return read_corpus(captions_file(file), images, report)


def test_cocos_annotations_are_joined_to_their_images(tmp_path):
    images = [{"id": 7, "file_name": "a.jpg"}, {"id": 8, "file_name": "b.jpg"}]
    notes = [
        {"image_id": 7, "caption": "A dog.\n"},
        {"image_id": 7, "caption": "A pup."},
        {"image_id": 9, "caption": "Lost."},
    ]
    (file := tmp_path / "captions.json.gz").write_bytes(
        gzip.compress(json.dumps({"images": images, "annotations": notes}).encode())
    )
    (folder := tmp_path / "val2017").mkdir()
    problems = []
    assert read(file, folder, problems.append) == [Example("7", str(folder / "a.jpg"), ("A dog.", "A pup."))]
    assert [(one.place, one.cause) for one in problems] == [("image_id 9", "no image has this id")]


def test_karpathys_splits_find_their_images_with_or_without_the_subfolder(tmp_path):
    (folder := tmp_path / "val2014").mkdir()
    (folder / "a.jpg").touch()
    image = {
        "filepath": "val2014",
        "filename": "a.jpg",
        "cocoid": 7,
        "split": "restval",
        "sentences": [{"raw": "A dog."}],
    }
    (file := tmp_path / "dataset_coco.json").write_text(json.dumps({"images": [image]}), "utf-8-sig")
    assert read(file) == read(file, folder) == [Example("7", str(folder / "a.jpg"), ("A dog.",), "train")]


def test_a_photos_rows_are_one_example_and_bad_rows_are_named(tmp_path):
    rows = [
        {"Image": "a.jpg", "Caption": "A dog.", "Split": "Validation"},
        {"image": "a.jpg", "captions": ["A pup.", " "], "split": "val"},
        {"image": "a.jpg", "caption": "A leak.", "split": "train"},
        {"image": "b.jpg", "caption": "A cat.", "split": "later"},
        {"image": "c.jpg", "captions": [["A list."]]},
        {"image": "d.jpg", "description": None},
        {"captions": "No photo."},
    ]
    problems = []
    save(tmp_path / "captions.jsonl", rows)
    assert read(tmp_path, report=problems.append) == [
        Example("a", str(tmp_path / "a.jpg"), ("A dog.", "A pup."), "val"),
        Example("", None, ("No photo.",)),
    ]
    assert [one.place for one in problems] == ["line 3", "line 4", "line 5"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", b'{"images": [\n  oops]}', "line 2, column 3"),
        ("a.json", b'{"caption": "a"}\n{"caption": "b"}', r"one object a line \.jsonl"),
        ("a.json", b'{"annotations": []}', 'no list of "images"'),
        (
            "a.json",
            b'{"images": [{"id": 1}], "annotations": [{"image_id": 1, "bbox": []}]}',
            "has no captions",
        ),
        ("a.json", b"[" * 9_000, "nested too deeply"),
        ("a.json.gz", gzip.compress(b" " * 20_000, mtime=0), "more than 10,000 bytes"),
        ("a.jsonl.gz", gzip.compress(b'{"caption": "a"}', mtime=0)[:-9], "Cannot read"),
        ("a.csv", b"image,caption", r"not a \.jsonl or \.json file"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_used_names_the_cause(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setattr(training_captions, "MAX_JSON_BYTES", 10_000)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(CutlineError, match=message):
        read(tmp_path / name)


def test_a_tenth_is_held_out_and_a_shared_caption_stays_on_one_side():
    examples = [Example(str(at), f"{at}.jpg", (f"Caption {at % 30}",)) for at in range(60)]
    held = [
        one
        for one in with_splits([*examples, Example("t", "t.jpg", ("Test",), "test")])
        if one.split == "val"
    ]
    assert len(held) == 6 and len({one.captions for one in held}) == 3
