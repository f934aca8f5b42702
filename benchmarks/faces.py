"""What faces add on a set with pictures, once every person keyword is removed.

    python benchmarks/faces.py SET_FOLDER WORK [--hide NAME [--keep-captions]]

It writes WORK/off.jsonl and WORK/on.jsonl for the scorers, and lists each name that rests on a face.
With --hide, the captions that name that person are hidden too. That face must then get no name.
--keep-captions takes only the name out of them, which is harder, since the face stays among other names.
"""

import argparse
import json
import re
import time
from pathlib import Path

from cutline import Library


def read(file):
    return [json.loads(line) for line in file.read_text("utf-8").splitlines() if line.strip()]


def without_people(folder, people, hidden, keep_captions):
    posts = read(folder / "posts.jsonl")
    for post in posts:
        post["tags"] = [tag for tag in post["tags"] if tag not in people]
        post["image"] = str((folder / post["image"]).resolve())
        for field in ("title", "description") if hidden else ():
            name = rf"(?:{hidden.split()[0]} )?{hidden.split()[-1]}"
            text, count = re.subn(name, "a colleague", post[field] or "")
            post[field] = post[field] if not count else text if keep_captions else None
    return posts


def people_of(folder, work):
    """The set's keywords that Cutline takes for people. They are found once, in a library of their own."""
    if not (file := work / "people.json").exists():
        with Library(work / "whole") as library:
            library.ingest(folder / "posts.jsonl")
            rows = library.query("MATCH (e:Entity {kind: 'Person'}) RETURN e.aliases AS names").rows
            library.stop()
        names = {name for row in rows for name in row["names"]}
        tags = {tag for post in read(folder / "posts.jsonl") for tag in post["tags"]}
        file.write_text(json.dumps(sorted(tags & names)))
    return json.loads(file.read_text())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--hide")
    parser.add_argument("--keep-captions", action="store_true")
    parser.add_argument("--runs", nargs="+", default=["off", "on"], choices=["off", "on"])
    given = parser.parse_args()
    (home := given.work / "library").mkdir(parents=True, exist_ok=True)
    people = people_of(given.folder, given.work)
    print("Keywords removed:", ", ".join(people))
    posts = without_people(given.folder, people, given.hide, given.keep_captions)
    (file := given.work / "posts.jsonl").write_text("".join(json.dumps(one) + "\n" for one in posts), "utf-8")
    references = {one["id"]: one["caption"] for one in read(given.folder / "references.jsonl")}
    for run in given.runs:
        (home / "settings.toml").write_text(f"faces = {str(run == 'on').lower()}\n")
        with Library(home) as library:
            start = time.perf_counter()
            rows = library.caption(file) if given.hide else library.caption(file, only=list(references))
        print(f"{run}: {len(rows)} photos in {time.perf_counter() - start:.0f} s")
        lines = (json.dumps(row.to_dict()) + "\n" for row in rows)
        (given.work / f"{run}{'-hidden' * bool(given.hide)}.jsonl").write_text("".join(lines), "utf-8")
        faces = [
            (row, name) for row in rows for name in row.names if any(one.kind == "face" for one in name.seen)
        ]
        said = [name.text.split()[-1] in references[row.id] for row, name in faces if row.id in references]
        for row, name in faces:
            print(row.id, name.text, name.confidence, name.seen[0].box, sep=" | ")
        print(f"{len(faces)} names rest on a face. Of {len(said)} with a hidden caption, it has {sum(said)}.")


if __name__ == "__main__":
    main()
