"""Remove a person from the library for good."""

import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, replace

from cutline.core.errors import CutlineError
from cutline.core.progress import Progress
from cutline.core.records import Decision
from cutline.core.spelling import squash
from cutline.graph.analytics.saved_cypher import saved_queries
from cutline.graph.analytics.stored_events import delete_events
from cutline.graph.database import Database, Row
from cutline.graph.jobs.job_records import delete_ended_jobs, read_jobs
from cutline.graph.names.entity_lookup import ids_by_alias
from cutline.graph.names.keyword_decisions import read_keyword_decisions, replace_keyword_decisions
from cutline.graph.names.knowledge_base import keyed_rosters, read_rosters
from cutline.graph.names.name_decisions import (
    Ruling,
    delete_forgotten,
    read_rulings,
    replace_rulings,
    write_forgotten,
)
from cutline.graph.posts.post_store import StoredPost, all_posts, amend_posts
from cutline.graph.review.edit_history import Review, review_properties
from cutline.graph.review.stored_draft import StoredDraft
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.ingest.load import Update
from cutline.services.forget.draft_scan import DraftScanner
from cutline.services.forget.face_data import forget_face
from cutline.services.forget.library_scan import LibraryScan, scan_library
from cutline.services.forget.person_name import PersonName
from cutline.services.forget.report import ForgetReport, doubtful_mentions, like_names, wordings
from cutline.services.forget.target import PersonToForget, find_target, stored_as
from cutline.services.ingest.load_knowledge import drop_resources, store_roster, without_forgotten
from cutline.services.jobs.job_files import TASKS, JobFiles, forget_in_jobs
from cutline.services.library.graph_store import GraphStore
from cutline.services.library.workspace import Workspace
from cutline.services.review.empty_drafts import emptied
from cutline.services.review.refresh import refresh
from cutline.services.shoots.change_shoots import forget_in_shoots

_DROPPED = "it told of a person who has been forgotten, so it is being drafted again"


@dataclass(frozen=True)
class ForgetChoices:
    """What to remove besides the sure mentions: all the doubtful ones, some by id, and other names."""

    doubtful: bool = False
    mentions: Sequence[str] = ()
    also: Sequence[str] = ()


def preview(workspace: Workspace, name: str, choices: ForgetChoices) -> ForgetReport:
    """What `forget` would report. Nothing is changed."""
    database = workspace.linked()
    target = find_target(database, name)
    found = _scanned(workspace.database, workspace.progress, target, choices)
    counts = _sweep(workspace, found, None)
    counts["faces"] = forget_face(workspace, _entities(database, target, choices), dry_run=True)
    return _report(target.name, found, counts, dry_run=True)


def forget(workspace: Workspace, name: str, choices: ForgetChoices) -> ForgetReport:
    """Remove a person from the library. The decision is stored first, so a rerun finishes an aborted run."""
    database = workspace.linked()
    dropped: list[str] = []
    with workspace.writing(stop_linker=True):
        target = find_target(database, name)
        found = _scanned(workspace.database, workspace.progress, target, choices)
        faces = forget_face(workspace, _entities(database, target, choices), dry_run=False)
        write_forgotten(database, found.person, target.earlier)
        counts = _sweep(workspace, found, dropped)
        counts["faces"] = faces
        forgotten = ForgottenNames.of(database)
        for roster in keyed_rosters(database).values():
            if without_forgotten(roster, forgotten) != roster:
                store_roster(database, roster, forgotten)
        drop_resources(database, forgotten)
        ruled = [
            one
            for one in read_rulings(database).values()
            if any(map(forgotten.is_spelling, (one.alias, one.stem, squash(one.merged or ""))))
        ]
        replace_rulings(database, [one.alias for one in ruled], _namesake_rulings(ruled, found))
        decided = read_keyword_decisions(database).values()
        replace_keyword_decisions(database, [one.key for one in decided if forgotten.named_in(one.text)], {})
        forget_in_shoots(database, forgotten)
        delete_events(database)
        forget_in_jobs(workspace.folder, forgotten, DraftScanner(found).mentions_person)
        for number in delete_ended_jobs(database, TASKS):  # Their orders and files may have the name.
            JobFiles(workspace.folder, number).remove()
        shutil.rmtree(workspace.folder.texts, ignore_errors=True)
    workspace.linked()
    refresh(workspace, dropped)
    return _report(target.name, found, counts, dry_run=False)


def undo_forget(database: Database, name: str) -> None:
    if not (people := stored_as(database, name)):
        raise CutlineError(f"Nobody named {name!r} has been forgotten.")
    for person in people:
        delete_forgotten(database, person)


def _entities(database: Database, target: PersonToForget, choices: ForgetChoices) -> set[str]:
    return set(target.entities).union(*ids_by_alias(database, map(squash, choices.also)).values())


def _namesake_rulings(rulings: Sequence[Ruling], found: LibraryScan) -> Iterator[Ruling]:
    """Yield the rulings that still separate two or more namesakes, without the forgotten person's photos."""
    gone = {one.post.key for one in found.occurrences if one.verdict == "goes"}
    for ruling in rulings:
        kept = {key: at for key, at in zip(ruling.photos, ruling.namesakes, strict=True) if key not in gone}
        if len(set(kept.values())) > 1:
            yield replace(ruling, photos=list(kept), namesakes=list(kept.values()))


