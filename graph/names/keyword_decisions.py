"""What people have said that keywords mean. Each decision votes on the keyword's aliases, as a post does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cutline.core.records import Kind, Mention
from cutline.graph.database import Database
from cutline.graph.posts.post_store import alias_uses
from cutline.graph.review.stale_drafts import STALE_SPELLINGS


@dataclass(frozen=True)
class KeywordDecision:
    key: str
    text: str
    meaning: str
    name: tuple[str, Kind] | None = None  # The alias and the kind, for a keyword that is a name.


@dataclass(frozen=True)
class CountedKeyword:
    key: str
    text: str
    photos: int
    post: str  # The key of one that has it.


def read_keyword_decisions(database: Database) -> dict[str, KeywordDecision]:
    return {
        row["key"]: KeywordDecision(
            row["key"], row["text"], row["meaning"], row["name"] and tuple(row["name"])
        )
        for row in database.read("keywords/keywords_load")
    }


def replace_keyword_decisions(
    database: Database, keys: Sequence[str], decisions: Mapping[KeywordDecision, Sequence[Mention]]
) -> None:
    """Replace the decisions on these keywords with new ones, each given with its votes."""
    rows = [vars(one) | {"uses": alias_uses(votes)} for one, votes in decisions.items()]
    if keys or rows:
        database.write(*STALE_SPELLINGS, "keywords/keywords_write", keys=sorted(keys), decisions=rows)


def commonest_keywords(database: Database, limit: int, part: str) -> list[CountedKeyword]:
    return [CountedKeyword(**row) for row in database.read("keywords/keywords_list", limit=limit, part=part)]
