"""List the keywords with what each is taken to mean, and store a person's corrections."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from cutline.captions.gather.keywords import guess_meaning
from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.core.errors import CutlineError, Problem
from cutline.core.folders import replacing
from cutline.core.progress import ignore_message
from cutline.core.records import DECIDED_WEIGHT, WORD_MEANINGS, Entity, Kind, Mention
from cutline.core.spelling import squash
from cutline.graph.database import Database
from cutline.graph.names.keyword_decisions import (
    KeywordDecision,
    commonest_keywords,
    read_keyword_decisions,
    replace_keyword_decisions,
)
from cutline.graph.names.name_decisions import read_rulings, replace_rulings
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.ingest.formats.read_options import ReadOptions
from cutline.ingest.formats.tables.keyword_table import COLUMNS, KeywordRow, keyword_rows
from cutline.ingest.text.keyword_names import as_name
from cutline.models.text import lexicon
from cutline.models.text.wordnet import WordNet
from cutline.services.caption.caption_files import headings_of, sheet_writer
from cutline.services.library.workspace import Workspace

_NAME_MEANINGS: dict[str, tuple[Kind, str | None]] = {
    "person": ("Person", None),
    "organization": ("Organization", None),
    "team": ("Organization", "SportsTeam"),
    "place": ("Location", None),
    "venue": ("Location", "Facility"),
    "town": ("Location", "City"),
    "name": ("Miscellaneous", None),
    **{
        re.sub(r"(?<=[a-z])(?=[A-Z])", " ", fine).lower(): (kind, fine)
        for fine, kind in lexicon.KIND_OF_FINE.items()
        if fine not in ("Organization", "SportsTeam", "Facility", "City", "NaturalPlace", "BodyOfWater")
    },
}
_SYNONYMS = {"city": "town", "organisation": "organization", "location": "place", "people": "person"}
_MEANINGS = {squash(one): one for one in (*_NAME_MEANINGS, *WORD_MEANINGS)} | _SYNONYMS
NAME_MEANINGS = tuple(_NAME_MEANINGS)
_UNDECIDED = ("", "auto", "unknown")
_LONGEST = 200  # Characters of a keyword.
_EVERY = 10**9


@dataclass(frozen=True)
class Keyword:
    """A keyword and its meaning, which is a guess unless a person has `decided` it."""

    keyword: str
    photos: int
    meaning: str
    decided: bool


def list_keywords(workspace: Workspace, limit: int | None, part: str = "", skip: int = 0) -> list[Keyword]:
    """The keywords that contain `part`, commonest first. Decided ones that no photo has come last."""
    if limit is not None and limit < 1:
        raise CutlineError("The number of keywords to list must be 1 or more.")
    graph = GraphReader(workspace.linked())
    reached = commonest_keywords(graph.database, skip + (limit or _EVERY), squash(part))
    counted, passed = reached[skip:], {one.key for one in reached[:skip]}
    decided = {
        key: one for key, one in graph.keyword_decisions.items() if squash(part) in key and key not in passed
    }
    hashtags = graph.hashtags([one.key for one in counted])
    photos = {one.post.key: one for one in graph.photos(sorted({one.post for one in counted}))}
    named = {
        one.key: _entity_of(one.key, photos.get(one.post)) or hashtags[one.key].entity for one in counted
    }
    entities = graph.entities(sorted(filter(None, named.values())))
    found = []
    for one in counted:
        if decision := decided.pop(one.key, None):
            found.append(Keyword(one.text, one.photos, decision.meaning, True))
        else:
            guess = guessed_meaning(one.text, entities.get(named[one.key] or ""), workspace.taggers.wordnet)
            found.append(Keyword(one.text, one.photos, guess, False))
    unused = [Keyword(one.text, 0, one.meaning, True) for _, one in sorted(decided.items())]
    return [*found, *unused[max(skip - len(reached), 0) :]][:limit]


def _entity_of(key: str, photo: LinkedPost | None) -> str | None:
    mentions = photo.mentions if photo else ()
    own = (
        entity for entity, one in mentions if (one.tag or one.alias) == key and one.field in ("tag", "field")
    )
    return next(own, None)


def guessed_meaning(keyword: str, entity: Entity | None, wordnet: WordNet) -> str:
    word = guess_meaning(keyword, wordnet)
    if entity is None or (word == "ignore" and not entity.fine):
        return word
    by_type = {value: meaning for meaning, value in _NAME_MEANINGS.items()}
    return by_type.get((entity.kind, entity.fine)) or by_type[entity.kind, None]


def write_keywords(file: Path, keywords: Iterable[Keyword]) -> None:
    with replacing(file) as partial, partial.open("w", encoding="utf-8-sig", newline="") as stream:
        write = sheet_writer(stream)
        write(COLUMNS)
        for one in keywords:
            write((one.keyword, one.photos, one.meaning, one.meaning))


def is_unedited(file: Path) -> bool:
    """Whether it is a table of `write_keywords` in which no meaning has been changed."""
    rows = (
        keyword_rows(file, ReadOptions(say=ignore_message)) if headings_of(file) == tuple(COLUMNS) else [None]
    )
    return all(isinstance(one, KeywordRow) and one.meaning == one.listed for one in rows)


def decide_from_table(workspace: Workspace, file: Path, reading: ReadOptions) -> tuple[int, list[Problem]]:
    """Store the meanings that were edited in a table. Returns how many changed, and the rows left out."""
    rows = list(keyword_rows(file, reading))
    problems = [one for one in rows if isinstance(one, Problem)]
    edited = [
        one for one in rows if isinstance(one, KeywordRow) and squash(one.meaning) != squash(one.listed)
    ]
    meanings: dict[str, tuple[str, str | None]] = {}
    for row in edited:
        try:
            checked = row.keyword, _checked(row.keyword, row.meaning)
            if meanings.setdefault(squash(row.keyword), checked)[1] != checked[1]:
                raise CutlineError(f"an earlier row gives {row.keyword!r} another meaning")
        except CutlineError as cause:
            problems.append(
                Problem(str(file), row.place, str(cause)[:1].lower() + str(cause)[1:].rstrip("."))
            )
    return _save(workspace, dict(meanings.values())), problems


def decide(workspace: Workspace, meanings: Mapping[str, str | None]) -> int:
    """Store keywords' meanings, and return how many changed. No meaning, or "auto", undoes a decision."""
    return _save(workspace, check_meanings(workspace.database, meanings))


