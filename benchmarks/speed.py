"""Measure speed and memory. Run it on a quiet machine.

    python benchmarks/speed.py SETS PROMPTED WORK [PART...]

SETS is as for quality.py, with `artemis` and `nasa`. PROMPTED is a program that captions such a
folder by prompting a vision-language model, and prints its seconds a photo.
WORK needs 30 GB. With no PART, all run but `million`.
"""

import argparse
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from itertools import chain, count, islice, pairwise
from pathlib import Path
from statistics import median, quantiles

import psutil
from generated import card, frame_of, games
from quality import Row, emptied, read, write

from cutline import Library
from cutline.captions.gather.neighbours import find_context
from cutline.captions.graph_reader import GraphReader
from cutline.captions.mask import Mask
from cutline.captions.weigh.calibration import built_in
from cutline.captions.weigh.name_probabilities import choose_names
from cutline.cli.resident.client import resident_process, stop_resident
from cutline.core.folders import LibraryFolder
from cutline.core.progress import silent
from cutline.graph.qcv import MAX_CANDIDATES, validate
from cutline.graph.server.local import LocalServer
from cutline.ingest.annotate import TAGGED_LENGTH
from cutline.ingest.text.clean import clean
from cutline.models.hub import choose_device
from cutline.models.text.spacy_tagger import locate_model
from cutline.services.library.workspace import Workspace
from cutline.services.select_posts import wanted_keys

CUTLINE = Path(sys.executable).with_name("cutline")
EVENT = 17_000
QUERIES = 300
RECORDS = 9
MILLION = 1_000_000


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@contextmanager
def fresh(name: str) -> Iterator[Library]:
    """An empty library whose Neo4j has started."""
    with Library(emptied(given.work / name)) as library:
        library.query("RETURN 1")
        try:
            yield library
        finally:
            library.stop()


def command(library: Library, *arguments: object) -> tuple[float, float, float]:
    """The seconds, and the peak megabytes of the command and its resident process, alone and with Neo4j."""
    start, own, both = time.perf_counter(), 0.0, 0.0
    process = psutil.Popen(
        [CUTLINE, *map(str, arguments), "--library", library.path], stdout=subprocess.DEVNULL
    )
    server = resident = None
    while process.poll() is None:
        server = server or LocalServer(LibraryFolder(library.path)).process()
        resident = resident or resident_process()
        with suppress(psutil.Error):
            parents = list(filter(None, (process, resident)))
            running = {*parents, *(child for one in parents for child in one.children())} - {server}
            used = sum(one.memory_info().rss for one in running) / 1e6
            own, both = max(own, used), max(both, used + (server.memory_info().rss / 1e6 if server else 0))
        with suppress(psutil.TimeoutExpired):
            process.wait(0.2)
    if process.returncode:
        raise SystemExit(f"cutline {arguments[0]} failed")
    return time.perf_counter() - start, own, both


def hidden(name: str) -> list[str]:
    return [row["id"] for row in read(given.sets / name / "references.jsonl")]


def megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


@cache
def prompted() -> float:
    """Its seconds a photo. bfloat16 is quicker only where it is native."""
    number_type = str(choose_device("cpu")[1]).removeprefix("torch.")
    run = [sys.executable, given.prompted, given.sets / "artemis", given.work / "prompted.jsonl", number_type]
    printed = subprocess.run(run, check=True, capture_output=True, text=True).stdout.splitlines()[-1]
    print(f"prompted, in {number_type}: {printed}")
    return float(printed.split()[0])


def cold() -> None:
    """`artemis` with no library and no process. Then again in the running one, with nothing cached."""
    ids, theirs = hidden("artemis"), prompted() * len(hidden("artemis"))
    (listed := given.work / "ids.txt").write_text("\n".join(ids), "utf-8")
    with Library(emptied(given.work / "artemis")) as library:
        posts = given.sets / "artemis" / "posts.jsonl"
        seconds, own, both = command(library, "caption", posts, "--only", listed)
        print(f"artemis from nothing: {seconds:.1f} s, {theirs / seconds:.1f} times faster")
        print(f"peak memory: {own:.0f} MB, and {both:.0f} MB with Neo4j")
        (library.path / "vision.sqlite").unlink()
        seconds, _, _ = command(library, "caption", "--only", listed)
        print(f"artemis with the models loaded: {seconds:.1f} s, {theirs / seconds:.1f} times faster")
        library.stop()


@contextmanager
def captioned(name: str) -> Iterator[tuple[Library, list[Row]]]:
    """A running library with the captioned photos of `artemis`, and the posts of the others."""
    artemis, ids = given.sets / "artemis", set(hidden("artemis"))
    posts = [one | {"image": str(artemis / one["image"])} for one in read(artemis / "posts.jsonl")]
    told, untold = ([one for one in posts if (one["id"] in ids) == side] for side in (False, True))
    with fresh(name) as library:
        command(library, "caption", write(given.work / "first.jsonl", [*told, untold[0]]), "--no-vision")
        yield library, untold[1:]


def record() -> None:
    """One more record in a running library, by the command, with no vision."""
    theirs = prompted()
    with captioned("record") as (library, posts):
        files = [write(given.work / f"record-{at}.jsonl", [post]) for at, post in enumerate(posts[:RECORDS])]
        ours = median(command(library, "caption", file, "--no-vision")[0] for file in files)
    print(f"one more record: {ours:.2f} s at the median, {ours / theirs:.2f} of a prompted photo")


