import shutil
import sys
import time

import pytest
from cameras import halves, photo, raw
from PIL import Image

from cutline.core.errors import Problem
from cutline.core.records import Post
from cutline.ingest.formats.photos.metadata import with_metadata
from cutline.ingest.formats.photos.tagset import TagSet
from cutline.ingest.text.clean import clean, file_names
from cutline.models.vision.picture_cache import picture_version
from cutline.models.vision.picture_files import open_picture

SHOT = "EXIF:DateTimeOriginal=2022:05:31 23:04:00"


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
        files=(str(file),),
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
    *unreadable, post, copy = read(tmp_path)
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
    problem, *posts = read(tmp_path)
    assert [post.id for post in posts] == sorted(names)
    assert "rename it" in str(problem).encode().decode()


def test_a_folder_with_no_photos_is_reported(tmp_path, read):
    [problem] = read(tmp_path)
    assert "holds no photos" in problem.cause


@pytest.mark.parametrize("name", ["a.xmp", "a.jpg.xmp", "A.JPG.XMP"])
def test_a_sidecar_wins_and_its_keywords_join_the_photos(tmp_path, write, read, name):
    file = write(photo(tmp_path / "a.jpg"), "XMP:Subject=rowing", "XMP:Title=Old", "XMP:Creator=Desk")
    write(tmp_path / "new.xmp", "Subject=regatta", "Title=New", "Rating=4", "Label=Red").rename(
        tmp_path / name
    )
    for path in (tmp_path, file, tmp_path / name):
        [post] = read(path)
        assert (post.tags, post.title, post.owner) == (("regatta", "rowing"), "New", "Desk")
        assert (post.id, post.rating, post.labels) == ("a", 4, ("red",))


def test_a_lone_sidecar_is_a_post_and_a_films_is_not(tmp_path, write, read):
    for name in ("lone.jpg.xmp", "film.xmp"):
        write(tmp_path / name, "Description=Boats at the quay.")
    (tmp_path / "film.mov").touch()
    [post] = read(tmp_path)
    assert (post.id, post.image, post.description) == ("lone", None, "Boats at the quay.")


@pytest.mark.parametrize(
    "content", ["", "not XML", '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF><rdf:Description>']
)
def test_a_broken_sidecar_is_named_and_its_photo_is_read(tmp_path, read, content):
    photo(tmp_path / "a.jpg")
    (tmp_path / "a.xmp").write_text(content)
    problem, post = read(tmp_path)
    assert (problem.file, post.id) == (str(tmp_path / "a.xmp"), "a")


@pytest.mark.parametrize("zone", ["Pacific/Auckland", "America/Los_Angeles"])
@pytest.mark.parametrize(
    "edit",
    [
        (),
        ("EXIF:OffsetTime=+09:00", "EXIF:ModifyDate=2022:06:01 15:00:00"),
        ("EXIF:OffsetTimeOriginal=-04:00", "XMP:DateTimeOriginal=2022:06:01 05:04:00+02:00"),
        ("XMP:DateTimeOriginal=2022:06:01 03:04:00Z", "XMP:DateCreated=2022:06:01 03:04:00Z"),
    ],
)
def test_the_day_is_the_shots_own(tmp_path, write, read, monkeypatch, zone, edit):
    file = write(photo(tmp_path / "a.jpg"), SHOT, *edit)
    with monkeypatch.context() as patch:
        patch.setenv("TZ", zone)
        getattr(time, "tzset", int)()
        [post] = read(file)
    getattr(time, "tzset", int)()
    assert str(post.taken) == "2022-05-31T23:04:00"


@pytest.mark.parametrize(
    ("tags", "written", "doubt"),
    [
        (("Model=Perfection V600",), "2022-05-31T23:04:00", "2022-05-31 is when it was scanned"),
        (("Software=VueScan 9", "XMP:DateCreated=1944"), "1944", None),
        (("Software=VueScan 9", "EXIF:CreateDate=2024:01:05 10:00:00"), "2022-05-31T23:04:00", None),
        (("XMP:CircaDateCreated=1940s",), "circa 1940s", None),
        (("XMP:DateTimeOriginal=2021:05:31 23:04:00",), "2021-05-31T23:04:00", None),
    ],
)
def test_a_scans_date_is_doubted_until_somebody_sets_one(tmp_path, write, read, tags, written, doubt):
    [post] = read(write(photo(tmp_path / "a.jpg"), SHOT, *tags))
    assert (str(post.taken), post.taken.doubt) == (written, doubt)


