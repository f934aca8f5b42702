"""Faces, learned from captions."""

from contextlib import closing

import numpy as np
import pytest
from desk import post
from portraits import another, frame, officer, pilot

from cutline import CutlineError
from cutline.captions.graph_reader import LinkedPost
from cutline.captions.recognition.face_examples import LabelledPhoto, face_example
from cutline.captions.recognition.face_matching import Gallery
from cutline.core.boxes import Box
from cutline.core.records import AnnotatedPost, Mention, Post
from cutline.models.detection.detections import DetectedPerson, Face
from cutline.models.detection.face_store import FaceStore

NEW = LinkedPost(AnnotatedPost(Post("new", "desk", "new")), (), "new", None)


class Crowd:
    """Invented vectors. Two faces of one person lie 0.35 apart, and those of two people `apart`."""

    def __init__(self, apart=0.75):
        self._draw, self._spread, self._centres, self.examples = (
            np.random.default_rng(0),
            np.sqrt(apart**2 - 0.35**2),
            {},
            [],
        )

    def face(self, who):
        centre = self._centres.setdefault(who, self._draw.normal(size=128) * self._spread / 16)
        return (centre + self._draw.normal(size=128) * 0.35 / 16).astype(np.float32)

    def photo(self, shown, caption, turned=0):
        """Each capital letter is a person."""
        named = [(at, one) for at, one in enumerate(caption) if one.isupper()]
        mentions = tuple(Mention(one, one, "Person", "description", at, at + 1) for at, one in named)
        key, people = f"p{len(self.examples)}", tuple(one for _, one in named)
        record = LinkedPost(
            AnnotatedPost(Post(key, "desk", key), caption, lead=caption, mentions=mentions), people, key, None
        )
        faces = [
            Face(Box.around(0.3 + 0.15 * at, 0.3, 0.1, 0.1), 99, self.face(one))
            for at, one in enumerate(shown)
        ]
        figures = [
            DetectedPerson(Box.around(0.3 + 0.15 * at, 0.6, 0.14, 0.7), 0.7, 1, ())
            for at in range(len(shown) + turned)
        ]
        self.examples.append(face_example(LabelledPhoto(record, people, True), faces, figures))
        return self

    def recognised(self, people):
        gallery = Gallery(self.examples)
        matches = (gallery.match(self.face(one), NEW) for one in people)
        return "".join(one.person if one and one.chance >= 0.7 else "-" for one in matches)


@pytest.mark.parametrize(
    ("photos", "known"),
    [
        ([("A", "A waves.")], "A--"),
        ([("BAC", "from left, B, A and C pose.")], "ABC"),
        ([("CAB", "from right to left, B, A and C pose.")], "ABC"),
        ([("BA", "A, right, greets B.")], "AB-"),
        ([("AB", "A and B talk."), ("CA", "A and C talk.")], "ABC"),
        ([("AB", "A and B talk.")] * 4, "---"),
        ([("BAC", "from left, B and A pose.")], "---"),
        ([("AB", "A waves."), ("AC", "A sings.")], "A--"),
        ([("B", "A waves.", 1)], "---"),
        ([("A", "A waves."), ("A", "A sings."), ("B", "A is cheered.")], "A--"),
    ],
    ids=[
        "alone",
        "from left",
        "from right",
        "sides",
        "recurring",
        "inseparable",
        "one too many",
        "among strangers",
        "turned away",
        "outvoted",
    ],
)
def test_faces_are_learned_only_where_the_captions_tell_them_apart(photos, known):
    crowd = Crowd()
    for one in photos:
        crowd.photo(*one)
    assert crowd.recognised("ABCZ") == known + "-"


def test_a_photo_does_not_confirm_itself():
    crowd = Crowd().photo("A", "A waves.")
    [example] = crowd.examples
    assert Gallery(crowd.examples).match(example.faces[0].vector, example.labelled.photo) is None


def test_the_limit_is_stricter_where_people_look_alike():
    limits = []
    for crowd in (Crowd(), Crowd(apart=0.48)):
        for one in "ABCDEFGH":
            crowd.photo(one, f"{one} waves.")
        limits.append(Gallery(crowd.examples).limit)
    assert limits[1] < limits[0] - 0.05


def people(row):
    return [name.text for name in row.names if name.text in ("Ada Vane", "Mia Holt")]