def watch() -> None:
    """The hidden photos of `artemis` land one by one, at 24 megapixels, in a library that has the others."""
    theirs = prompted()
    shutil.rmtree(folder := given.work / "incoming", ignore_errors=True)
    folder.mkdir()
    output, times = given.work / "watched.jsonl", []
    with captioned("watch") as (library, posts):
        frames = list(map(frame_of, posts))
        stop_resident()
        run = [CUTLINE, "watch", folder, "--output", output, "--library", library.path]
        with subprocess.Popen(run, stderr=subprocess.PIPE, text=True) as watching:
            try:
                next(line for line in watching.stderr or () if line.startswith("Watching"))
                for at, frame in enumerate(frames):
                    (folder / f"IMG_{at:04}.jpg").write_bytes(frame)
                    start = time.perf_counter()
                    while output.read_bytes().count(b"\n") <= at and watching.poll() is None:
                        time.sleep(0.02)
                    times.append(time.perf_counter() - start)
            finally:
                watching.terminate()
    slow = quantiles(times, n=20, method="inclusive")[-1]
    print(
        f"from landing to draft: median {median(times):.2f} s, 95th percentile {slow:.2f} s; "
        f"{median(times) / theirs:.2f} and {slow / theirs:.2f} of a prompted photo"
    )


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


def photo_times(library: Library, ids: Sequence[str]) -> Iterator[float]:
    """Milliseconds for context, and for QCV over four slots. No record is kept between photos."""
    with closing(Workspace(LibraryFolder.at(library.path), silent)) as workspace:
        database, rankers, wordnet = workspace.database, built_in(), workspace.taggers.wordnet
        for photo in GraphReader(database).photos(wanted_keys(workspace.database, None, ids, print)):
            graph, start = GraphReader(database), time.perf_counter()
            context = find_context(graph, photo, rankers.neighbours)
            gathering = time.perf_counter() - start
            names = choose_names(graph, rankers.words_of(context, wordnet), rankers.names, Mask(), 0.5, False)
            ranked = sorted(names.scored.values(), key=lambda one: -one.probability)
            slots = [
                dict(
                    [(one.entity.id, one.probability) for one in ranked if one.entity.kind == kind][
                        :MAX_CANDIDATES
                    ]
                )
                for kind in ("Person", "Organization", "Location", "Miscellaneous")
            ]
            posts = [one.photo.post.key for one in context.neighbours]
            yield 1000 * (gathering + timed(partial(validate, database, posts, slots)))


def latencies(libraries: Sequence[Library], ids: Sequence[str]) -> None:
    """The libraries take turns, so that the machine's moods fall on all. The first half warms Java up."""
    turns = list(zip(*(photo_times(one, ids) for one in libraries), strict=True))
    columns = list(zip(*turns[len(turns) // 2 :], strict=True))
    for library, times in zip(libraries, columns, strict=True):
        print(
            f"{library.status()['posts']} posts: median {median(times):.1f} ms, "
            f"{median(times) / median(columns[0]):.2f} times the first; "
            f"99th percentile {quantiles(times, n=100)[-1]:.0f} ms",
            flush=True,
        )


def grow(sizes: Sequence[int]) -> None:
    """An event alone, and the same event in a library that grows to these sizes with other weeks."""
    ids = [post["id"] for post in games(EVENT) if not post["description"]][: 2 * QUERIES]
    (listed := given.work / "ids.txt").write_text("\n".join(ids[:QUERIES]), "utf-8")
    posts = chain.from_iterable(games(EVENT, -2 * week, sparse=week > 10) for week in count())
    with fresh("event") as event, fresh("history") as history:
        command(event, "ingest", write(given.work / "event.jsonl", games(EVENT)))
        for before, size in pairwise((0, *sizes)):
            file = write(given.work / f"to-{size}.jsonl", islice(posts, size - before))
            seconds, own, both = command(history, "ingest", file)
            print(f"from {before} to {size} posts: {seconds:.0f} s; {megabytes(history.path):.0f} MB of disk")
            print(f"peak memory: {own:.0f} MB, and {both:.0f} MB with Neo4j", flush=True)
            latencies([event, history], ids)
        print(f"drafting {QUERIES}: {command(history, 'caption', '--only', listed)[0]:.0f} s")


def history() -> None:
    grow([11 * EVENT])


def million() -> None:
    grow([11 * EVENT, MILLION])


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
            for size in (1, 2):
                running.append(subprocess.Popen([*start, "--queues", "caption"]))
                for _ in ("warm", "timed"):
                    (library.path / "vision.sqlite").unlink(missing_ok=True)
                    seconds[size] = timed(lambda: library.jobs.follow(library.jobs.caption(only=ids)))
        finally:
            for worker in running:
                worker.terminate()
                worker.wait()
    print(f"one worker {seconds[1]:.0f} s, two {seconds[2]:.0f} s; {seconds[1] / seconds[2]:.2f} times")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (cold, record, watch, workers, ingest, history, photos, million)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for argument in ("sets", "prompted", "work"):
        parser.add_argument(argument, type=lambda text: Path(text).resolve())
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    for name in given.parts or list(parts)[:-1]:
        stop_resident()
        parts[name]()
        sys.stdout.flush()
