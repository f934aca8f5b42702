"""Captions as a table to edit and as COCO results, and the graph as GraphML."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cutline.core.spelling import is_position
from cutline.graph.analytics.post_subgraphs import post_subgraphs
from cutline.graph.database import Database
from cutline.graph.posts.post_store import StoredPost, ref_of
from cutline.services.caption.caption_files import sheet_writer
from cutline.services.export.outgoing import ExportOptions, Outgoing, blurred
from cutline.services.export.tag_assignments import writable
from cutline.services.review.spreadsheet_edits import row_checksum

if TYPE_CHECKING:
    import networkx

_COLUMNS = (
    "id",
    "image",
    "caption",
    "status",
    "reason",
    "shortlist",
    "alt_text",
    "people",
    "taken",
    "lat",
    "lon",
    "key",
    "check",
    "transcription",
    "caption_provenance",
    "alt_text_provenance",
)
_COCO_ID = re.compile(r"(?:COCO_[a-z]+\d{4}_)?([0-9]{1,15})")


def write_table(file: Path, outgoing: Iterable[Outgoing], options: ExportOptions) -> None:
    with file.open("w", encoding="utf-8-sig", newline="") as stream:
        write = sheet_writer(stream)
        write(_COLUMNS)
        for one in outgoing:
            stored, post = one.stored, one.post.completed()
            text, state = (
                (one.caption.text, one.caption.state)
                if one.caption
                else (stored.source.text, stored.source.state)
            )
            alt_text = one.caption.alt_text if one.caption else one.alt_text
            draft = stored.draft if state == "draft" else None
            write(
                (
                    post.id,
                    post.image if options.server_paths else post.image and Path(post.image).name,
                    text,
                    state,
                    *((draft.reason, "; ".join(draft.shortlist)) if draft else (None, "")),
                    alt_text,
                    "; ".join(one.caption.people if one.caption else ()),
                    str(post.taken) if post.taken and not post.taken.doubt else None,
                    *(blurred(post.lat, post.lon, options.position) or (None, None)),
                    _key(post.key, options),
                    row_checksum(text, alt_text),
                    stored.review.transcription,
                    *one.provenance.values(),
                )
            )


def write_coco(file: Path, captions: Iterable[tuple[StoredPost, str]], options: ExportOptions) -> None:
    """Write a COCO results file, with numeric ids if every id gives a distinct number."""
    rows = [(stored.post.id, _key(stored.post.key, options), text) for stored, text in captions]
    numbers = [int(found[1]) for identifier, _, _ in rows if (found := _COCO_ID.fullmatch(identifier))]
    choices: list[Sequence[int | str]] = [numbers, [row[0] for row in rows], [row[1] for row in rows]]
    ids = next(one for one in choices if len(set(one)) == len(rows))
    results = [{"image_id": identifier, "caption": row[2]} for identifier, row in zip(ids, rows, strict=True)]
    file.write_text(json.dumps(results), "utf-8")


def write_graphml(file: Path, database: Database, keys: Sequence[str], options: ExportOptions) -> None:
    import networkx

    with file.open("wb") as stream:
        networkx.write_graphml(graph_of(database, keys, options), stream)


def graph_of(database: Database, keys: Sequence[str], options: ExportOptions) -> "networkx.DiGraph[str]":
    """The graph of these posts. Each co-occurring pair has one edge, weighted by how many of them have it."""
    import networkx

    graph: networkx.DiGraph[str] = networkx.DiGraph()

    def node(kind: str, key: str, name: str, properties: dict[str, Any]) -> str:
        values = {
            field: writable(one) if isinstance(one, str) else one
            for field, one in properties.items()
            if one is not None and field != "id"
        }
        graph.add_node(identifier := writable(f"{kind}:{key}"), node=kind, label=writable(name), **values)
        return identifier

    for found in post_subgraphs(database, keys):
        lat, lon = blurred(found.lat, found.lon, options.position) or (None, None)
        post = node("Post", _key(found.key, options), found.id, found.properties | {"lat": lat, "lon": lon})
        for entity in found.entities:
            graph.add_edge(post, node("Entity", entity.id, entity.name, vars(entity)), relation="MENTIONS")
        for tag, named in found.tags.items():
            if options.position == "keep" or not is_position(tag):
                graph.add_edge(post, hashtag := node("Hashtag", tag, tag, {}), relation="TAGGED")
                if named:
                    graph.add_edge(
                        hashtag, node("Entity", named.id, named.name, vars(named)), relation="NAMES"
                    )
        for pair in found.pairs:
            head, tail = (f"Entity:{one}" for one in sorted(pair))
            graph.add_edge(
                head,
                tail,
                relation="CO_OCCURS",
                weight=graph.get_edge_data(head, tail, {}).get("weight", 0) + 1,
            )
    return graph


def _key(key: str, options: ExportOptions) -> str:
    """The post's key, or its ref if server paths are hidden, since a key may hold a path."""
    return key if options.server_paths else ref_of(key)
