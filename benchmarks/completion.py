"""Measure completion: what each of its sources earns, a start with no captions, and its delay in a browser.

    python benchmarks/completion.py sources EFFORT_PY SET LIBRARY
    python benchmarks/completion.py cold EFFORT_PY SET NEW_LIBRARY
    python benchmarks/completion.py browser EFFORT_PY SET LIBRARY

EFFORT_PY is the script that counts keys, which comes with the collections. LIBRARY has the set, with drafts.
"""

import argparse
import json
import runpy
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import sync_playwright

from cutline import Library
from cutline.captions.completion.completer import Completer
from cutline.captions.completion.corpus import Corpus
from cutline.captions.completion.photo_features import FIELD, KEYWORD
from cutline.captions.completion.ranker import built_in_ranker
from cutline.core.folders import LibraryFolder
from cutline.core.progress import silent
from cutline.graph.posts.post_store import ref_of
from cutline.graph.review.contact_sheet import locate
from cutline.ingest.text.clean import clean, sentences
from cutline.services.completion.library_corpus import DICTIONARY
from cutline.services.completion.typing_aids import TypingAids, TypingContext, candidates_for
from cutline.services.library.workspace import Workspace
from cutline.services.review.decide import decide
from cutline.services.review.optimistic_locking import current_version, stored_post
from cutline.services.select_posts import one_key

CUTLINE = Path(sys.executable).with_name("cutline")
KEY_SECONDS = 0.12  # A quick typist's pace.
# The time from each key until the page has the offers for the text that it leaves.
STOPWATCH = """
window.delays = [];
let pressed = null;
addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
const show = showOffers;
showOffers = (found, at) => {
  show(found, at);
  if (pressed && at && (found.length || !window.event)) {
    delays.push(performance.now() - pressed);
    pressed = null;
  }
};
0
"""


def with_captions(
    prepared: TypingContext, words: list[str], is_kept: Callable[[bool], bool]
) -> TypingContext:
    """`is_kept` is told whether a caption is of the photo's window."""
    corpus, taken = prepared.corpus, prepared.features.taken
    since, until = taken.window if taken else (0, 0)
    posts = {key: corpus.posts[at] for key, at in corpus.post_numbers.items()}
    kept = {key: one for key, one in posts.items() if is_kept(since <= one.time <= until)}
    return replace(prepared, corpus=Corpus(kept, corpus.names, words))


def without_names(prepared: TypingContext, words: list[str]) -> TypingContext:
    corpus, features = prepared.corpus, prepared.features
    posts = {key: corpus.posts[at] for key, at in corpus.post_numbers.items()}
    phrases = [one for one in features.phrases if one.kind in (KEYWORD, FIELD)]
    return replace(prepared, corpus=Corpus(posts, {}, words), features=replace(features, phrases=phrases))


def without_picture(prepared: TypingContext, words: list[str]) -> TypingContext:
    phrases = [one for one in prepared.features.phrases if not one.is_seen]
    return replace(prepared, features=replace(prepared.features, embeddings={}, phrases=phrases))


VARIANTS: dict[str, Callable[[TypingContext, list[str]], TypingContext]] = {
    "all": lambda prepared, _: prepared,
    "without the window": partial(with_captions, is_kept=lambda near: not near),
    "without the rest of the library": partial(with_captions, is_kept=lambda near: near),
    "without names and relations": without_names,
    "without the picture": without_picture,
}


def sources(workspace: Workspace, wanted: dict[str, str]) -> None:
    aids, keys = TypingAids(workspace), dict.fromkeys(VARIANTS, 0)
    words = workspace.taggers.english.commonest_words(DICTIONARY)
    for identifier, text in wanted.items():
        prepared = aids.prepared(one_key(workspace.database, identifier))
        for name, variant in VARIANTS.items():
            completer = Completer(
                candidates_for(variant(prepared, words)), built_in_ranker(), prepared.forbids
            )
            keys[name] += effort["keys_to_type"](completer.complete, text)
    print(json.dumps({name: share(count, wanted) for name, count in keys.items()}))


