"""The vision model that the settings choose."""

import base64
import io
from contextlib import closing

import pytest
from cameras import photo
from desk import post
from PIL import Image
from vision_server import completion, serving

from cutline import CutlineError
from cutline.core.progress import silent
from cutline.core.settings import Settings
from cutline.models.vision.cached_models import Vision
from cutline.models.vision.own_eye import OwnEye
from cutline.models.vision.picture_cache import PictureCache


def scenes(folder, count=1, **settings):
    paths, problems = [str(folder / f"{at}.jpg") for at in range(count)], []
    for at in (at for at in range(count) if not (folder / f"{at}.jpg").exists()):
        photo(folder / f"{at}.jpg", at)
    with closing(PictureCache(folder / "vision.sqlite")) as cache:
        eye = OwnEye(Settings(**settings), problems.append)
        return list(Vision(cache, "cpu", silent, problems.append, eye).scenes(paths).values()), problems


def test_a_server_gets_the_pixels_alone_and_is_asked_once(tmp_path, write, monkeypatch):
    write(photo(tmp_path / "0.jpg"), "Artist=Ada Vane", "Comment=Ada Vane")
    monkeypatch.setenv("CUTLINE_VISION_KEY", "sesame")
    with (
        serving(completion("<think>Hm.</think> A **dog** runs.")) as (url, asked),
        serving((500, "")) as (proxy, passed),
    ):
        monkeypatch.setenv("http_proxy", proxy)
        monkeypatch.setenv("no_proxy", "")
        for _ in range(2):
            assert scenes(tmp_path, vision_url=url, vision_model="llava") == (["A dog runs."], [])
    [(path, headers, body)] = asked
    assert (path, headers["Authorization"], body["model"], passed) == (
        "/v1/chat/completions",
        "Bearer sesame",
        "llava",
        [],
    )
    sent = base64.b64decode(body["messages"][0]["content"][0]["image_url"]["url"].partition(",")[2])
    assert Image.open(io.BytesIO(sent)).size == (64, 48)
    assert b"Ada Vane" not in sent


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((401, '{"error": {"message": "Bad key."}}'), "it answered 401 (Bad key)"),
        ((307, ""), "it answered 307"),
        ((200, "<html>"), "not a chat completion"),
        (completion(None), "not a chat completion"),
        (completion(" "), "is empty"),
        ((200, "x" * 2_000_000), "too long"),
        ("silent", "more than 0.3 seconds"),
        ("dripping", "more than 0.3 seconds"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_answer_is_reported_and_not_kept(tmp_path, reply, cause):
    with serving(reply, completion("A dog runs.")) as (url, asked):
        found, [problem] = scenes(tmp_path, vision_url=url, vision_seconds=0.3)
        assert (found, len(asked)) == ([], 1)
        assert problem.file.endswith("0.jpg") and url in problem.cause and cause in problem.cause
        assert scenes(tmp_path, vision_url=url) == (["A dog runs."], [])


def test_a_server_that_is_gone_is_tried_three_times(tmp_path):
    with serving((200, "")) as (url, _):
        pass
    found, problems = scenes(tmp_path, 6, vision_url=url.replace("//", "//me:secret@"))
    assert (found, len(problems)) == ([], 3)
    assert "out of reach" in problems[0].cause and "no more pictures" in problems[2].cause
    assert "secret" not in str(problems)


def test_a_folder_without_a_model_gets_one_sentence(tmp_path):
    with pytest.raises(CutlineError, match=r"The setting vision_model names .*, which cannot be loaded"):
        scenes(tmp_path, vision_model=str(tmp_path))


def test_a_server_supplies_an_action_and_never_a_name(desk, monkeypatch):
    answers = [
        "A woman rows a boat.",
        "Tom Reed lifts a cup.",
        "A man waves a flag at Heron Quay.",
        "zx§ qq9 {{}}",
    ]
    with serving(*map(completion, answers)) as (url, _):
        monkeypatch.setenv("CUTLINE_VISION_URL", url)
        desk.reopened().load(
            *(
                post(f"p{at}", [], people=["Ada Vane"], image=str(photo(desk.folder / f"{at}.jpg", at)))
                for at in range(4)
            )
        )
        said = [row.caption.partition(",")[0] for row in desk.library.caption()]
    assert said == ["Ada Vane rows a boat", "Ada Vane", "Ada Vane waves a flag", "Ada Vane"]
