"""Score the events that Cutline finds against a set's true ones.

    python benchmarks/events.py SET WORK

SET holds posts.jsonl, and events.tsv with the columns id and event.
"""

import csv
import sys
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path

from quality import emptied

from cutline import Library


def b_cubed(found: Mapping[str, str], true: Mapping[str, str], ids: Collection[str]) -> str:
    shared = Counter((found[one], true[one]) for one in ids)
    sizes = [Counter(side[one] for one in ids) for side in (found, true)]
    precision, recall = (
        sum(count**2 / sizes[side][pair[side]] for pair, count in shared.items()) / len(ids)
        for side in (0, 1)
    )
    f1 = 2 * precision * recall / (precision + recall)
    return f"{len(ids)} | {len(sizes[1])} | {len(sizes[0])} | {precision:.3f} | {recall:.3f} | {f1:.3f}"


if __name__ == "__main__":
    folder, work = map(Path, sys.argv[1:])
    with (folder / "events.tsv").open(encoding="utf-8") as table:
        true = {row["id"]: row["event"] for row in csv.DictReader(table, delimiter="\t")}
    with Library(emptied(work / "events")) as library:
        library.ingest(folder / "posts.jsonl")
        library.report("events")
        found = {
            row["id"]: row["event"]
            for row in library.query("MATCH (p:Post) RETURN p.id AS id, p.event AS event").rows
        }
        library.stop()
    largest = dict(Counter(true.values()).most_common(2))
    print("| | Posts | True events | Found | Precision | Recall | F1 |")
    print(f"| All | {b_cubed(found, true, list(true))} |")
    rest = [one for one in true if true[one] not in largest]
    print(f"| Without the two largest | {b_cubed(found, true, rest)} |")