def cold(workspace: Workspace, references: dict[str, str]) -> None:
    """Every photo's first sentence is typed and saved, in the order that Cutline offers."""
    posts = effort["read"](options.set / "posts.jsonl")
    written = {
        key: sentences(clean(row["description"]))[0] for key, row in posts.items() if row["description"]
    }
    wanted = {key: effort["plain"](text) for key, text in written.items()} | references
    bare = [
        posts[key]
        | {"description": None, "title": None, "image": str(options.set.resolve() / posts[key]["image"])}
        for key in wanted
    ]
    (table := options.library.with_suffix(".jsonl")).write_text("\n".join(map(json.dumps, bare)), "utf-8")
    keys = 0
    with Library(options.library) as library:
        library.ingest(table)
        for identifier in (one for scene in library.scenes() for one in scene):
            keys += effort["keys_to_type"](partial(library.complete, identifier), wanted[identifier])
            stored = stored_post(workspace.database, key := one_key(workspace.database, identifier))
            decide(
                workspace,
                locate(workspace.database, ref_of(key)),
                current_version(stored),
                "typist",
                wanted[identifier],
            )
    texts = [wanted[key] for key in sorted(wanted, key=lambda key: (posts[key]["taken"], key))]
    pasted = sum(map(effort["keys_to_mend"], ["", *texts], texts))
    print(json.dumps({"photos": len(wanted), "typed": share(keys, wanted), "pasted": share(pasted, wanted)}))


def browser(workspace: Workspace, wanted: dict[str, str]) -> None:
    """The typist takes the grey words when they are right, and otherwise types one letter."""
    where = ["--library", str(options.library)]
    password = subprocess.check_output([CUTLINE, "users", "add", "typist", *where], text=True).strip()
    delays: list[float] = []
    with (
        subprocess.Popen(
            [CUTLINE, "serve", "--port", "0", *where], stdout=subprocess.PIPE, text=True
        ) as server,
        sync_playwright() as playwright,
    ):
        try:
            base = next(line.split()[-1] for line in server.stdout or () if "http://" in line)
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(base)
            page.get_by_label("User").fill("typist")
            page.get_by_label("Password").fill(password)
            page.get_by_role("button", name="Log in").click()
            time.sleep(20)  # Its worker and its tagger load.
            for identifier, text in wanted.items():
                page.goto(f"{base}photos/{ref_of(one_key(workspace.database, identifier))}")
                page.keyboard.press("t")
                page.wait_for_selector("#offers li", state="attached", timeout=120_000)
                page.evaluate(STOPWATCH)
                while (typed := page.input_value("#text")) != text:
                    grey = page.evaluate("$('#ghost')?.textContent")
                    if grey and text.startswith(typed + grey):
                        page.keyboard.press("Tab")
                    else:
                        page.keyboard.type(text[len(typed)])
                    time.sleep(KEY_SECONDS)
                delays += page.evaluate("delays")
                page.evaluate("$('#text').value = $('#text').dataset.saved; forgetWords()")
        finally:
            server.terminate()
            subprocess.run([CUTLINE, "users", "remove", "typist", *where], check=True)
    print(
        json.dumps({"keys": len(delays), "median_ms": median(delays), "p95_ms": quantiles(delays, n=20)[-1]})
    )


def share(keys: int, wanted: dict[str, str]) -> float:
    return round(100 * keys / sum(map(len, wanted.values())), 1)


if __name__ == "__main__":
    parts = {"sources": sources, "cold": cold, "browser": browser}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=parts)
    for argument in ("effort", "set", "library"):
        parser.add_argument(argument, type=Path)
    parser.add_argument("--photos", type=int, help="only the first so many of the hidden captions")
    options = parser.parse_args()
    effort = runpy.run_path(options.effort)
    hidden = list(effort["read"](options.set / "references.jsonl").items())[: options.photos]
    with closing(Workspace(LibraryFolder(options.library.resolve()), silent)) as opened:
        parts[options.part](opened, {key: effort["plain"](row["caption"]) for key, row in hidden})
