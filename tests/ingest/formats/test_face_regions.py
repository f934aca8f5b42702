"""Faces as photo managers label and mark them."""

import pytest
from cameras import photo
from PIL import Image, ImageOps

from cutline.core.boxes import Box
from cutline.ingest.formats.photos.face_labels import name_in
from cutline.ingest.formats.photos.keyword_trees import keyword_fields


@pytest.mark.parametrize(
    "label",
    [
        *("Unknown", "_UNNAMED_", "Unknown person 4711", "Unidentified skater", "Face 12", "Person1", "?"),
        *("Unbekannte Person", "Personne non identifiée", "Sin nombre", "Okänd", "Неизвестный", "不明な人物"),
        *("N.N.", "(no name)", "ffffffffffffffff", "3f2a9c1e-77aa-4b1c-9d55-0a1b2c3d4e5f", "Woman #2"),
    ],
)
def test_a_label_for_an_unnamed_face_is_no_name(label):
    assert name_in(label) is None


@pytest.mark.parametrize(
    "label",
    [
        "Ada Vane (2)",
        "Ada Vane [aunt]",
        "Ada Vane?",
        "Ada Vane 2",
        "Ada_Vane_03",
        "*Ada Vane",
        "Ada Vane - work",
    ],
)
def test_a_labels_bookkeeping_is_dropped(label):
    assert name_in(label) == "Ada Vane"


@pytest.mark.parametrize(
    "name",
    ["Man Ray", "Cara Guest", "Tom Reed III", "Li Na", "Ada Vane-Holt", "Vane, Ada (Adeline), 1901-1977"],
)
def test_a_name_stays_whole(name):
    assert name_in(name) == name


def test_keywords_lose_the_labels_and_keep_what_only_resembles_one():
    flat = ["Unknown", "Face 3", "Ada Vane (2)", "Tom Reed", "Unknown Pleasures", "face", "Apollo 11"]
    found = keyword_fields(flat, ["People/Ada Vane (2)", "People/Unconfirmed/Tom Reed", "People/woman"])
    assert found["tags"] == ("Ada Vane", "Unknown Pleasures", "face", "Apollo 11", "woman")
    assert found["typed"] == (("Ada Vane", "Person"),)


@pytest.mark.parametrize(
    "regions",
    [
        "RegionInfo={RegionList=[{Name=Ada Vane (2),Type=Face,Area={X=0.2,Y=0.3,W=0.2,H=0.2}},"
        "{Name=Unknown,Type=Face,Area={X=0.7,Y=0.3,W=0.2,H=0.2}},{Type=Focus,Area={X=0.5,Y=0.5,W=0.1,H=0.1}}]}",
        "RegionInfoACDSee={RegionList=[{Name=Ada Vane,Type=Face,DLYArea={X=0.2,Y=0.3,W=0.2,H=0.2}},"
        "{Type=Face,ALGArea={X=0.7,Y=0.3,W=0.2,H=0.2}}]}",
        "RegionInfoMP={Regions=[{PersonDisplayName=Ada Vane,Rectangle=0.1|, 0.2|, 0.2|, 0.2},"
        "{Rectangle=0.6|, 0.2|, 0.2|, 0.2},{Rectangle=nonsense}]}",
    ],
)
def test_each_scheme_gives_the_same_people_and_places(tmp_path, write, read, regions):
    [post] = read(write(photo(tmp_path / "a.jpg"), regions))
    assert post.people == ("Ada Vane",)
    assert [(one.name, one.box) for one in post.regions] == [
        ("Ada Vane", (0.1, 0.2, 0.3, 0.4)),
        (None, (0.6, 0.2, 0.8, 0.4)),
    ]


@pytest.mark.parametrize(
    ("size", "box"), [("W=64,H=48", (0.6, 0.1, 0.8, 0.3)), ("W=48,H=64", (0.1, 0.2, 0.3, 0.4))]
)
def test_regions_turn_with_the_picture_unless_they_have_been_turned(tmp_path, write, read, size, box):
    face = "{Name=Ada Vane,Type=Face,Area={X=0.2,Y=0.3,W=0.2,H=0.2}}"
    regions = f"RegionInfo={{AppliedToDimensions={{{size}}},RegionList=[{face}]}}"
    [post] = read(write(photo(tmp_path / "a.jpg"), regions, "IFD0:Orientation#=6"))
    assert [one.box for one in post.regions] == [box]


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_box_turns_as_its_pixels_do(orientation):
    picture = Image.new("L", (100, 100))
    picture.paste(255, (10, 20, 30, 50))
    picture.getexif()[274] = orientation
    shown = Box(*(side / 100 for side in ImageOps.exif_transpose(picture).getbbox()))
    assert Box(0.1, 0.2, 0.3, 0.5).upright(orientation) == pytest.approx(shown)
    assert shown.stored(orientation) == pytest.approx((0.1, 0.2, 0.3, 0.5))
