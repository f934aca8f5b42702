"""Time the admin's pages, for one user and for eight at once. Run it on a quiet machine.

    python benchmarks/admin.py LIBRARY

LIBRARY has drafts, as after `cutline caption --no-vision`. Some are accepted or edited, so use a copy.
"""

import random
import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import requests

from cutline import Library

CUTLINE = Path(sys.executable).with_name("cutline")
ROUNDS = 40
USERS = 8


class Editor:
    def __init__(self, base: str, password: str, seed: int) -> None:
        self.base, self.web, self.random = base, requests.Session(), random.Random(seed)
        self.times: dict[str, list[float]] = defaultdict(list)
        self.errors: list[str] = []
        self.page = ""
        self.visit("", "login")
        self.visit("", "login", user="benchmark", password=password)

    def field(self, name: str) -> str:
        return re.findall(rf'name="{name}" value="([^"]*)"', self.page)[-1]

    def visit(self, label: str, path: str, **form: str) -> None:
        """A form's time includes the page that follows it."""
        data = form and form | {"csrf_token": self.field("csrf_token")}
        start = time.perf_counter()
        response = self.web.request("POST" if form else "GET", self.base + path, data=data)
        self.times[label].append(1000 * (time.perf_counter() - start))
        self.errors += [f"{path}: {response.status_code}"] * (not response.ok)
        self.page = response.text

    def browse(self) -> None:
        pick = self.random.choice
        for label, path in {
            "Events to review": f"?page={pick((1, 2, 3))}",
            "A contact sheet": f"events/{pick(events)}",
            "All photos": f"photos?page={pick((1, 2, 3))}",
            "One photo": f"photos/{pick(drafts)}",
            "Entity search": f"entities?q={pick(['', *(one[:4] for one in entities)])}",
            "An entity": f"entities/{pick(entities)}",
            "The hub's page": f"entities/{entities[0]}",
            "The graph": f"graph?entity={pick(['', *entities])}",
            "The graph at the hub": f"graph?entity={entities[0]}",
            **{
                f"Report: {name}": f"reports/{name}"
                for name in ("events", "who", "pairs", "rising", "coverage")
            },
            "Report: the hub across events": f"reports/entity?entity={entities[0]}",
            "Jobs": "jobs",
        }.items():
            self.visit(label, path)

    def review(self, ref: str) -> None:
        photo = f"photos/{ref}"
        self.visit("", photo)
        self.visit("Switch a name off", f"{photo}/draft", off=entities[0])
        self.visit("", f"{photo}/draft", reset="yes")
        self.visit(
            "Edit, and on to the next", f"{photo}/decide", version=self.field("version"), text=f"Frame {ref}."
        )
        self.visit("", photo)
        self.visit("Undo", f"{photo}/undo", version=self.field("version"))

    def accept(self, ref: str, times: int) -> None:
        """Each time the draft that the admin leads to, with no pause for reading it."""
        self.visit("", f"photos/{ref}?scope=all")
        for _ in range(times):
            [address] = re.findall(r'action="/(photos/\w+/decide[^"]*)"', self.page)
            self.visit("Accept, and on to the next", address, version=self.field("version"))


def measure(users: int, work: Callable[[Editor, int], None]) -> dict[str, list[float]]:
    editors = [Editor(base, password, seed) for seed in range(users)]
    with ThreadPoolExecutor(users) as pool:
        list(pool.map(work, editors, range(users)))
    errors = [error for one in editors for error in one.errors]
    asked = sum(len(times) for one in editors for times in one.times.values())
    print(f"{users} at once: {asked} requests, errors: {errors}")
    return {label: [ms for one in editors for ms in one.times[label]] for label in editors[0].times if label}


def show(label: str, times: list[float]) -> None:
    print(f"| {label} | {median(times):.0f} | {quantiles(times, n=20, method='inclusive')[-1]:.0f} |")


def column(cypher: str) -> list[Any]:
    return [next(iter(row.values())) for row in library.query(cypher).rows]


def browsing(editor: Editor, user: int) -> None:
    for _ in range(ROUNDS):
        editor.browse()


def reviewing(editor: Editor, user: int) -> None:
    for ref in drafts[:20]:
        editor.review(ref)


def accepting(editor: Editor, user: int) -> None:
    editor.accept(starts.pop(), ROUNDS)


def crowding(editor: Editor, user: int) -> None:
    for ref in drafts[20 + user : 20 + 4 * USERS : USERS]:
        editor.browse()
        editor.review(ref)


if __name__ == "__main__":
    with Library(sys.argv[1]) as library:
        events = [row["event_id"] for row in library.report("events", limit=100).rows]
        worded = column(
            "MATCH (p:Post) WHERE p.sure > -0.9 RETURN p.ref ORDER BY p.sure, p.time, p.key LIMIT 2000"
        )
        starts = worded[:: 2 * ROUNDS][: USERS + 1]
        entities = column(
            "MATCH (e:Entity) RETURN e.id ORDER BY COUNT { (e)<-[:MENTIONS]-() } DESC LIMIT 200"
        )
        entities = [one for one in entities if one.isalnum()]
        where = ["--library", str(library.path)]
        password = subprocess.check_output([CUTLINE, "users", "add", "benchmark", *where], text=True).strip()
        with subprocess.Popen(
            [CUTLINE, "serve", "--port", "0", *where], stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                base = next(iter(server.stdout or ())).split()[-1]
                time.sleep(20)  # Its worker and its tagger load.
                print(
                    f"The hub is {entities[0]}. Median and 95th percentile in ms, with first visits counted:"
                )
                for users in (1, USERS):
                    for label, times in measure(users, accepting).items():
                        show(f"{label}, {users} at once", times)
                drafts = column(
                    "MATCH (p:Post) WHERE p.sure IS NOT NULL RETURN p.ref ORDER BY p.ref LIMIT 200"
                )
                pages = measure(1, browsing)
                for label, times in (
                    pages | {"All pages": list(chain(*pages.values()))} | measure(1, reviewing)
                ).items():
                    show(label, times)
                show(
                    "All, with eight users",
                    [ms for times in measure(USERS, crowding).values() for ms in times],
                )
            finally:
                server.terminate()
                subprocess.run([CUTLINE, "users", "remove", "benchmark", *where], check=True)
