"""Copy a shoot's facts, such as its event and venue, to its photos."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from cutline.core.shoot_record import FACTS, Details
from cutline.graph.posts.post_store import stored_posts
from cutline.graph.posts.shoot_records import in_shoot, read_records
from cutline.ingest.formats.read_options import ReadOptions
from cutline.ingest.load import CHUNK, Update
from cutline.services import arguments
from cutline.services.library.graph_store import GraphStore


def follow_corrections(store: GraphStore, keys: Sequence[str]) -> bool:
    """Give these posts the facts of any shoot corrected since drafting. Returns whether any is in one."""
    database, found = store.database, False
    for shoot in read_records(database):
        if shoot.changed and (own := in_shoot(database, shoot.collection, keys)):
            give_facts(store, shoot.details, own)
            found = True
    return found


def give_facts(store: GraphStore, details: Details, keys: Sequence[str]) -> None:
    taken = arguments.when(details.taken, "The date", ReadOptions({}, details.date_order, details.century))
    places = {name: getattr(details, name) for name in ("event", "venue", "city", "credit")}
    batch = arguments.batch(details.tags or (), taken, details.template, None, details.teams or (), **places)
    facts = {name: getattr(batch, name) for name in FACTS if getattr(details, name) is not None}

    def updates(chunk: Sequence[str]) -> list[Update]:
        posts = stored_posts(store.database, chunk).values()
        updated = (Update(one, replace(one.post, batch=replace(one.post.batch, **facts))) for one in posts)
        return [one for one in updated if one.post != one.stored.post]

    for start in range(0, len(keys) if facts else 0, CHUNK):
        store.loader().update(partial(updates, keys[start : start + CHUNK]))
        store.progress("Giving the photos the shoot's details", min(start + CHUNK, len(keys)), len(keys))