@pytest.mark.parametrize(
    "field", ["HierarchicalSubject=People|Team|Mocka Stubb", "TagsList=People/Team/Mocka Stubb"]
)
def test_a_partial_hierarchy_is_kept_beside_flat_keywords(tmp_path, write, read, field):
    flat = (
        f"XMP:Subject={tag}"
        for tag in ("Mocka Stubb", "People", "rowing", "AC/DC", "Places/Denmark/Ribe", "exported")
    )
    housekeeping = ("XMP:HierarchicalSubject=darktable|exported", "XMP:Subject=darktable|format|jpg")
    [post] = read(
        write(photo(tmp_path / "a.jpg"), f"XMP:{field}", *flat, *housekeeping, "XMP:Subject=People|crowd")
    )
    assert post.tags == ("Mocka Stubb", "rowing", "AC/DC", "Ribe", "crowd")
    assert dict(post.typed) == {"Mocka Stubb": "Person", "Ribe": "Location"}


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
def test_unmarked_iptc_text_is_intact(tmp_path, write, read, encoding):
    texts = ("Keywords=dänemark", "Keywords=1e3", "Keywords=true", "Caption-Abstract=Café in Århus.")
    file = photo(tmp_path / "a.jpg")
    [post] = read(
        write(
            file,
            "charset\niptc=utf8",
            "charset\nexiftool=utf8",
            *(f"IPTC:{text}".encode(encoding) for text in texts),
        )
    )
    assert "dänemark".encode(encoding) in file.read_bytes()
    assert (post.tags, post.description) == (("dänemark", "1e3", "true"), "Café in Århus.")


@pytest.mark.parametrize(
    "text", ["OLYMPUS DIGITAL CAMERA         ", "hdr", "dav", "Enter caption here", "{caption}", "harbour 7"]
)
def test_what_nobody_wrote_is_no_caption_and_hides_none(tmp_path, write, read, text):
    file = write(photo(tmp_path / "harbour_7.jpg"), f"XMP:Description={text}", "XMP:Title=harbour_7.jpg")
    [post] = read(file)
    assert (post.description, clean(post.title, file_names(post))) == (None, "")
    assert (
        read(write(file, "EXIF:ImageDescription=Boats at the quay."))[0].description == "Boats at the quay."
    )


def test_only_faces_are_people_and_the_place_shown_counts(tmp_path, write, read):
    regions = "RegionInfo={RegionList=[{Name=Rex,Type=Pet},{Name=Mocka Stubb,Type=Face}]}"
    more = (
        "RegionInfoMP={Regions=[{PersonDisplayName=Testa Exemplar}]}",
        "LocationShown={City=Ribe,Sublocation=North Quay}",
    )
    [post] = read(write(photo(tmp_path / "a.jpg"), regions, *more))
    assert (post.people, post.venue, post.city) == (("Mocka Stubb", "Testa Exemplar"), "North Quay", "Ribe")


@pytest.mark.parametrize("options", [(), ("-n",), ("-g",), ("-G1", "-struct"), ("-G", "-c", "%.6f")])
def test_exiftools_json_gives_what_the_photo_does(tmp_path, exiftool, write, read, options):
    tags = (
        "XMP:Description=Boats.",
        "XMP:Subject=2022",
        "RegionInfo={RegionList=[{Name=Mocka Stubb,Type=Face}]}",
    )
    place = ("GPSLatitude=33.5", "GPSLatitudeRef=S", "GPSLongitude=70.25", "GPSLongitudeRef=W")
    file = write(photo(tmp_path / "a.jpg"), SHOT, *tags, *place)
    (tmp_path / "all.json").write_bytes(exiftool.json(*options, file))
    [direct], [printed] = read(file), read(tmp_path / "all.json")
    for name in ("description", "tags", "people", "taken", "lat", "lon", "image"):
        assert getattr(printed, name) == getattr(direct, name)
    assert [post.key for post in read(tmp_path)] == [direct.key]


