"""Measure speed and memory. Run it on a quiet machine.

    python benchmarks/speed.py SETS PROMPTED WORK [PART...]

SETS is as for quality.py, with `artemis`, `nasa` and `flickr`. PROMPTED is a program that captions such a
folder by prompting a vision-language model, and prints its seconds a photo.
WORK needs 20 GB. With no PART, all run.
"""

import argparse
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from statistics import median, quantiles

import psutil
from generated import card, games
from quality import emptied, read, write

from cutline import Library
from cutline.captions.archive import Archive
from cutline.captions.gather.context import find_context
from cutline.captions.mask import Mask
from cutline.captions.weigh.calibration import built_in, sample
from cutline.captions.weigh.name_chances import choose_names
from cutline.core.folders import LibraryFolder
from cutline.core.progress import silent
from cutline.graph.qcv import MAX_CANDIDATES, validate
from cutline.graph.server.local import LocalServer
from cutline.ingest.annotate import TAGGED_LENGTH
from cutline.ingest.text.clean import clean
from cutline.models.hub import LOOK_MODEL, SCENE_MODEL, choose_device, model_folder
from cutline.models.text.spacy_tagger import locate_model
from cutline.models.vision.loaded_models import look_model, scene_model
from cutline.services.library.workspace import Workspace
from cutline.services.select_posts import wanted_keys

CUTLINE = Path(sys.executable).with_name("cutline")
EVENT = 17_000
QUERIES = 500


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@contextmanager
def fresh(name: str) -> Iterator[Library]:
    """An empty library whose Neo4j has started."""
    with Library(emptied(given.work / name)) as library:
        library.query("RETURN 1")
        yield library
        library.stop()


def command(library: Library, *arguments: object) -> tuple[float, float, float]:
    """The seconds, and the peak resident megabytes of the command alone and with Neo4j."""
    start, own, both = time.perf_counter(), 0.0, 0.0
    process = psutil.Popen(
        [CUTLINE, *map(str, arguments), "--library", library.path], stdout=subprocess.DEVNULL
    )
    server = None
    while process.poll() is None:
        server = server or LocalServer(LibraryFolder(library.path)).process()
        with suppress(psutil.Error):
            used = sum(one.memory_info().rss for one in (process, *process.children()) if one != server) / 1e6
            own, both = max(own, used), max(both, used + (server.memory_info().rss / 1e6 if server else 0))
        time.sleep(0.2)
    if process.returncode:
        raise SystemExit(f"cutline {arguments[0]} failed")
    return time.perf_counter() - start, own, both


def hidden(name: str) -> list[str]:
    return [row["id"] for row in read(given.sets / name / "references.jsonl")]


def megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


def vision() -> None:
    artemis, ids = given.sets / "artemis", hidden("artemis")
    number_type = str(choose_device("cpu")[1]).removeprefix(
        "torch."
    )  # bfloat16 is quicker only where native.
    printed = subprocess.run(
        [sys.executable, given.prompted, artemis, given.work / "prompted.jsonl", number_type],
        check=True, capture_output=True, text=True,
    ).stdout  # fmt: skip
    theirs = float(printed.splitlines()[-1].split()[0]) * len(ids)
    look_model(model_folder(LOOK_MODEL, silent), "auto")
    scene_model(model_folder(SCENE_MODEL, silent), "auto")
    with fresh("artemis") as library:
        library.ingest(artemis / "posts.jsonl")
        ours = timed(
            lambda: write(given.work / "artemis.jsonl", (one.to_dict() for one in library.caption(only=ids)))
        )
    print(
        f"artemis: {ours:.1f} s; prompted, in {number_type}, {theirs:.0f} s; {theirs / ours:.1f} times faster"
    )


def memory() -> None:
    (ids := given.work / "ids.txt").write_text("\n".join(hidden("artemis")), "utf-8")
    with Library(emptied(given.work / "artemis")) as library:
        seconds, own, both = command(
            library, "caption", given.sets / "artemis" / "posts.jsonl", "--only", ids
        )
        library.stop()
    print(f"artemis from nothing: {seconds:.0f} s; peak {own:.0f} MB, and {both:.0f} MB with Neo4j")


def ingest() -> None:
    """The bare pass gets each distinct text once, cleaned and cut as Cutline's tagger gets it."""
    import spacy

    posts = given.sets / "nasa" / "posts.jsonl"
    raw = {post[field] for post in read(posts) for field in ("title", "description") if post[field]}
    texts = sorted({clean(text, ())[:TAGGED_LENGTH] for text in raw})
    nlp = spacy.load(locate_model(None, silent), disable=["parser", "lemmatizer"])
    bare = timed(lambda: sum(1 for _ in nlp.pipe(texts, batch_size=32)))
    with fresh("nasa") as library:
        seconds, own, _ = command(library, "ingest", posts)
    size = megabytes(library.path)
    print(
        f"nasa: {seconds:.0f} s, {own:.0f} MB of memory, {size:.0f} MB of disk; "
        f"spaCy {bare:.0f} s; {seconds / bare:.2f} times"
    )