def stored_vectors(desk):
    with closing(FaceStore(desk.library.path / "faces.sqlite", "dlib")) as store:
        return {
            path.rpartition("/")[2]: [one.vector is not None for one in faces] for path, faces in store.all()
        }


def test_faces_from_captions_to_regions_and_forgetting(desk, exiftool, write, read, monkeypatch):
    folder = desk.folder / "photos"
    folder.mkdir()

    def shot(id, hour, faces, *tags):
        file = frame(folder / f"{id}.jpg", *(another(one(), hour - 9) for one in faces))
        return write(file, f"DateTimeOriginal=2031:05:17 {hour}:00:00", "XMP:Subject=regatta", *tags)

    shot("ada", 10, [officer], "XMP:Description=Ada Vane watches the Heron Regatta.")
    shot("again", 11, [officer])
    shot("other", 12, [pilot])
    assert not any(name.seen for row in desk.reopened().library.caption(folder) for name in row.names)
    assert not (desk.library.path / "faces.sqlite").exists()

    monkeypatch.setenv("CUTLINE_FACES", "true")
    again, other = desk.reopened().library.caption(folder)
    assert (people(again), people(other), other.shortlist) == (["Ada Vane"], [], ())
    assert [(one.text, one.photos) for one in again.names[0].seen] == [("face like this photo", ("ada",))]

    shot("pair", 13, [pilot, officer])
    desk.library.caption(only="other", include=["Ada Vane"])
    desk.library.accept(only="other")  # It is wrong, and must teach nothing.
    [pair] = desk.library.caption(folder / "pair.jpg")
    assert people(pair) == ["Ada Vane"] and "left" not in pair.caption

    shot("mia", 14, [pilot], "XMP:Description=Mia Holt watches the Heron Regatta.")
    desk.library.ingest(folder)
    [pair] = desk.library.caption(only="pair")
    assert pair.caption.startswith("From left, Mia Holt and Ada Vane")

    write(folder / "pair.jpg", "RegionInfo={RegionList=[{Name=Rex,Type=Pet,Area={X=0.9,Y=0.9,W=0.1,H=0.1}}]}")
    for _ in range(2):
        assert not desk.library.export(only="pair", drafts=True, embed=True, regions=True).problems
    tags = exiftool.tags(folder / "pair.jpg")
    assert tags["XMP-mwg-rs:RegionName"] == ["Rex", "Mia Holt", "Ada Vane"]
    assert tags["XMP-mwg-rs:RegionAreaX"][1:] == pytest.approx([0.2, 0.55], abs=0.05)
    [exported] = read(folder / "pair.jpg")
    assert (exported.people, exported.regions) == ((), ())

    assert desk.library.forget("Ada Vane", dry_run=True).faces == desk.library.forget("Ada Vane").faces == 3
    left = stored_vectors(desk)
    assert (left["ada.jpg"], left["again.jpg"], left["mia.jpg"], sorted(left["pair.jpg"])) == (
        [False],
        [False],
        [True],
        [False, True],
    )
    assert people(desk.library.caption(only="again")[0]) == []
    assert stored_vectors(desk)["again.jpg"] == [False]
    assert desk.library.forget_faces() and not desk.library.forget_faces()


def test_a_face_settles_a_batchs_keywords(desk, monkeypatch):
    monkeypatch.setenv("CUTLINE_FACES", "true")
    both = ["regatta", "Ada Vane", "Mia Holt"]
    desk.reopened().load(
        post(
            "ada",
            ["portrait"],
            "Ada Vane poses.",
            taken="2030-01-05",
            image=frame(desk.folder / "a.jpg", officer()),
        ),
        post("new", both, image=frame(desk.folder / "b.jpg", another(officer(), 1))),
        *(post(f"batch{at}", both, at=f"1{at}:30:00") for at in range(3)),
    )
    assert desk.draft("new").shortlist == ("Ada Vane", "Mia Holt")
    [row] = desk.library.caption(only="new")
    assert (people(row), row.shortlist) == (["Ada Vane"], ())


def test_a_folder_without_the_models_is_named(desk, monkeypatch):
    monkeypatch.setenv("CUTLINE_FACES", "true")
    monkeypatch.setenv("CUTLINE_FACE_MODELS", str(desk.folder))
    desk.reopened().load(post("new", ["regatta"], image=frame(desk.folder / "a.jpg", officer())))
    with pytest.raises(CutlineError, match=r"face_models names .*, which lacks shape_predictor"):
        desk.library.caption()