def _scanned(
    database: Database, progress: Progress, target: PersonToForget, choices: ForgetChoices
) -> LibraryScan:
    if short := next((one for one in choices.also if not PersonName.parse(one).given), None):
        raise CutlineError(f"Give the full name: {short!r} may mean many people.")
    found = scan_library(database, target, choices.also, choices.mentions, choices.doubtful, progress)
    # Another name may settle a mention that the preview had in doubt.
    if not choices.also and (unknown := set(choices.mentions) - {one.id for one in found.occurrences}):
        raise CutlineError(
            f"{target.name} has no doubtful mention {min(unknown)!r}. Look at the preview again."
        )
    return found


def _sweep(store: GraphStore, found: LibraryScan, dropped: list[str] | None) -> Counter[str]:
    """Count the changes. With a `dropped` list, also make them, and add the keys to draft again to it."""
    database, stage = store.database, "Counting what would go" if dropped is None else "Removing the name"
    forgotten, drafted = ForgottenNames([found.person]), DraftScanner(found)
    with_occurrences = {one.post.key for one in found.occurrences if one.verdict == "goes"}
    members = (member for roster in read_rosters(database) for member in roster.members)
    counts = Counter(members=sum(forgotten.named_in(member.name) for member in members))
    counts["jobs"] = sum(
        job.kind in TASKS and job.kind not in ("preview", "forget") for job in read_jobs(database)
    )
    counts["queries"] = sum(forgotten.may_be_in("\n".join(astuple(one))) for one in saved_queries(database))
    for chunk in all_posts(database, store.progress, stage):
        changed = [one for one in chunk if one.post.key in with_occurrences]
        drafts = {
            one.post.key: kept
            for one in chunk
            if one.draft
            # A draft rests on its photo's keywords and title.
            and (
                kept := None if one.post.key in with_occurrences else drafted.without(one.post.key, one.draft)
            )
            != one.draft
        }
        gone = [one for one in chunk if one.post.key in drafts and not drafts[one.post.key]]
        counts.update(
            posts=len(changed),
            drafts=len(gone),
            trimmed=len(drafts) - len(gone),
            accepted=sum(
                bool(one.post.decided and not forgotten.without(one.post).decided) for one in changed
            ),
            paths=sum(forgotten.named_in(f"{one.post.key}\n\n{one.post.image}") for one in chunk),
        )
        if dropped is not None:
            changes = {one.post.key: _changes(one, drafts, forgotten, drafted) for one in chunk}
            amend_posts(
                database, {key: one for key, one in changes.items() if one and key not in with_occurrences}
            )
            updates = [Update(one, one.post, changes[one.post.key]) for one in changed]
            store.loader().update(updates.copy)
            dropped += [one.post.key for one in gone]
    return counts


def _changes(
    stored: StoredPost,
    drafts: Mapping[str, StoredDraft | None],
    forgotten: ForgottenNames,
    drafted: DraftScanner,
) -> Row:
    """A post's properties without the person. A dropped draft, or a dropped acceptance, is drafted again."""
    post, review = stored.post, _review(stored, forgotten, drafted)
    changes: Row = review_properties(review) if review != stored.review else {}
    if post.key not in drafts:
        return changes
    reopened = post.decided and not (forgotten.without(post).decided or stored.source.replaced)
    if (kept := drafts[post.key]) or not (stored.pending or reopened):
        return changes | {"draft": kept and kept.to_json()}
    draft = emptied([stored], _DROPPED)[post.key]
    terms = {
        side: [
            term
            for term in getattr(draft.request, side)
            if not drafted.mentions_person({"key": post.key, "text": term})
        ]
        for side in ("include", "exclude")
    }
    draft = draft.changed(request=draft.request.model_copy(update=terms))
    return changes | {"draft": draft.to_json(), "sure": draft.sureness, "stale": True}


def _review(stored: StoredPost, forgotten: ForgottenNames, drafted: DraftScanner) -> Review:
    """A post's review without the person. Undo steps form a chain, so all go if one names them."""
    review, post = stored.review, stored.post

    def tells(caption: Decision | None) -> bool:
        return caption is not None and (
            drafted.mentions_person({"key": post.key, **vars(caption)})
            or forgotten.without(replace(post, decision=caption)).decision != caption
        )

    def kept(terms: Iterable[str]) -> tuple[str, ...]:
        return tuple(term for term in terms if not drafted.mentions_person({"key": post.key, "text": term}))

    spoilt = any(tells(one) for step in review.steps for one in (step.before, step.after))
    return replace(
        review,
        include=kept(review.include),
        exclude=kept(review.exclude),
        listed=kept(review.listed),
        namings=tuple(one for one in review.namings if kept([one.name])),
        replacements=tuple(one for one in review.replacements if kept([f"{one.old}, {one.new}"])),
        event_name=next(iter(kept(filter(None, [review.event_name]))), None),
        steps=() if spoilt else review.steps,
        history=tuple(one for one in review.history if not tells(one.caption)),
        fields=tuple(one for one in review.fields if not tells(Decision(one.text, "accepted"))),
    )


def _report(name: str, found: LibraryScan, counts: Counter[str], dry_run: bool) -> ForgetReport:
    seen = found.occurrences
    mentions, names = doubtful_mentions(seen), like_names(seen)
    return ForgetReport(
        **{
            one: counts[one]
            for one in (
                "posts",
                "drafts",
                "accepted",
                "trimmed",
                "members",
                "paths",
                "faces",
                "jobs",
                "queries",
            )
        },
        name=name,
        dry_run=dry_run,
        doubtful=len(mentions) + sum(one.photos for one in names if one.doubtful),
        mentions=mentions,
        names=names,
        removed=wordings(one for one in seen if one.verdict == "goes"),
        things=wordings(one for one in seen if one.finding.shape == "thing"),
    )