def test_a_raw_file_and_its_jpeg_are_one_post_unless_they_are_other_shots(tmp_path, write, read):
    write(raw(tmp_path / "a.DNG"), SHOT)
    [alone] = read(tmp_path)
    jpeg = write(photo(tmp_path / "a.jpg"), SHOT)
    write(tmp_path / "a.xmp", "Subject=rowing")
    [pair] = read(tmp_path)
    assert (pair.image, pair.twins, pair.tags) == (str(jpeg), (alone.key,), ("rowing",))
    write(jpeg, "EXIF:DateTimeOriginal=2022:06:02 10:11:12")
    assert [post.tags for post in read(tmp_path)] == [(), ("rowing",)]


def is_turned_clockwise(picture):
    return (
        picture.size == (64, 128)
        and picture.getpixel((32, 8))[0] > 200
        and picture.getpixel((32, 120))[2] > 200
    )


def test_a_raw_file_is_seen_by_its_preview_upright(tmp_path):
    assert is_turned_clockwise(open_picture(str(raw(tmp_path / "a.dng", orientation=6)), 64))


def test_a_heic_is_upright_whether_exif_or_its_container_turns_it(tmp_path, write):
    exif = Image.Exif()
    exif[0x0112] = 6
    halves().save(tmp_path / "both.heic", exif=exif.tobytes())
    halves().save(tmp_path / "exif.heic")
    write(tmp_path / "exif.heic", "EXIF:Orientation#=6")
    assert b"irot\x03" in (tmp_path / "both.heic").read_bytes()
    for name in ("both", "exif"):
        assert is_turned_clockwise(open_picture(str(tmp_path / f"{name}.heic"), 64))


def test_a_picture_with_too_many_pixels_is_refused_unread(tmp_path, read):
    small = photo(tmp_path / "a.jpg").read_bytes()
    at = small.index(b"\xff\xc0") + 5
    (tmp_path / "a.jpg").write_bytes(small[:at] + b"\xff\x00" * 2 + small[at + 4 :])
    [problem] = read(tmp_path)
    assert "250,000,000 pixels" in problem.cause


def test_a_caption_in_a_named_language_is_a_caption(tmp_path, write, read):
    [post] = read(write(photo(tmp_path / "a.jpg"), "XMP-dc:Description-de=Boote am Kai."))
    assert post.description == "Boote am Kai."


def tagged(*files):
    """A post from tags as ExifTool prints them, sidecars first."""
    return with_metadata(Post("key", "desk", "a"), [TagSet(one) for one in files])


@pytest.mark.parametrize(
    ("text", "is_caption"),
    [
        ("filter: 0; fileterIntensity: 0.0; module: photo;", False),
        ('{"pictureId":"ab12","ext":"jpg"}', False),
        ("Maker:L,Date:2017-8-16,Ver:5,Lens:Kan03", False),
        ("oplus_1048576", False),
        ("jhdr", False),
        ("Shot on OnePlus", False),
        ("Taken with Hipstamatic", False),
        ("Powered by Triple Camera", False),
        ("File written by Adobe Photoshop 5.0", False),
        ("<Digimax S500 / Kenox S500>", False),
        ("CANON", False),
        ("Portrait", False),
        ("Crews row at Ribe, Denmark. Settings: f/4, ISO: 100, Flash: off, SS: 1/500", True),
        ("[Production: Heron Players]", True),
        ("FC Ribe vs FC Tarn 2.8.2020", True),
        ("Taken with Grandma", True),
        ("Canon Smith at the fete", True),
        ("Left: Ada, right: Tom", True),
        ("GRANDMA AT THE LAKE", True),
        ("Ada with her new camera", True),
        ("Boote am Kai", True),
        ("東京タワー", True),
    ],
)
def test_a_devices_boilerplate_is_told_by_its_form(text, is_caption):
    post = tagged({"IFD0:ImageDescription": text, "IFD0:Make": "Canon"})
    assert post.description == (text if is_caption else None)


@pytest.mark.parametrize(
    ("sidecar", "embedded", "written", "doubt"),
    [
        (
            None,
            "2021:05:31",
            "2022-05-31T23:04:00",
            "its IPTC date is 2021-05-31, but the camera's is 2022-05-31",
        ),
        (
            None,
            "2022:06:09",
            "2022-05-31T23:04:00",
            "its IPTC date is 2022-06-09, but the camera's is 2022-05-31",
        ),
        (None, "2022:06:01", "2022-05-31T23:04:00", None),
        (None, "1944:06:06", "1944-06-06", None),
        ("2022:06:09", "2021:05:31", "2022-06-09", None),
    ],
)
def test_an_iptc_date_against_the_cameras_is_doubted_and_a_sidecars_corrects_it(
    sidecar, embedded, written, doubt
):
    picture = {"ExifIFD:DateTimeOriginal": "2022:05:31 23:04:00", "IPTC:DateCreated": embedded}
    taken = tagged({"File:FileType": "XMP", "XMP-photoshop:DateCreated": sidecar}, picture).taken
    assert (str(taken), taken.doubt) == (written, doubt)


