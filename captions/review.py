"""The evidence for a draft's names, and the reasons for an editor to look at it."""

from collections.abc import Iterator

from cutline.captions.archive import Archive, Record
from cutline.captions.candidates import author
from cutline.captions.drafts import Draft
from cutline.captions.rows import Evidence, Name
from cutline.captions.scored import Names, Scored

_SOURCES = 10
_SURE_PERSON = 0.9
_SURE_OTHER = 0.7
_CLOSE = 0.5


def name_rows(archive: Archive, photo: Record, draft: Draft, names: Names) -> tuple[Name, ...]:
    spellings: dict[str, str] = {}
    for mark in draft.sentence.names:
        spellings.setdefault(mark.entity or "", draft.sentence.spelling(mark))
    return tuple(_name(archive, photo, names.scored[entity], text) for entity, text in spellings.items())


def witnesses(archive: Archive, photo: Record, scored: Scored) -> list[Record]:
    records = [photo] * bool(scored.candidate.own) + [one.record for one in scored.candidate.witnesses]
    if not records:  # The editor asked for it, and the context does not have it.
        rows = archive.database.read("entity_witnesses", id=scored.entity.id, limit=_SOURCES)
        records = archive.records([row["key"] for row in rows]) or [photo]
    return records


def _name(archive: Archive, photo: Record, scored: Scored, text: str) -> Name:
    records = witnesses(archive, photo, scored)
    sources = tuple(Evidence(one.post.id, one.post.owner, one.post.url) for one in records[:_SOURCES])
    authors = len({author(one) for one in records})
    confidence = round(scored.probability, 2)
    return Name(text, scored.entity.type, confidence, tuple(one.id for one in sources), sources, authors)


def doubts(photo: Record, draft: Draft, names: Names) -> Iterator[str]:
    yield from names.notes
    used = [names.scored[entity] for entity in draft.sentence.entities]
    shortlist = [one for one in names.shortlist if names.scored[one].candidate.own]
    if shortlist and not any(one.entity.id in shortlist and one.required for one in used):
        named = any(one.entity.id in shortlist for one in used)
        yield "the same people are tagged on a batch of photos; " + (
            "check that this one shows them all" if named else "pick from the shortlist"
        )
    if unsure := [one for one in used if one.probability < (_SURE_PERSON if one.is_person else _SURE_OTHER)]:
        yield "not sure of " + ", ".join(f"{one.entity.name} ({one.probability:.2f})" for one in unsure)
    left_out = [
        one.entity.name
        for one in names.scored.values()
        if one.is_person
        and one.candidate.own
        and not one.barred
        and one not in used
        and one.entity.id not in names.shortlist
    ]
    if left_out:
        yield f"tagged but not named: {', '.join(left_out)}"
    template = draft.template
    if template.origin == "scene":
        yield "a vision model described the scene"
    elif template.origin == "model":
        yield "a trained model wrote the sentence"
    elif template.origin == "plain":
        yield "no caption nearby fits, so the draft does not say what is happening"
    elif template.post is photo:
        yield "the wording is the description of its whole batch"
    elif template.post and template.fit < _CLOSE:
        yield f"the wording comes from {template.post.post.id}, which may show something else"
    if photo.post.taken is None:
        yield "the photo has no date; give --taken"
    elif photo.post.taken.doubt:
        yield f"the date is left out, since {photo.post.taken.doubt}; give --taken"
