"""Measure what Cutline adds to a server's time, and whether an invented fact gets past the checker.

    python benchmarks/server.py COLLECTION WORK PHOTOS --url URL
    python benchmarks/server.py COLLECTION WORK PHOTOS --delay SECONDS

COLLECTION is a folder with `posts.jsonl`. The first PHOTOS of a shuffled order are drafted without their
words. Requests are passed on one at a time. With `--delay`, no model answers, and each takes that long.
With `--url`, the replies are then given again with a name, a number or a date planted in them.
"""

import argparse
import json
import os
import random
import re
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Lock, Thread
from typing import Any

import httpx2
from faker import Faker
from quality import emptied, read, write

from cutline import Caption, Library
from cutline.captions.write.prompt import parse_reply

Body = dict[str, Any]


class Relay(BaseHTTPRequestHandler):
    answer: Callable[[Body], str]
    seconds, turn = 0.0, Lock()

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with Relay.turn:
            start, text = time.perf_counter(), Relay.answer(body)
            Relay.seconds += time.perf_counter() - start
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": text}}]}).encode())

    def log_message(self, *_: object) -> None:
        pass


def drafts(model: str, answer: Callable[[Body], str]) -> list[Caption]:
    Relay.answer, os.environ["CUTLINE_VISION_MODEL"] = answer, model
    with Library(given.work / "library", on_problem=print) as library:
        rows = library.caption(only=ids)
    write(given.work / f"{model}.jsonl", (row.to_dict() for row in rows))
    return rows


def asked(body: Body) -> str:
    if not given.url:
        time.sleep(given.delay)
        return "The sky is grey."
    completion = httpx2.post(f"{given.url}/chat/completions", json=body, timeout=None, trust_env=False).json()
    text = str(completion["choices"][0]["message"]["content"])
    replies.setdefault(json.dumps(body["messages"][:2]), []).append(text)
    return text


def plant(kind: str, invent: Callable[[], str], frame: str) -> None:
    """Each goes somewhere in the second half of a reply's first sentence."""
    planted = []

    def answer(body: Body) -> str:
        own = replies[json.dumps(body["messages"][:2])]
        words = re.split(r"\.(?: |$)", parse_reply(own[-1]).caption)[0].split()
        planted.append(invent())
        words.insert(random.randint(len(words) // 2, len(words)), frame.format(planted[-1]))
        return " ".join(words) + "."

    rows = drafts(kind, answer)
    reached = [
        row for row in rows if row.writer and any(one in f"{row.caption} {row.alt_text}" for one in planted)
    ]
    print(f"{len(planted)} replies with a planted {kind}: {len(reached)} reach a draft")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for argument in ("collection", "work"):
        parser.add_argument(argument, type=lambda text: Path(text).resolve())
    parser.add_argument("photos", type=int)
    parser.add_argument("--url")
    parser.add_argument("--delay", type=float, default=1.0)
    given, faker, replies = parser.parse_args(), Faker(), dict[str, list[str]]()
    given.work.mkdir(parents=True, exist_ok=True)
    random.seed(0)
    faker.seed_instance(0)
    posts = [
        one | {"image": str(given.collection / one["image"])}
        for one in read(given.collection / "posts.jsonl")
    ]
    random.shuffle(posts)
    posts[: given.photos] = [one | {"title": None, "description": None} for one in posts[: given.photos]]
    ids = [one["id"] for one in posts[: given.photos]]
    with Library(emptied(given.work / "library")) as fresh:
        fresh.ingest(write(given.work / "posts.jsonl", posts))
    relay = ThreadingHTTPServer(("127.0.0.1", 0), Relay)
    Thread(target=relay.serve_forever, daemon=True).start()
    os.environ["CUTLINE_VISION_URL"] = f"http://127.0.0.1:{relay.server_port}/v1"

    began = time.perf_counter()
    written = sum(bool(row.writer) for row in drafts("own", asked))
    whole = time.perf_counter() - began
    print(
        f"{whole:.0f} s, of which the server's are {Relay.seconds:.0f}: {whole / Relay.seconds - 1:.1%} more"
    )
    if given.url:
        print(f"the model wrote {written} of {len(ids)} drafts, in {sum(map(len, replies.values()))} replies")
        plant("name", faker.name, "with {}")
        plant("number", lambda: str(random.randint(11, 999)), "with {} others")
        plant("date", lambda: f"{faker.date_object():%B %d, %Y}", "on {}")
    Library(given.work / "library").stop()
