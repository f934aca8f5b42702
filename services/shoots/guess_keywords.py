"""What the keywords of photos that are not yet in the library will be taken to mean."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from cutline.captions.gather.roster_members import tagged_members
from cutline.captions.graph_reader import GraphReader
from cutline.core.records import Entity, Member, Mention, Post
from cutline.core.spelling import squash
from cutline.graph.database import Database
from cutline.graph.names.alias_merging import Vote
from cutline.graph.posts.post_store import alias_uses
from cutline.ingest.annotate import Annotator
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.ingest.knowledge.taxonomy import Taxonomy
from cutline.ingest.linking.alias_resolution import weigh, winner
from cutline.models.text.taggers import Taggers
from cutline.services.entities.keyword_meanings import Keyword, guessed_meaning
from cutline.services.ingest.load_knowledge import roster_mentions

SHOWN = 40
_SAMPLE_PHOTOS = 4  # Photos whose words are read for each keyword.


@dataclass(frozen=True)
class GuessedKeyword(Keyword):
    """A keyword with its likely meaning. `people` are the roster members whose number or code it is."""

    people: Sequence[str] = ()


def guess_keywords(
    database: Database, taggers: Taggers, posts: Sequence[Post], members: Sequence[Member]
) -> list[GuessedKeyword]:
    """Guess what the commonest keywords mean. What the library knows outranks what these photos show."""
    forgotten = ForgottenNames.of(database)
    having: dict[str, list[Post]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for post in posts:
        for key, tag in {squash(tag): tag for tag in post.tags or post.batch.tags}.items():
            having[key].append(post)
            spellings.setdefault(key, tag)
    counts = Counter({key: len(found) for key, found in having.items() if key})
    keys = [key for key, _ in counts.most_common(SHOWN) if not forgotten.may_be_in(spellings[key])]
    witnesses = list({post.key: post for key in keys for post in having[key][:_SAMPLE_PHOTOS]}.values())
    mentions = [one for source in Annotator(taggers).annotate(witnesses) for one in source.mentions]
    voted = _entities([*mentions, *roster_mentions(members)])
    graph = GraphReader(database)
    hashtags = graph.hashtags(keys)
    known = graph.entities(sorted({one.entity for one in hashtags.values() if one.entity}))
    found = []
    for key in keys:
        text, decision = spellings[key], graph.keyword_decisions.get(key)
        entity = known.get(hashtags[key].entity or "") if key in hashtags else None
        guess = guessed_meaning(text, entity or voted.get(key), taggers.wordnet)
        tagged = Post("", "", "", tags=(text,))
        people = [one.name for _, meant in tagged_members(members, tagged) for one in meant]
        found.append(
            GuessedKeyword(text, counts[key], decision.meaning if decision else guess, bool(decision), people)
        )
    return found


def _entities(mentions: Sequence[Mention]) -> dict[str, Entity]:
    """The entity for each keyword that the linker would take for a name, by the keyword's key."""
    votes: dict[str, list[Vote]] = defaultdict(list)
    for use in (use for mention in mentions for use in alias_uses([mention])):
        votes[use["alias"]].append(Vote(**use["vote"], count=1))
    found = {}
    for key, alias in {(one.tag or one.alias): one.alias for one in mentions if one.field == "tag"}.items():
        if (reading := weigh(alias, votes[alias], (), Taxonomy({}), {})) and (kind := winner(reading.kinds)):
            fine = winner({name: weight for name, weight in reading.fines.items() if name.startswith(kind)})
            found[key] = Entity(alias, reading.name, kind, fine and fine.partition(":")[2])
    return found
