"""Draft alt texts and transcriptions, also for photos that have a caption already."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from cutline.captions.methods.async_writer import AsyncWriter
from cutline.captions.write import alt_text
from cutline.core.caption_request import Request
from cutline.core.errors import Problem, Report
from cutline.graph.posts.post_store import StoredPost, stored_posts
from cutline.graph.review.edit_history import FieldEntry, FieldName, Review, now, write_reviews
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.models.chat.conversation import ChatModel
from cutline.models.detection.cached_detectors import CachedDetectors
from cutline.models.detection.detections import TextLine
from cutline.models.text.wordnet import WordNet
from cutline.models.vision.cached_models import Vision
from cutline.services.caption.chat_model import open_chat_writer
from cutline.services.caption.draft_captions import GROUP, open_vision
from cutline.services.library.graph_store import GraphStore
from cutline.services.library.workspace import Workspace
from cutline.services.review.field_decisions import LONGEST
from cutline.services.review.provenance import BUILT_IN, alt_text_entry

_OCR = "Cutline's text recognition"
_LEGIBLE = 0.6
_FEWEST_LETTERS = 4
_CHINESE = re.compile("[\u2e80-\uffff]")  # The OCR model takes grain and foliage for these characters.


@dataclass(frozen=True)
class Description:
    """A photo's drafted alt text, and any writing that was read on it."""

    id: str
    key: str
    alt_text: str | None
    transcription: str | None
    writer: str


def describe(
    workspace: Workspace,
    keys: Sequence[str],
    report: Report,
    model: ChatModel | None = None,
    stores: bool = True,
) -> Iterator[Description]:
    """Draft alt texts and transcriptions where no alt text is decided. `model` replaces the chosen one."""
    with (
        open_vision(workspace, True, report) as vision,
        open_chat_writer(workspace, Request(), report, model) as writing,
        closing(
            CachedDetectors(workspace.folder, workspace.settings, workspace.progress, lambda _: None)
        ) as reader,
    ):
        assert vision and writing
        for start in range(0, len(keys), GROUP):
            workspace.progress("Describing", start, len(keys))
            posts = list(
                filter(_is_wanted, stored_posts(workspace.database, keys[start : start + GROUP]).values())
            )
            readable = vision.readable(one.post.image or "" for one in posts)
            posts = [one for one in posts if one.post.image in readable]
            drafts = _by_model(writing, posts, workspace) if writing.model else {}
            if stores:
                left = [one for one in posts if one.post.key not in drafts]
                yield from _store_drafts(
                    workspace, drafts | _built_in(vision, workspace.taggers.wordnet, reader, left)
                )


def _is_wanted(stored: StoredPost) -> bool:
    entry, own = alt_text_entry(stored, drafts=False), stored.review.latest("alt_text")
    is_decided = entry is not None and (entry == own or entry.state == "edited")
    return bool(stored.post.image) and not (stored.post.private or is_decided)


def _by_model(
    writing: AsyncWriter, posts: Sequence[StoredPost], workspace: Workspace
) -> dict[str, list[FieldEntry]]:
    assert writing.model
    waits = [
        writing.ask(one.post, alt_text.INSTRUCTIONS, alt_text.question_about(one.source), True)
        for one in posts
    ]
    drafts, forgotten = {}, ForgottenNames.of(workspace.database)
    for stored, wait in zip(posts, waits, strict=True):
        found = alt_text.parse_answer(answer := wait(), stored.source, workspace.taggers.wordnet)
        if found.alt_text and not forgotten.named_in(found.alt_text):
            drafts[stored.post.key] = [
                FieldEntry("alt_text", "draft", found.alt_text, writing.model.name),
                FieldEntry("transcription", "draft", found.transcription, writing.model.name),
            ]
        elif answer:
            cause = (
                "the model's alt text is empty or has a name that the record lacks, so Cutline wrote its own"
            )
            writing.report(Problem(stored.post.image or "", None, cause))
    return drafts


def _built_in(
    vision: Vision, wordnet: WordNet, reader: CachedDetectors, posts: Sequence[StoredPost]
) -> dict[str, list[FieldEntry]]:
    alt_texts = alt_text.built_in_alt_texts(vision, wordnet, [one.source for one in posts])
    lines = reader.lines(one.post.image or "" for one in posts)
    return {
        one.post.key: [
            FieldEntry("alt_text", "draft", alt_texts.get(one.post.image or "", ""), BUILT_IN),
            FieldEntry("transcription", "draft", _transcription(lines.get(one.post.image or "", [])), _OCR),
        ]
        for one in posts
    }


def _transcription(lines: Sequence[TextLine]) -> str:
    """The legible lines, top first. Empty if all are short, since grain and foliage give stray letters."""
    legible = sorted((one for one in lines if one.sureness >= _LEGIBLE), key=lambda one: one.box.y)
    has_words = any(sum(map(str.isalpha, one.text)) >= _FEWEST_LETTERS for one in legible)
    return " ".join(one.text for one in legible if not _CHINESE.search(one.text)) if has_words else ""


def _store_drafts(store: GraphStore, drafts: dict[str, list[FieldEntry]]) -> list[Description]:
    """Store the drafts in place of earlier ones, except in fields that somebody has decided meanwhile."""
    reviews: dict[str, Review] = {}
    rows = []
    with store.writing():
        forgotten = ForgottenNames.of(store.database)
        for key, stored in stored_posts(store.database, list(drafts)).items():
            review, texts = stored.review, dict[FieldName, str]()
            for draft in drafts[key]:
                last, text = review.latest(draft.field), draft.text[: LONGEST[draft.field]]
                if text and not (forgotten.may_be_in(text) or (last and last.state != "draft")):
                    kept = (one for one in review.fields if one is not last)
                    review = replace(review, fields=(*kept, replace(draft, text=text, when=now())))
                    texts[draft.field] = text
            reviews[key] = review
            rows.append(
                Description(
                    stored.post.id,
                    key,
                    texts.get("alt_text"),
                    texts.get("transcription"),
                    drafts[key][0].by or "",
                )
            )
        write_reviews(store.database, reviews)
    return rows
