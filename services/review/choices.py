"""An editor's choices for one photo's drafts: its names, its wording, and who is in a box of its picture."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.captions.drafts import NO_ACTION, WHOLE_SENTENCE
from cutline.captions.gather.roster_members import are_together, tagged_members
from cutline.core.errors import Conflict, CutlineError
from cutline.core.records import Member, Post
from cutline.core.spelling import squash
from cutline.graph.database import Database
from cutline.graph.review.edit_history import BoxLabel, Review
from cutline.graph.review.stored_draft import StoredDraft
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.ingest.formats.choose_reader import MAX_NAME
from cutline.services.review.name_list import drafted_names, is_same_box, offer_of, switches

MAX_TERMS = 50


def switched(review: Review, draft: StoredDraft | None, on: Sequence[str], off: Sequence[str]) -> Review:
    """The review with these names switched on and off. The draft's action and the names' order are kept."""
    if not (changed := set(map(squash, (*on, *off)))):
        return review
    include, exclude = (
        (*(term for term in terms if squash(term) not in changed), *dict.fromkeys(added))
        for terms, added in ((review.include, on), (review.exclude, off))
    )
    read = (
        next((one for one in draft.wordings[:1] if one not in (NO_ACTION, WHOLE_SENTENCE)), None)
        if draft
        else None
    )
    listed = _listed(draft, review) if draft else review.listed
    return replace(review, include=include, exclude=exclude, wording=review.wording or read, listed=listed)


def meant_by(typed: str, members: Sequence[Member], post: Post) -> list[str]:
    """The names of whoever has this number or code. Other text is returned as a name."""
    if not (
        found := next((meant for _, meant in tagged_members(members, replace(post, tags=(typed,)))), None)
    ):
        if typed.lstrip("#").isdecimal():
            raise CutlineError(f"Nobody on this photo's rosters has the number {typed}.")
        return [typed]
    if not are_together(found):
        wearers = " or ".join(f"{one.name} of {one.team}" if one.team else one.name for one in found[:4])
        raise CutlineError(f"{typed} may be {wearers}. Type the team before the number, or the name.")
    return [one.name for one in found]


def with_alternative(review: Review, draft: StoredDraft, number: int) -> Review:
    if not 0 < number < len(draft.wordings):
        raise Conflict("The draft has no such other wording. Read it again.")
    return replace(review, wording=draft.wordings[number])


def with_naming(review: Review, draft: StoredDraft | None, naming: BoxLabel) -> Review:
    """The review with a box of the picture labelled. An empty name means nobody who should be named.

    Whoever was taken to be in that box is switched off, unless they are elsewhere in the picture too.
    """
    if not all(0 <= side <= 1 for side in naming.box):
        raise CutlineError("Each side of a box is a share of the picture, from 0 to 1.")
    naming = replace(naming, name=" ".join(naming.name.split()))
    offers = [offer_of(one, None, review, {}) for one in ((*draft.cast, *draft.rivals) if draft else ())]
    wrong = [
        one.name
        for one in offers
        if one.seen
        and all(is_same_box(seen.box, naming.box) for seen in one.seen)
        and squash(one.name) != squash(naming.name)
    ]
    review = switched(review, draft, [naming.name] * bool(naming.name), wrong)
    others = (one for one in review.namings if not is_same_box(one.box, naming.box))
    return replace(review, namings=(*others, naming))


def dropped(review: Review) -> Review:
    return replace(review, include=(), exclude=(), wording=None, listed=(), namings=(), replacements=())


def check(database: Database, review: Review) -> None:
    terms = (*review.include, *review.exclude)
    if max(len(terms), len(review.namings)) > MAX_TERMS or any(len(term) > MAX_NAME for term in terms):
        raise CutlineError(f"A photo may have {MAX_TERMS} names switched, of {MAX_NAME:,} characters each.")
    if any(map(ForgottenNames.of(database).named_in, terms)):
        raise CutlineError("This library has been told to forget that person.")


def _listed(draft: StoredDraft, review: Review) -> tuple[str, ...]:
    shortlist = [offer_of(one, None, review, {}) for one in draft.rivals if one.name in draft.shortlist]
    return tuple(one.name for one in switches(drafted_names(draft, review, {}), shortlist, review))
