"""What Flickr, Google and Mastodon hand out."""

import bz2
import json
import zipfile
from pathlib import Path

import pytest
from cameras import photo
from desk import read_files

from cutline.core.dates import UPLOADED
from cutline.ingest.formats.choose_reader import unpacked
from cutline.ingest.formats.exports.takeout import album_title, companion

EXPORTED = {
    "id": "5100000001",
    "name": "Quay",
    "description": "Boats lie at the quay.",
    "date_taken": "2024-05-31 23:04:00",
    "date_imported": "2024-06-02 08:00:00",
    "photopage": "https://flickr.invalid/photos/desk/5100000001/",
    "geo": [{"latitude": "55328000", "longitude": "-8762000"}],
    "albums": [{"title": "2024-05-31 Heron Regatta"}],
    "tags": [{"tag": "north quay"}],
}
INFO = {
    "id": "5100000001",
    "owner": {"nsid": "1@N01", "realname": "The Desk"},
    "title": {"_content": "Quay"},
    "description": {"_content": "Boats lie at the quay."},
    "dates": {"taken": "1944-01-01 00:00:00", "takengranularity": 8},
    "tags": {"tag": [{"raw": "North Quay", "_content": "northquay"}]},
    "license": "4",
}
LISTING = {"photos": {"photo": [{"id": "5100000001", "owner": "1@N01", "title": "New title"}]}, "stat": "ok"}


def saved(file, document):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(document))
    return file


def zipped(file, members):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, json.dumps(content) if isinstance(content, dict) else content)
    return file


def takeout(title, **more):
    # 1 June 2024, 03:04 UTC.
    return {
        "title": title,
        "photoTakenTime": {"timestamp": "1717211040"},
        "creationTime": {"timestamp": "1800000000"},
        **more,
    }


def test_flickrs_export_is_joined_by_id_and_never_by_title(desk, tmp_path):
    pictures = [photo(tmp_path / f"{shade}.jpg", 90 * shade).read_bytes() for shade in range(3)]
    names = ("quay_5100000002_o.jpg", "5100000001_0a1b2c3d4e_o.jpg", "5100000001_5100000003_o.jpg")
    photos = zipped(tmp_path / "data-download-1.zip", dict(zip(names, pictures, strict=True)))
    other = EXPORTED | {"id": "5100000002", "description": "Gulls sit on the quay."}
    records = zipped(
        tmp_path / "part1.zip",
        {"photo_5100000001.json": EXPORTED, "photo_5100000002.json": other, "albums.json": {"albums": []}},
    )
    report = desk.library.ingest(photos, records)
    assert (report.posts, report.problems) == (3, ())
    rows = desk.library.query("MATCH (p:Captioned) RETURN p ORDER BY p.id").rows
    assert [
        (row["p"]["caption"], row["p"]["image"][-len(name) :])
        for row, name in zip(rows, names[1::-1], strict=True)
    ] == [
        ("Boats lie at the quay.", names[1]),
        ("Gulls sit on the quay.", names[0]),
    ]
    assert (rows[0]["p"]["lat"], rows[0]["p"]["lon"], rows[0]["p"]["taken"]) == (
        55.328,
        -8.762,
        "2024-05-31T23:04:00",
    )
    assert desk.library.ingest(photos, records).written == 0
    desk.library.ingest(records)
    assert (
        len(desk.column("MATCH (p:Post) RETURN p.image"))
        == len(desk.column("MATCH (p:Post) WHERE p.image IS NOT NULL RETURN 1"))
        == 3
    )


@pytest.mark.parametrize("order", [1, -1])
def test_a_listing_takes_nothing_from_a_photos_own_record(desk, tmp_path, order):
    files = (
        saved(tmp_path / "info.json", {"photo": INFO, "stat": "ok"}),
        saved(tmp_path / "pages.json", {"1": [LISTING]}),
    )
    for file in files[::order]:
        desk.library.ingest(file)
    [post] = desk.column("MATCH (p:Post) RETURN [p.caption, p.owner, p.taken, p.tags]")
    assert post == ["Boats lie at the quay.", "The Desk", "circa 1944", ["northquay"]]


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ('{"stat": "fail", "message": "Invalid API Key"}', "Invalid API Key"),
        ('{"stat": "ok", "photo": {"title": "x"}}', "has no 'id'"),
        ('{"stat": "ok", "photos": {"photo": 3}}', "wrong kind"),
        ('{"photoTakenTime": {}, "title": []}', "title must be text"),
        ('{"id": 1,\n', "not valid JSON"),
        ('{"name": "desk"}', "holds no records of photos"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=range(7),
)
def test_a_json_file_that_cannot_be_read_names_the_cause(tmp_path, document, cause):
    (tmp_path / "a.json").write_text(document)
    [problem] = read_files([tmp_path / "a.json"])
    assert cause in problem.cause