def latencies(library: Path, ids: Sequence[str] | None) -> float:
    """Context, and QCV over four slots of the likeliest names, with no record kept between photos."""
    with closing(Workspace(LibraryFolder.at(library), silent)) as workspace:
        database, rankers, times = workspace.database, built_in(), []
        archive = Archive(database)
        others = sample(archive, QUERIES)
        photos = archive.records(wanted_keys(workspace, None, ids, print))
        for photo in (*others, *photos):  # The others warm Java up.
            archive, start = Archive(database), time.perf_counter()
            context = find_context(archive, photo, rankers.neighbours)
            middle = time.perf_counter()
            names = choose_names(
                archive,
                rankers.words_of(context, workspace.taggers.wordnet),
                rankers.names,
                Mask(),
                0.5,
                False,
            )
            ranked = sorted(names.scored.values(), key=lambda one: -one.probability)
            slots = [
                dict(
                    [(one.entity.id, one.probability) for one in ranked if one.entity.kind == kind][
                        :MAX_CANDIDATES
                    ]
                )
                for kind in ("Person", "Organization", "Location", "Miscellaneous")
            ]
            posts = [one.record.post.key for one in context.neighbours]
            times.append(1000 * (middle - start + timed(lambda: validate(database, posts, slots))))  # noqa: B023
    times = times[len(others) :]
    print(
        f"{library.name}: median {median(times):.1f} ms, 99th percentile {quantiles(times, n=100)[-1]:.0f} ms"
    )
    return median(times)


def context() -> None:
    for name in ("nasa", "flickr"):
        with Library(given.work / name) as library:
            library.ingest(given.sets / name / "posts.jsonl")
            latencies(library.path, hidden(name))
            library.stop()


def history() -> None:
    """The event alone, and then with ten times as many posts in other weeks."""
    ids = [post["id"] for post in games(EVENT) if not post["description"]][:QUERIES]
    files = {"event": games(EVENT), "history": chain(*(games(EVENT, -2 * week) for week in range(1, 11)))}
    with fresh("event") as library:
        medians = []
        for name, posts in files.items():
            file = write(given.work / f"{name}.jsonl", posts)
            seconds, own, _ = command(library, "ingest", file)
            count = library.status()["posts"]
            print(
                f"{name}: {seconds:.0f} s, {own:.0f} MB of memory; "
                f"now {count} posts in {megabytes(library.path):.0f} MB"
            )
            medians.append(latencies(library.path, ids))
    print(f"with the history: {medians[1] / medians[0]:.2f} times")


def photos() -> None:
    shutil.rmtree(folder := given.work / "card", ignore_errors=True)
    card(folder, 1_500, min((given.sets / "artemis").rglob("*.jpg")))
    with Library(emptied(given.work / "photos")) as library:
        seconds, own, _ = command(
            library, "caption", folder, "--no-vision", "--output", given.work / "card.jsonl"
        )
        library.stop()
    print(f"1,500 JPEGs of {megabytes(folder) / 1_500:.1f} MB, from nothing: {seconds:.0f} s, {own:.0f} MB")
    shutil.rmtree(folder)


def workers() -> None:
    """`artemis` with vision. A first job loads the models; then the pictures' cache is removed."""
    ids, seconds = hidden("artemis"), {}
    with fresh("workers") as library:
        library.ingest(given.sets / "artemis" / "posts.jsonl")
        start = [CUTLINE, "worker", "--threads", "1", "--library", library.path]
        running = [subprocess.Popen([*start, "--queues", "ingest"])]
        try:
            for count in (1, 2):
                running.append(subprocess.Popen([*start, "--queues", "caption"]))
                for _ in ("warm", "timed"):
                    (library.path / "vision.sqlite").unlink(missing_ok=True)
                    seconds[count] = timed(lambda: library.jobs.follow(library.jobs.caption(only=ids)))
        finally:
            for worker in running:
                worker.terminate()
                worker.wait()
    print(f"one worker {seconds[1]:.0f} s, two {seconds[2]:.0f} s; {seconds[1] / seconds[2]:.2f} times")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (memory, vision, ingest, context, history, photos, workers)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for argument in ("sets", "prompted", "work"):
        parser.add_argument(argument, type=lambda text: Path(text).resolve())
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    for name in given.parts or parts:
        parts[name]()
        sys.stdout.flush()
