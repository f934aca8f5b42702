"""Lay out a blind reading of drafts beside their pictures, and count its verdicts.

    python benchmarks/reading.py WORK draw SEED COLLECTION...
    python benchmarks/reading.py WORK lay-out
    python benchmarks/reading.py WORK count

A COLLECTION is a folder with `posts.jsonl`. With `references.jsonl` beside it, 20 of those photos are drawn.
Without, all its titles and descriptions are hidden, and 20 of any are drawn.

`draw` writes the built-in drafts, and `requests.jsonl` for a model. Put its reply in `answers.jsonl`.
`lay-out` reads that file if it is there, and writes the folder `reading`. The reader sees that folder alone,
and writes `verdicts.json` in it, as its README says. `count` prints the table.
"""

import argparse
import json
import random
from collections import Counter
from pathlib import Path
from typing import Any

from PIL import Image
from quality import Collection, emptied, read, write

from cutline import Library

PHOTOS = 20
SIDE = 900
VERDICTS = ("publishable", "thin", "broken", "false")
README = """\
Each photo in `photos.json` has a picture, the caption that a person wrote, its record, and some drafts.
Look at every picture. Give each draft one verdict, and judge it on its own.

- false: it claims something that the picture, the person's caption or the record contradicts or makes
  unlikely. That may be a wrong name, subject, action, place, occasion or date.
- broken: it is missing, or it is not a grammatical and sensible caption.
- thin: it is true and sound, but an editor would have to add to it before it could be published.
- publishable: it is true and sound, and says enough of who or what, where and when to go out as it stands.
  It need not say all that the person's caption does.

Also say whether it joins two places that do not lie one in the other for this photo.
Write `verdicts.json` as {"DRAFT ID": {"verdict": "thin", "false_places": false, "why": "a few words"}}.
"""


def draw(work: Path, seed: int, folders: list[Path]) -> None:
    chosen, requests = {}, []
    for folder in folders:
        home = work / folder.name
        home.mkdir(parents=True, exist_ok=True)
        posts = {
            one["id"]: one | {"image": str(folder.resolve() / one["image"])}
            for one in read(folder / "posts.jsonl")
        }
        if (folder / "references.jsonl").exists():
            human = {one["id"]: one["text"] for one in read(folder / "references.jsonl")}
        else:
            human = {
                key: " ".join(filter(None, (one["title"], one["description"]))) for key, one in posts.items()
            }
            posts = {key: one | {"title": None, "description": None} for key, one in posts.items()}
        ids = random.Random(seed).sample(sorted(human), PHOTOS)
        write(home / "references.jsonl", ({"id": one} for one in ids))
        with Library(emptied(home / "library"), on_problem=print) as library:
            rows = library.caption(write(home / "posts.jsonl", posts.values()), only=ids)
            write(home / "built-in.jsonl", (row.to_dict() for row in rows))
            library.write_requests(home / "requests.jsonl", only=ids)
        Collection(home, home).variant("built-in without QCV", qcv=False)
        Library(home / "library").stop()
        requests += read(home / "requests.jsonl")
        chosen[folder.name] = {one: posts[one] | {"human": human[one]} for one in ids}
    write(work / "requests.jsonl", requests)
    (work / "chosen.json").write_text(json.dumps(chosen), "utf-8")


def lay_out(work: Path) -> None:
    """A draft that two writers share is read once."""
    folder, shuffle = work / "reading", random.Random(0)
    folder.mkdir(exist_ok=True)
    photos, key = [], []
    for name, chosen in json.loads((work / "chosen.json").read_text("utf-8")).items():
        _read_answers(work, work / name, list(chosen))
        files = (work / name / f"{writer}.jsonl" for writer in ("built-in", "built-in without QCV", "model"))
        rows = {file.stem: {one["id"]: one for one in read(file)} for file in files if file.exists()}
        for identifier, post in chosen.items():
            number = len(photos) + 1
            with Image.open(post["image"]) as picture:
                picture.thumbnail((SIDE, SIDE))
                picture.convert("RGB").save(folder / f"{number}.png")
            texts = sorted({found[identifier]["caption"] or "" for found in rows.values()})
            shuffle.shuffle(texts)
            labels = {text: f"{number}{letter}" for text, letter in zip(texts, "abc", strict=False)}
            record = {field: post.get(field) for field in ("taken", "tags", "lat", "lon")}
            drafts = {label: text for text, label in labels.items()}
            photos.append(
                {"picture": f"{number}.png", "human": post["human"], "record": record, "drafts": drafts}
            )
            for writer, found in rows.items():
                row = found[identifier]
                key.append(row | {"collection": name, "by": writer, "label": labels[row["caption"] or ""]})
    (folder / "photos.json").write_text(json.dumps(photos, indent=1, ensure_ascii=False), "utf-8")
    (folder / "README.md").write_text(README, "utf-8")
    write(work / "key.jsonl", key)


def _read_answers(work: Path, home: Path, ids: list[str]) -> None:
    if (work / "answers.jsonl").exists():
        asked = {one["custom_id"] for one in read(home / "requests.jsonl")}
        own = write(
            home / "answers.jsonl", (one for one in read(work / "answers.jsonl") if one["custom_id"] in asked)
        )
        with Library(home / "library", on_problem=print) as library:
            write(home / "model.jsonl", (row.to_dict() for row in library.caption(only=ids, answers=own)))
            library.stop()


def count(work: Path) -> None:
    verdicts = json.loads((work / "reading" / "verdicts.json").read_text("utf-8"))
    rows: list[dict[str, Any]] = [one | verdicts[one["label"]] for one in read(work / "key.jsonl")]
    for writer in dict.fromkeys(one["by"] for one in rows):
        own = [one for one in rows if one["by"] == writer]
        groups = {"all": own}
        for field in ("collection", "review"):
            groups |= {
                value: [one for one in own if one[field] == value]
                for value in sorted({one[field] for one in own})
            }
        for name, group in groups.items():
            found = Counter(one["verdict"] for one in group)
            confidence = sum(one["confidence"] for one in group) / len(group)
            print(
                f"{writer}, {name}:",
                *(f"{found[one]} {one}," for one in VERDICTS),
                f"mean confidence {confidence:.2f}",
            )
        refused = sum("was refused" in (one["reason"] or "") for one in own)
        print(f"{writer}: {sum(one['false_places'] for one in own)} join places falsely, {refused} refused")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("step", choices=("draw", "lay-out", "count"))
    parser.add_argument("seed", type=int, nargs="?")
    parser.add_argument("collections", type=Path, nargs="*")
    given = parser.parse_args()
    if given.step == "draw":
        draw(given.work, given.seed, given.collections)
    else:
        {"lay-out": lay_out, "count": count}[given.step](given.work)