@pytest.mark.parametrize(
    ("name", "record"),
    [
        ("a.jpg", "a.jpg.json"),
        ("a.JPG", "a.JPG.supplemental-metadata.json"),
        ("a(1).jpg", "a.jpg(1).json"),
        ("a-edited.jpg", "a.jpg.json"),
        (f"{'a' * 30}.jpg", f"{'a' * 30}.jpg.supplementa.json"),
    ],
)
def test_takeouts_record_finds_its_photo_and_its_local_day(tmp_path, read, name, record):
    file = photo(tmp_path / name)
    where = {"latitude": 40.7, "longitude": -74.0}
    saved(
        tmp_path / record,
        takeout("a.jpg", description="Boats.", people=[{"name": "Ada Vane"}], geoData=where),
    )
    for path in (tmp_path, file):
        [post] = read(path)
        assert (post.image, post.description, post.people) == (str(file), "Boats.", ("Ada Vane",))
        assert (str(post.taken), post.taken.doubt) == ("2024-05-31T23:04:00", None)


def test_takeouts_parts_and_copies_make_one_post_with_the_cameras_time(tmp_path, write, read):
    picture = write(photo(tmp_path / "a.jpg"), "EXIF:DateTimeOriginal=2024:05:31 20:04:00").read_bytes()
    first = {
        "Photos from 2024/a.jpg": picture,
        "Regatta/a.jpg": picture,
        "Regatta/metadata.json": {"title": "Regatta", "date": {}},
    }
    second = {f"{folder}/a.jpg.json": takeout("a.jpg") for folder in ("Photos from 2024", "Regatta")}
    parts = [zipped(tmp_path / f"takeout-1-00{at}.zip", one) for at, one in enumerate((first, second))]
    folders, problems = unpacked(parts, tmp_path / "store")
    [post] = read(*folders)
    assert (problems, post.albums, str(post.taken), post.taken.doubt) == (
        [],
        ("Regatta",),
        "2024-05-31T20:04:00",
        None,
    )


def test_utc_alone_is_doubted(tmp_path, read):
    assert "UTC" in read(saved(tmp_path / "a.jpg.json", takeout("a.jpg")))[0].taken.doubt


def test_a_stray_json_file_that_looks_like_an_album_is_passed_over(tmp_path, read):
    saved(tmp_path / "other.json", {"title": {"en": "x"}, "date": {}})
    saved(tmp_path / "a.jpg.json", takeout("a.jpg"))
    assert len(read(tmp_path)) == 1


@pytest.mark.parametrize(("title", "read_as"), [(2031, "2031"), (None, ""), (True, None), (["x"], None)])
def test_an_albums_title_may_be_a_number_or_missing(title, read_as):
    assert album_title({"title": title, "date": {}}) == read_as


def test_all_statuses_include_one_with_only_a_video(tmp_path, read):
    status = {"id": "9", "content": "Boats race.", "created_at": "2024-05-31T10:00:00.000Z"}
    file = saved(tmp_path / "statuses.json", [status | {"media_attachments": [{"type": "video"}]}])
    assert [one.description for one in read(file, all_statuses=True)] == ["Boats race."]


def test_each_picture_of_a_mastodon_status_is_a_post(tmp_path, read):
    pictures = [{"type": "image", "description": "A boat."}, {"type": "image"}, {"type": "video"}]
    status = {
        "id": "9",
        "content": "<p>At 10:30:15 :wave:</p>",
        "created_at": "2024-05-31T10:00:00.000Z",
        "media_attachments": pictures,
    }
    status |= {"tags": [{"name": "rowing"}], "account": {"acct": "desk", "display_name": "Desk :oar:"}}
    first, second = read(saved(tmp_path / "statuses.json", [{"media_attachments": [], "reblog": status}]))
    assert (first.id, first.description, second.description) == (
        "9-1",
        "A boat.\n\n<p>At 10:30:15</p>",
        "<p>At 10:30:15</p>",
    )
    assert (first.tags, first.owner, first.taken.doubt) == (("rowing",), "Desk", UPLOADED)
    note = {
        "id": "https://desk.invalid/9",
        "attributedTo": "desk",
        "content": "",
        "published": status["created_at"],
    }
    note |= {
        "attachment": [{"mediaType": "image/jpeg", "name": "A boat.", "url": "/desk/media_attachments/a.jpg"}]
    }
    note |= {"tag": [{"type": "Hashtag", "name": "#rowing"}, {"type": "Mention", "name": "@ada"}]}
    [post] = read(saved(tmp_path / "outbox.json", {"orderedItems": [{"object": note}]}))
    assert (post.id, post.tags, post.image) == (
        "9",
        ("rowing",),
        str(tmp_path / "media_attachments" / "a.jpg"),
    )


