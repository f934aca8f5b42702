"""Accept or edit alt texts and transcriptions. They have their own states, apart from the caption's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cutline.captions.text.finishing import ALT_TEXT_LENGTH
from cutline.core.errors import Conflict, CutlineError
from cutline.core.records import State
from cutline.graph.posts.post_store import stored_posts
from cutline.graph.review.edit_history import FieldEntry, FieldName, Review, now, write_reviews
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.ingest.load import CHUNK
from cutline.services.library.graph_store import GraphStore
from cutline.services.review.optimistic_locking import current_version, has_been_changed
from cutline.services.review.provenance import alt_text_entry

LONGEST: dict[FieldName, int] = {"alt_text": ALT_TEXT_LENGTH, "transcription": 2_000}


@dataclass(frozen=True)
class FieldChange:
    """An editor's words for the post with this key or ref. `version` is the one that they saw."""

    key: str
    field: FieldName
    text: str
    version: str
    in_bulk: bool = False
    as_shown: bool = False  # The editor has not changed the words.


def decide_fields(store: GraphStore, editor: str, changes: Sequence[FieldChange]) -> int:
    """Save all the changes or none, and return how many posts changed. An unedited draft is accepted."""
    database, reviews, stale = store.database, dict[str, Review](), []
    forgotten = ForgottenNames.of(database)
    with store.writing():
        posts = stored_posts(database, [one.key for one in changes])
        for change in changes:
            stored, text = posts.get(change.key), " ".join(change.text.split())
            if not stored or has_been_changed(change.version, current_version(stored)):
                raise Conflict("Somebody has changed one of these photos meanwhile, so nothing was saved.")
            if len(text) > LONGEST[change.field]:
                raise CutlineError(
                    f"{stored.post.id}: that text may have {LONGEST[change.field]:,} characters."
                )
            if forgotten.named_in(text):
                raise CutlineError(f"{stored.post.id}: it names a person whom this library has forgotten.")
            review = reviews.get(key := stored.post.key, stored.review)
            before = (
                alt_text_entry(stored, True) if change.field == "alt_text" else review.latest(change.field)
            )
            same = text == (before.text if before else "")
            if change.as_shown and not same:
                raise Conflict(f"{stored.post.id} has been drafted again meanwhile, so nothing was saved.")
            if same and (not before or (before in review.fields and before.state != "draft")):
                continue
            entries = [before] if before and before not in review.fields else []
            state: State = "accepted" if same and before and before.state != "edited" else "edited"
            entries.append(FieldEntry(change.field, state, text, editor, now(), same and change.in_bulk))
            reviews[key] = replace(review, fields=(*review.fields, *entries))
            stale += [key] * (change.field == "transcription")
        write_reviews(database, reviews, stale)
    return len(reviews)


def accept_alt_texts(store: GraphStore, keys: Sequence[str], editor: str) -> int:
    """Accept these posts' drafted alt texts in bulk, and return how many."""
    accepted = 0
    for start in range(0, len(keys), CHUNK):
        with store.writing():  # So that `describe` cannot replace a draft in between.
            changes = [
                FieldChange(key, "alt_text", draft.text, current_version(one), in_bulk=True)
                for key, one in stored_posts(store.database, keys[start : start + CHUNK]).items()
                if (draft := one.review.latest("alt_text")) and draft.state == "draft" and draft.text
            ]
            accepted += decide_fields(store, editor, changes)
    return accepted
