import os
import shutil
import subprocess
import sys

import pillow_heif
import pytest
from PIL import Image

from cutline.core.errors import Problem
from cutline.core.progress import silent
from cutline.core.records import Post
from cutline.ingest.exiftool import exiftool_command
from cutline.ingest.readers import read_paths

pillow_heif.register_heif_opener()


@pytest.fixture(scope="module")
def exiftool():
    return exiftool_command(os.environ.get("CUTLINE_CONDA_MIRROR"), silent)


@pytest.fixture
def write(exiftool):
    def write(file, *tags):
        command = [*exiftool, "-overwrite_original", "-@", "-", file]
        subprocess.run(command, input="\n".join(f"-{tag}" for tag in tags).encode(), check=True)
        return file

    return write


@pytest.fixture
def read(exiftool):
    return lambda *paths: list(read_paths(paths, "desk", lambda: exiftool))


def photo(file, shade=0):
    file.parent.mkdir(exist_ok=True)
    Image.new("RGB", (64, 48), (shade, 90, 160)).save(file)
    return file


def test_xmp_and_exif_fields_are_read_and_the_file_is_untouched(tmp_path, write, read):
    file = write(
        photo(tmp_path.resolve() / "day1" / "a.jpg"),
        *("XMP:Description=Testa Exemplar rema en el río.", "XMP:Title=1.50", "XMP:Event=Test Regatta"),
        *("XMP:Subject=rowing", "XMP:Subject=2022", "XMP:Subject=007", "XMP:PersonInImage=Testa Exemplar"),
        *("XMP:Creator=Dummy Fakeson", "XMP:Rights=CC0", "XMP:Credit=Test Agency"),
        *("XMP-iptcCore:Location=North Quay", "XMP-photoshop:City=Testville"),
        *("EXIF:DateTimeOriginal=2022:05:31 14:30:05", "EXIF:OffsetTimeOriginal=-03:00"),
        *("GPSLatitude=33.5", "GPSLatitudeRef=S", "GPSLongitude=70.25", "GPSLongitudeRef=W"),
    )
    before = file.read_bytes(), file.stat().st_mtime_ns
    [post] = read(tmp_path)
    assert (str(post.taken), post.taken.offset_minutes) == ("2022-05-31T14:30:05", -180)
    assert post == Post(
        key=post.key,
        collection="desk",
        id="day1/a",
        title="1.50",
        description="Testa Exemplar rema en el río.",
        tags=("rowing", "2022", "007"),
        taken=post.taken,
        owner="Dummy Fakeson",
        license="CC0",
        lat=-33.5,
        lon=-70.25,
        image=str(file),
        people=("Testa Exemplar",),
        event="Test Regatta",
        venue="North Quay",
        city="Testville",
        credit="Test Agency",
    )
    assert (file.read_bytes(), file.stat().st_mtime_ns) == before
    assert list(file.parent.iterdir()) == [file]


def test_older_iptc_fields_are_read(tmp_path, write, read):
    tags = (
        "Caption-Abstract=Boats at the café.",
        "Keywords=rowing",
        "ObjectName=Boats",
        "DateCreated=1998:05:31",
    )
    [post] = read(write(photo(tmp_path / "a.jpg"), *(f"IPTC:{tag}" for tag in tags)))
    assert (post.description, post.tags, post.title) == ("Boats at the café.", ("rowing",), "Boats")
    assert str(post.taken) == "1998-05-31"


def test_faces_named_by_a_photo_manager_are_people(tmp_path, write, read):
    regions = (
        "XMP-mwg-rs:RegionInfo={RegionList=[{Name=Testa Exemplar,Type=Face},{Name=Mocka Stubb,Type=Face}]}"
    )
    [post] = read(write(photo(tmp_path / "a.jpg"), regions))
    assert post.people == ("Testa Exemplar", "Mocka Stubb")


def test_an_unset_clock_and_a_position_of_zero_are_unknown(tmp_path, write, read):
    tags = ("EXIF:DateTimeOriginal#=0000:00:00 00:00:00", "XMP:GPSLatitude=0", "XMP:GPSLongitude=0")
    [post] = read(write(photo(tmp_path / "a.jpg"), *tags))
    assert (post.taken, post.lat, post.lon) == (None, None, None)


def test_every_format_is_read(tmp_path, read):
    names = ["a.JPG", "b.heic", "c.png", "d.tif", "e.webp"]
    for shade, name in enumerate(names):
        photo(tmp_path / name, 50 * shade)
    assert [post.id for post in read(tmp_path)] == list("abcde")


def test_the_key_survives_renaming_and_new_metadata(tmp_path, write, read):
    [before] = read(photo(tmp_path / "a.jpg"))
    renamed = write((tmp_path / "a.jpg").rename(tmp_path / "b.jpg"), "XMP:Description=Boats.")
    after, other = read(renamed, photo(tmp_path / "c.jpg", 200))
    assert before.key == after.key != other.key


def test_unreadable_photos_are_reported_and_the_rest_is_read(tmp_path, read):
    good = photo(tmp_path / "a.jpg")
    shutil.copy(good, tmp_path / "copy.jpg")
    (tmp_path / "cut.jpg").write_bytes(good.read_bytes()[:100])
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "text.jpg").write_text("not a picture")
    for ignored in ("._a.jpg", "notes.txt"):
        (tmp_path / ignored).write_text("ignored")
    post, copy, *unreadable = read(tmp_path)
    assert post.id == "a"
    assert copy == Problem(str(tmp_path / "copy.jpg"), None, f"the same picture was already read in {good}")
    assert [problem.file for problem in unreadable] == [
        str(tmp_path / f"{n}.jpg") for n in ("cut", "empty", "text")
    ]
    assert all(problem.cause.startswith("not a readable photo (") for problem in unreadable)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems forbid some of these names")
def test_odd_file_names(tmp_path, read):
    names = ["-ver", "#1 año", "9.41\u202fAM", "a\nb", 'a\\b "$c" @d', "写真*"]
    for shade, name in enumerate([*names, "\udce9"]):
        photo(tmp_path / f"{name}.jpg", 35 * shade)
    *posts, problem = read(tmp_path)
    assert [post.id for post in posts] == sorted(names)
    assert "rename it" in str(problem).encode().decode()


def test_a_folder_with_no_photos_is_reported(tmp_path, read):
    [problem] = read(tmp_path)
    assert "holds no photos" in problem.cause