def check_meanings(database: Database, meanings: Mapping[str, str | None]) -> dict[str, str | None]:
    checked = {keyword: _checked(keyword, one or "") for keyword, one in meanings.items()}
    _check_not_forgotten(database, checked)
    return checked


def _check_not_forgotten(database: Database, meanings: Mapping[str, str | None]) -> None:
    forgotten = ForgottenNames.of(database)
    if gone := next((one for one, meaning in meanings.items() if meaning and forgotten.named_in(one)), None):
        raise CutlineError(f"The library was told to forget {gone}.")


def _checked(keyword: str, meaning: str) -> str | None:
    if not squash(keyword) or len(keyword) > _LONGEST:
        raise CutlineError(f"A keyword needs a letter or a digit, and may have {_LONGEST} characters.")
    if squash(meaning) in _UNDECIDED:
        return None
    if squash(meaning) not in _MEANINGS:
        known = ", ".join((*_NAME_MEANINGS, *WORD_MEANINGS))
        raise CutlineError(f"There is no meaning {meaning[:40]!r}; choose from {known} and auto.")
    return _MEANINGS[squash(meaning)]


def _save(workspace: Workspace, meanings: Mapping[str, str | None]) -> int:
    database, wordnet = workspace.database, workspace.taggers.wordnet
    with workspace.writing(stop_linker=True):
        earlier = read_keyword_decisions(database)
        _check_not_forgotten(database, meanings)
        changed = {
            keyword: meaning
            for keyword, meaning in meanings.items()
            if meaning != (earlier[key].meaning if (key := squash(keyword)) in earlier else None)
        }
        decisions = {
            KeywordDecision(squash(keyword), keyword, meaning): list(_votes(keyword, meaning, wordnet))
            for keyword, meaning in changed.items()
            if meaning
        }
        replace_keyword_decisions(database, list(map(squash, changed)), decisions)
        # The later word on a name's type holds.
        rulings = read_rulings(database)
        retyped = [
            replace(rulings[vote.alias], kind=vote.kind, fine=vote.fine)
            for votes in decisions.values()
            for vote in votes
            if vote.weight > 0 and vote.alias in rulings and rulings[vote.alias].kind
        ]
        replace_rulings(database, [one.alias for one in retyped], retyped)
    workspace.linked()
    return len(changed)


def _votes(keyword: str, meaning: str, wordnet: WordNet) -> Iterator[Mention]:
    """Yield a decided keyword's vote for the linker: for it as a typed name, or against it as a name."""
    if meaning in _NAME_MEANINGS:
        kind, fine = _NAME_MEANINGS[meaning]
        name = as_name(keyword, kind, wordnet)
        yield Mention(name, squash(name), kind, "tag", fine=fine, weight=DECIDED_WEIGHT)
    else:
        yield Mention(keyword, squash(keyword), "Miscellaneous", "tag", weight=-DECIDED_WEIGHT)
