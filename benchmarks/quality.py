"""Measure the captions on collections whose human captions are hidden.

    python benchmarks/quality.py SETS WORK PART... [--kb PATH]

SETS has a folder for each collection, with `posts.jsonl` and `references.jsonl`. Libraries and captions are
kept in WORK. The part `scores` must have run before the others. It scores names; `reading.py` judges wording.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from fit_weights import fit_rankers
from name_scores import name_scores

from cutline import Library
from cutline.captions.evaluation.scoring import names_it
from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.mask import Mask
from cutline.captions.methods.auto import Captioner
from cutline.captions.methods.method import MethodOptions
from cutline.captions.styles.style import load_style
from cutline.captions.weigh.calibration import Rankers, built_in, library_rankers
from cutline.core.folders import LibraryFolder
from cutline.core.progress import silent
from cutline.models.text import lexicon
from cutline.services.caption.draft_captions import open_vision
from cutline.services.library.workspace import Workspace
from cutline.services.select_posts import wanted_keys

Row = dict[str, Any]
SEED = 1
SURE = 0.9
OPEN = "<Person> with <Organization> during <Event> at <Venue> in <City>"


def read(file: Path) -> list[Row]:
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def write(file: Path, rows: Iterable[Row]) -> Path:
    with file.open("w", encoding="utf-8") as stream:
        stream.writelines(json.dumps(row) + "\n" for row in rows)
    return file


def with_template(photo: LinkedPost, template: str) -> LinkedPost:
    post = replace(photo.post, batch=replace(photo.post.batch, template=template))
    return replace(photo, source=replace(photo.source, post=post))


@dataclass(frozen=True)
class Collection:
    data: Path
    work: Path

    @property
    def library(self) -> Path:
        return self.work / "library"

    @property
    def references(self) -> dict[str, Row]:
        return {row["id"]: row for row in read(self.data / "references.jsonl")}

    def score(self, *files: Path) -> None:
        for file in files:
            captions = {row["id"]: row["caption"] or "" for row in read(file)}
            print(
                self.data.name, file.name, name_scores(list(self.references.values()), captions), flush=True
            )

    def run(self, posts: Path, library: Path, name: str) -> Path:
        """The command that a user types."""
        ids, output = self.work / "ids.txt", self.work / f"{name}.jsonl"
        ids.write_text("\n".join(self.references), "utf-8")
        command = [Path(sys.executable).with_name("cutline"), "caption", posts, "--only", ids]
        start = time.monotonic()
        subprocess.run([*command, "--output", output, "--library", library], check=True, capture_output=True)
        print(self.data.name, name, f"took {time.monotonic() - start:.0f} s", flush=True)
        return output

    def variant(
        self,
        name: str,
        rankers: Rankers | None = None,
        vision: bool = True,
        template: str | None = None,
        **parts: bool,
    ) -> Path:
        """Captions with other weights, from one template, or with a part switched off."""
        with closing(Workspace(LibraryFolder.at(self.library), silent)) as workspace:
            graph, settings = GraphReader(workspace.database), workspace.settings
            photos = graph.photos(wanted_keys(workspace.database, None, list(self.references), print))
            if template:
                photos = [with_template(one, template) for one in photos]
            style = load_style(self.library, settings.style)
            options = MethodOptions(Mask(), style, settings.boldness, settings.roster_only, **parts)
            rankers = rankers or library_rankers(graph, built_in(), workspace.taggers.wordnet, silent)
            with open_vision(workspace, vision, print) as image_features:
                captioner = Captioner(graph, rankers, workspace.taggers, image_features, options)
                rows = [one.caption.to_dict() for one in captioner.captions(photos)]
        return write(self.work / f"{name}.jsonl", rows)

    def sure_names(self, file: Path) -> None:
        references = self.references
        hits = [
            names_it(
                references[row["id"]]["text"],
                name["text"],
                name["type"].lower() in lexicon.ROLES | {"person"},
            )
            for row in read(file)
            for name in row["names"]
            if name["confidence"] >= SURE
        ]
        print(
            self.data.name,
            file.name,
            f"confidence {SURE} or more: {sum(hits)} of {len(hits)} right",
            flush=True,
        )


def emptied(library: Path) -> Path:
    if library.exists():
        Library(library).stop()
        shutil.rmtree(library)
    return library


def scores(sets: Sequence[Collection]) -> None:
    for one in sets:
        one.work.mkdir(parents=True, exist_ok=True)
        one.run(one.data / "posts.jsonl", emptied(one.library), "default")
        file = one.run(one.data / "posts.jsonl", one.library, "again")
        one.score(file)
        one.sure_names(file)


def left_out(sets: Sequence[Collection]) -> None:
    """Built-in weights fitted on the other collections, and not fitted again by the library."""
    for one in sets:
        file = one.variant("left-out", fit_rankers([other.library for other in sets if other is not one]))
        one.score(file)
        one.sure_names(file)


def ablations(sets: Sequence[Collection]) -> None:
    for one in sets:
        parts = ("qcv", "relations", "vision")
        one.score(*(one.variant(f"no-{part}", **{part: False}) for part in parts))  # type: ignore[arg-type]
        one.score(one.variant("no-graph", qcv=False, relations=False))
        one.score(one.variant("open", template=OPEN), one.variant("open-no-qcv", template=OPEN, qcv=False))


def with_knowledge(sets: Sequence[Collection], files: Sequence[Path]) -> None:
    for one in sets:
        Library(one.library).stop()
        copy = shutil.copytree(one.library, emptied(one.work / "with-kb"))
        with Library(copy) as library:
            library.load_knowledge(*files)
            rows = library.caption(only=list(one.references))
            library.stop()
        one.score(write(one.work / "with-kb.jsonl", (row.to_dict() for row in rows)))


def cold_start(sets: Sequence[Collection]) -> None:
    """Collections with pictures, with no title or caption visible, and with those of five posts."""
    for one in sets:
        posts = read(one.data / "posts.jsonl")
        if not all(post.get("image") for post in posts):
            continue
        for count in (0, 5):
            kept = random.Random(SEED).sample([post["id"] for post in posts if post["description"]], count)
            rows = (
                post
                | {"image": str(one.data.resolve() / post["image"])}
                | ({} if post["id"] in kept else {"title": None, "description": None})
                for post in posts
            )
            library = emptied(one.work / "cold")
            one.score(one.run(write(one.work / "posts.jsonl", rows), library, f"cold-{count}"))
            emptied(library)


if __name__ == "__main__":
    parts = {
        "scores": scores,
        "left-out": left_out,
        "ablations": ablations,
        "cold-start": cold_start,
        "kb": lambda sets: with_knowledge(sets, given.kb),
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for argument in ("sets", "work"):
        parser.add_argument(argument, type=Path)
    parser.add_argument("parts", nargs="+", choices=list(parts))
    parser.add_argument("--kb", type=Path, nargs="+", default=[], help="The files for the part `kb`.")
    given = parser.parse_args()
    folders = sorted(file.parent for file in given.sets.glob("*/references.jsonl"))
    for part in given.parts:
        parts[part]([Collection(folder, given.work / folder.name) for folder in folders])
