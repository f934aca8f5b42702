import json

import pytest
from desk import read_files

from cutline.core.dates import parse_taken
from cutline.core.errors import CutlineError, Problem
from cutline.core.records import Post
from cutline.ingest.formats.choose_reader import MAX_NAME, MAX_TAGS, MAX_TEXT, check_paths, estimate_posts
from cutline.ingest.formats.read_options import MAX_LINE


@pytest.fixture
def file(tmp_path):
    return tmp_path.resolve() / "posts.jsonl"


def read(*files, collection="desk"):
    return read_files(files, collection)


def test_every_field_is_read(file):
    texts = {name: f"the {name}" for name in ("title", "description", "owner", "url", "license")}
    texts |= {name: f"the {name}" for name in ("event", "venue", "city", "credit")}
    others = {"tags": ["rowing", 2024], "people": ["Testa Exemplar"], "taken": "2024-05-31", "unknown": {}}
    file.write_text(json.dumps({"id": 7, "lat": 1.5, "lon": "-2,5", "image": "day\\a.jpg"} | texts | others))
    assert read(file) == [
        Post(
            "desk#7",
            "desk",
            "7",
            tags=("rowing", "2024"),
            people=("Testa Exemplar",),
            taken=parse_taken("2024-05-31"),
            lat=1.5,
            lon=-2.5,
            image=str(file.parent / "day" / "a.jpg"),
            origin=str(file),
            **texts,
        )
    ]


@pytest.mark.parametrize(
    "content",
    [
        b'{"id": "1"}',
        b'\xef\xbb\xbf{"id": "1"}\r\n\r\n',
        b'\n  {" ID ": 1.0}  \r',
        b'{"id": " 1 ", "title": null, "tags": [null, ""], "taken": "", "lat": 0, "lon": 0}',
        b'{"id": 1, "description": NaN, "tags": NaN, "taken": NaN, "lat": NaN, "lon": 3}',
    ],
)
def test_only_the_id_is_required_however_the_file_was_saved(file, content):
    file.write_bytes(content)
    assert read(file) == [Post("desk#1", "desk", "1", origin=str(file))]
    assert file.read_bytes() == content


@pytest.mark.parametrize("tags", ["north quay, rowing", "north quay;rowing", "north quay | rowing"])
def test_tags_may_be_one_string(file, tags):
    file.write_text(json.dumps({"id": 1, "tags": tags}))
    assert read(file)[0].tags == ("north quay", "rowing")


def test_half_an_emoji_is_replaced(file):
    file.write_text('{"id": 1, "title": "Boats \\ud83d"}')
    assert read(file)[0].title == "Boats \ufffd"


BROKEN = {
    "not valid JSON at column": b'{"id": "x", "title": ',
    "not a JSON object": b"[1, 2]",
    "has no id": b'{"title": "Boats"}',
    "id must be text": b'{"id": true}',
    "each of tags must be text": b'{"id": "x", "tags": [{}]}',
    "image is not a path": b'{"id": "x", "image": "a\\u0000"}',
    "not UTF-8": b'{"id": "caf\xe9"}',
    "nested too deeply": b"[" * 200_000,
    "line is longer": b"x" * (2 * MAX_LINE + 5),
    "text is longer": json.dumps({"id": "x", "title": "a" * (MAX_TEXT + 1)}).encode(),
    "tags": json.dumps({"id": "x", "tags": list(range(MAX_TAGS + 1))}).encode(),
    "name is longer": json.dumps({"id": "x" * (MAX_NAME + 1)}).encode(),
    "the id 'first' was already used": b'{"id": "first"}',
}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"taken": "05/06/2024"}, "cannot be told apart"),
        ({"taken": True}, "taken must be text"),
        ({"lat": 91, "lon": 0}, "not between -90 and 90"),
    ],
)
def test_a_line_outlasts_its_date_and_position(file, fields, cause):
    file.write_text(json.dumps({"id": "x", **fields}))
    problem, post = read(file)
    assert (post.id, post.taken, post.lat, problem.place) == ("x", None, None, "line 1")
    assert cause in problem.cause


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_line_is_reported_and_the_rest_is_read(file, cause):
    file.write_bytes(b'{"id": "first"}\n\n' + BROKEN[cause] + b'\n{"id": "last"}\n')
    first, problem, last = read(file)
    assert (first.id, last.id) == ("first", "last")
    assert str(problem).startswith(f"{file}, line 3: ")
    assert cause in problem.cause


def test_utf_16_is_one_problem(file):
    file.write_text('{"id": 1}\n{"id": 2}\n', "utf-16")
    assert read(file) == [Problem(str(file), None, "the file is not UTF-8 text; save it as UTF-8")]


def test_two_files_may_share_an_id_and_a_file_given_twice_counts_once(file):
    other = file.with_name("other.jsonl")
    for path in (file, other):
        path.write_text('{"id": 1}\n')
    posts = read(file, other, file, collection=None)
    assert [post.key for post in posts] == [f"{path.with_suffix('').as_posix()}#1" for path in (file, other)]
    assert estimate_posts([file, other]) == 2


def test_a_missing_or_unknown_path_is_refused(file):
    with pytest.raises(CutlineError, match=r"posts\.jsonl does not exist"):
        check_paths([file])
    file.with_suffix(".doc").touch()
    with pytest.raises(CutlineError, match=r"posts\.doc is not a \.jsonl file"):
        check_paths([file.with_suffix(".doc")])