def test_a_photos_unreadable_date_is_reported():
    assert "'soon' is not a date" in tagged({"ExifIFD:DateTimeOriginal": "soon"}).unread[0]
    assert tagged({"ExifIFD:DateTimeOriginal": "    :  :     :  :  "}).unread == ()


def test_a_sidecar_that_names_another_file_is_not_the_photos(tmp_path, write, read):
    for shade, name in enumerate(("a.jpg", "b.jpg", "b.tif")):
        photo(tmp_path / name, 60 * shade)
    for name, owner in (("a", "MOV"), ("b", "TIF"), ("c", "MP4")):
        write(tmp_path / f"{name}.xmp", "Subject=rowing", f"SidecarForExtension={owner}")
    assert [(post.image[-5:], post.tags) for post in read(tmp_path)] == [
        ("a.jpg", ()),
        ("b.jpg", ()),
        ("b.tif", ("rowing",)),
    ]


@pytest.mark.parametrize(("name", "own"), [("a.jpg", 1), ("a.jpg", 8), ("a.heic", 6), ("a.dng", 3)])
def test_a_sidecar_turns_the_picture(tmp_path, name, own):
    exif, file = Image.Exif(), tmp_path / name
    exif[0x0112] = own
    raw(file, orientation=own) if name == "a.dng" else halves().save(file, exif=exif.tobytes())
    before = picture_version(str(file))
    (tmp_path / "a.xmp").write_text('<rdf:Description tiff:Orientation="6"/>')
    assert is_turned_clockwise(open_picture(str(file), 64))
    assert picture_version(str(file)) != before


@pytest.mark.skipif(sys.platform == "win32", reason="a link needs a privilege there")
def test_a_link_to_itself_costs_nothing_else(tmp_path, read):
    photo(tmp_path / "a.jpg")
    for name in ("loop", "b.jpg", "a.xmp", "a.jpg.json"):
        (tmp_path / name).symlink_to(name)
    found = read(tmp_path)
    assert [one.id for one in found if isinstance(one, Post)] == ["a"]
    assert [one.cause for one in found if isinstance(one, Problem)] == [
        "it is a link that leads to no file"
    ] * 2


def test_an_empty_description_in_a_sidecar_clears_the_photos(tmp_path, write, read):
    file = write(photo(tmp_path / "a.jpg"), "XMP:Description=Boats at the quay.")
    sidecar = write(tmp_path / "a.xmp", "Title=Regatta")
    assert read(file)[0].description == "Boats at the quay."
    write(sidecar, "Description^=")
    assert read(file)[0].description is None


@pytest.mark.parametrize(
    ("tag", "value", "items"),
    [
        ("Subject", "Ada Vane;regatta", ("Ada Vane", "regatta")),
        ("Subject", "boats, rowing, regatta", ("boats", "rowing", "regatta")),
        ("Subject", "Ribe, Denmark", ("Ribe, Denmark",)),
        ("PersonInImage", "Ada Vane, Tom Reed", ("Ada Vane", "Tom Reed")),
        ("PersonInImage", "Vane, Ada M.", ("Vane, Ada M.",)),
    ],
)
def test_a_list_in_one_item_is_a_list(tag, value, items):
    post = tagged({f"XMP:{tag}": value})
    assert (post.tags or post.people) == items


def test_a_sidecar_is_found_however_its_accents_are_composed_and_bins_are_passed_over(tmp_path, write, read):
    photo(tmp_path / "Re\u0301gate.jpg")
    write(tmp_path / "R\u00e9gate.xmp", "XMP:Subject=rowing")
    for shade, folder in enumerate(("#recycle", "$RECYCLE.BIN"), 1):
        photo(tmp_path / folder / "old.jpg", 50 * shade)
    assert [one.tags for one in read(tmp_path)] == [("rowing",)]