@pytest.mark.parametrize(
    ("name", "numbered"), [("yfcc.tsv", False), ("part.txt", True), ("yfcc100m_dataset-0.bz2", False)]
)
def test_yfcc_is_decoded(tmp_path, name, numbered):
    cells = [
        "1@N01",
        "desk",
        "2024-05-31 23:04:00.0",
        "1800000000",
        "",
        "At+the+caf%C3%A9",
        "",
        "north+quay,a%2Cb",
        "",
        "8.76",
        "55.3",
        *[""] * 10,
    ]
    lines = [[*(["0", "7", "ab12"] if numbered else ["7"]), *cells, marker] for marker in "01"] + [
        ["8", "cut"]
    ]
    data = "".join("\t".join(line) + "\n" for line in lines).encode()
    (tmp_path / name).write_bytes(bz2.compress(data) if name.endswith("bz2") else data)
    post, problem = read_files([tmp_path / name])
    assert (post.key, post.title, post.tags, post.lat) == (
        "flickr#7",
        "At the café",
        ("north quay", "a,b"),
        55.3,
    )
    assert problem.place == "line 3"


def test_a_zip_writes_nothing_outside_its_folder(tmp_path):
    names = ["../up.jpg", "a/../../../up.jpg", "..\\up.jpg", str(tmp_path / "root.jpg"), "C:/drive.jpg"]
    file = zipped(tmp_path / "a.zip", dict.fromkeys([*names, "fine.jpg"], b"x"))
    [home], problems = unpacked([file], tmp_path / "store")
    assert [problem.cause for problem in problems] == ["the member's path leads out of the zip"] * 5
    assert {one for one in tmp_path.rglob("*") if one.is_file()} == {file, home / "fine.jpg"}


def test_a_zip_that_expands_too_far_or_is_cut_is_refused(tmp_path):
    large = zipped(tmp_path / "large.zip", {"a.json": bytes(60_000_000)})
    (tmp_path / "cut.zip").write_bytes(large.read_bytes()[:1000])
    folders, problems = unpacked([large, tmp_path / "cut.zip"], tmp_path / "store")
    assert (folders, [problem.cause[:16] for problem in problems]) == (
        [],
        ["the zip expands ", "not a readable z"],
    )
    assert not (tmp_path / "store").exists()


@pytest.mark.parametrize(
    ("name", "record"),
    [
        ("B-bearbeitet.jpg", "b.jpg.supplemental-metadata.json"),
        ("B-modifie\u0301.jpg", "b.jpg.supplemental-metadata.json"),
        ("B-ha editat.jpg", "b.jpg.supplemental-metadata.json"),
        ("B-編集済み.jpg", "b.jpg.supplemental-metadata.json"),
        ("B-edited(1).jpg", "b.jpg.supplemental-metadata(1).json"),
        ("B(1)-edytowane.jpg", "b.jpg.supplemental-metadata(1).json"),
        ("C-edited.jpg", "c.heic.json"),
        ("B-edited(2).jpg", None),
        ("B-party.jpg", None),
        ("B-Anna.jpg", None),
        ("B-2.jpg", None),
    ],
)
def test_an_edited_photo_has_its_originals_record_in_any_language(name, record):
    names = ("b.jpg.supplemental-metadata.json", "b.jpg.supplemental-metadata(1).json", "c.heic.json")
    assert companion(Path(name), dict(zip(names, names, strict=True))) == record


def test_takeouts_record_outlasts_its_date_and_position(tmp_path):
    record = takeout("a.jpg", description="Boats.", geoData={"latitude": 99.0, "longitude": 1.0})
    *problems, post = read_files(
        [saved(tmp_path / "a.jpg.json", record | {"photoTakenTime": {"timestamp": "1e99"}})]
    )
    assert (post.description, post.taken, post.lat, len(problems)) == ("Boats.", None, None, 2)


@pytest.mark.parametrize(
    "record",
    [
        {"id": "1", "photopage": "", "date_taken": "soon"},
        {
            "id": "1",
            "photopage": "",
            "date_taken": "2024-05-31",
            "geo": {"latitude": "north", "longitude": "5"},
        },
        {"stat": "ok", "photo": {"id": "1", "datetaken": "soon"}},
        {"id": "1", "created_at": "soon", "visibility": "public", "media_attachments": [{"type": "image"}]},
    ],
)
def test_a_services_record_outlasts_an_unreadable_field(tmp_path, record):
    problem, post = read_files([saved(tmp_path / "a.json", record)])
    assert (post.id, problem.cause.endswith("is left out)")) == ("1", True)
