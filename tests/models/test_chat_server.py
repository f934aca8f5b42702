"""Chat servers as they really are: slow to load, busy, particular about options, or hung."""

import asyncio
import time
from threading import Lock

import pytest
from chat_server import completion, serving

from cutline import CutlineError
from cutline.models.chat.conversation import Conversation, NoAnswer
from cutline.models.chat.hub_model import HubModel
from cutline.models.chat.server import ChatServer, ServerHealth

ASKED = Conversation("photo", "Write a caption.", b"pixels", ("{}",))
GOOD = completion("A dog runs.")


def answers(url, count=1, seconds=5, key="", at_once=1, health=None):
    """Each answer's text, or the cause of its failure."""

    async def run():
        server = ChatServer(url, "small", key, seconds, at_once, health or ServerHealth())
        return await asyncio.gather(*(server.ask(ASKED) for _ in range(count)), return_exceptions=True)

    return [str(one) if isinstance(one, NoAnswer) else one.text for one in asyncio.run(run())]


@pytest.mark.parametrize(
    "content",
    [
        "<think>Is it a cat?</think>\nA dog runs.",
        "Is it a cat? No.\n</think>\n\nA dog runs.",
        [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "A dog runs."}],
    ],
)
def test_reasoning_is_no_part_of_the_answer(content):
    with serving(completion(content)) as (url, _):
        assert answers(url) == ["A dog runs."]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((401, '{"error": {"message": "Bad key sesame."}}'), "it answered 401 (Bad key …)"),
        ((500, '{"error": "image input is not supported"}'), "500 (image input is not supported)"),
        ((429, '{"error": {"code": "insufficient_quota"}}'), "it answered 429"),
        ((307, ""), "it answered 307"),
        ((200, "<html>"), "not a chat completion"),
        (completion(None), "is empty"),
        (completion("<think>It may be"), "is empty"),
        (completion("It may be a", "length"), "ran out of tokens"),
        ((200, "x" * 2_000_000), "too long"),
        ("silent", "no answer within 0.5 seconds"),
        ("dripping", "no answer within 0.5 seconds"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_answer_is_not_asked_for_again(reply, cause):
    with serving(reply, GOOD) as (url, asked):
        [found] = answers(url, seconds=0.5, key="sesame")
    assert cause in found and len(asked) == 1


def test_a_loading_or_busy_server_is_waited_for():
    with serving((503, "Loading model"), (429, "", {"Retry-After": "2"}), GOOD) as (url, asked):
        start = time.monotonic()
        assert answers(url) == ["A dog runs."]
    assert len(asked) == 3 and time.monotonic() - start >= 2.5


def test_an_option_that_is_refused_is_left_out_from_then_on():
    def particular(body):
        refused = body.keys() & {"temperature", "max_tokens", "max_completion_tokens"}
        return (400, f'{{"error": {{"param": "{min(refused)}"}}}}') if refused else GOOD

    with serving(particular) as (url, asked):
        assert answers(url, 2) == ["A dog runs."] * 2
    assert len(asked) == 4


def test_a_server_that_takes_requests_in_turn_is_not_hung():
    turn = Lock()

    def in_turn(_):
        with turn:
            time.sleep(0.5)
        return GOOD

    with serving(in_turn) as (url, _):
        assert answers(url, 4, seconds=1.5, at_once=4) == ["A dog runs."] * 4


def test_a_hung_server_is_left_alone_in_later_runs_too():
    health = ServerHealth()
    with serving("silent", GOOD) as (url, asked):
        first, *rest = answers(url, 3, seconds=0.3, health=health) + answers(url, health=health)
        assert "nothing more is sent" in first and len(asked) == 1
        assert all("left alone" in one for one in rest)
        health.paused_until = 0
        assert answers(url, health=health) == ["A dog runs."]


def test_a_server_that_is_gone_is_tried_three_times():
    with serving(GOOD) as (url, _):
        pass
    found = answers(url, 5)
    assert ["out of reach" in one for one in found] == [True] * 3 + [False] * 2


def test_no_proxy_is_used(monkeypatch):
    with serving(GOOD) as (url, asked), serving(GOOD) as (proxy, passed):
        monkeypatch.setenv("http_proxy", proxy)
        monkeypatch.setenv("no_proxy", "")
        answers(url, key="sesame")
    [(path, headers, body)] = asked
    assert (path, headers["Authorization"], body["model"]) == (
        "/v1/chat/completions",
        "Bearer sesame",
        "small",
    )
    assert passed == []


def test_a_folder_without_a_model_gets_one_sentence(tmp_path):
    with pytest.raises(CutlineError, match=r"The setting vision_model names .*, which cannot be loaded"):
        HubModel(str(tmp_path), "cpu")
