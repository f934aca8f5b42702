"""Which entity each of a post's mentions means."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from cutline.core.records import DECIDED_WEIGHT, TEXT_FIELDS, Kind, Mention
from cutline.core.spelling import digest, squash
from cutline.graph.names.co_occurrence import Meaning, PostLinks, UnlinkedPost
from cutline.graph.names.keyword_decisions import KeywordDecision
from cutline.ingest.linking.relations import relations_in
from cutline.ingest.linking.senses import NAMESAKE_MARK, MentionContext, SenseChooser

# A surname that is a keyword means one person, if so many of the captions that carry it agree.
_LEAST_CAPTIONS, _AGREEMENT = 3, 0.85


@dataclass(frozen=True)
class PostLinker:
    """Links mentions to entities. `bare` has the surnames with a ruling, `keyworded` the others' bearers."""

    bare: Collection[str]
    keyworded: Mapping[str, Mapping[str, int]]
    decisions: Mapping[str, KeywordDecision]
    chooser: Callable[[str], SenseChooser]
    strangers: dict[str, str] = field(default_factory=dict)  # The people known by a surname alone, by id.

    def link(self, post: UnlinkedPost) -> PostLinks:
        mentions, completed = post.source.mentions, post.source.post.completed()
        company = {*map(squash, completed.keywords), *(one.alias for one in mentions)}
        setting = MentionContext(post.key, completed.time, frozenset(company))
        kinds: dict[str, Kind] = {}
        links = []
        for mention in map(self._as_decided, mentions):
            if mention is None:
                links.append("")
            elif meaning := self._meaning(post, setting, mention):
                kinds[meaning.sense.entity] = meaning.kind
                links.append(meaning.sense.entity)
            else:
                personal = mention.surname_only and mention.kind == "Person"
                links.append(self._by_surname(post, mention) if personal else "")
        linked = [pair for pair in zip(links, mentions, strict=True) if pair[0]]
        people = {one for one, _ in linked if kinds.get(one, "Person") == "Person"}
        written = dict.fromkeys(one for one, mention in linked if mention.field in TEXT_FIELDS)
        people_first = sorted(written, key=lambda identifier: identifier not in people)
        relations = relations_in(post.source, linked, kinds)
        return PostLinks(post.key, post.digest, links, people_first, _people_key(linked, people), relations)

    def _as_decided(self, mention: Mention) -> Mention | None:
        """The mention with its keyword's decision applied, or None if the keyword means something else."""
        decision = self.decisions.get(mention.tag or mention.alias) if mention.field == "tag" else None
        if decision is None:
            return mention
        if decision.name is None or decision.name[0] != mention.alias:
            return None
        return replace(mention, kind=decision.name[1], weight=DECIDED_WEIGHT, surname_only=False)

    def _meaning(self, post: UnlinkedPost, setting: MentionContext, mention: Mention) -> Meaning | None:
        meanings = post.meanings.get(mention.alias, [])
        if mention.surname_only:
            # It means the one person of that name in the window, or else what an editor has said.
            bearers = post.bearers.get(mention.alias, [])
            if len({(one.stem, one.sense.entity.partition(NAMESAKE_MARK)[0]) for one in bearers}) == 1:
                meanings = list({one.sense.entity: one for one in bearers}.values())
            elif mention.alias not in self.bare and not self._is_thing(mention, meanings):
                return None
        if len(meanings) < 2:
            return next(iter(meanings), None)
        chooser = self.chooser(meanings[0].stem)
        others = [one for one in post.source.mentions if one.alias in chooser.aliases]
        return chooser.choose(setting, [mention, *others], meanings)

    def _is_thing(self, mention: Mention, meanings: Sequence[Meaning]) -> bool:
        """Whether only the tagger took it for a surname, and the library knows it as something else."""
        return mention.weight < 1 and mention.role is None and bool(meanings)

    def _by_surname(self, post: UnlinkedPost, mention: Mention) -> str:
        bearers = {} if post.bearers.get(mention.alias) else self.keyworded.get(mention.alias, {})
        usual = max(bearers, key=bearers.__getitem__, default=None)
        if usual and bearers[usual] >= max(_LEAST_CAPTIONS, _AGREEMENT * sum(bearers.values())):
            return usual
        self.strangers[f"{mention.alias}?"] = mention.text.title() if mention.text.isupper() else mention.text
        return f"{mention.alias}?"


def _people_key(linked: Sequence[tuple[str, Mention]], people: Collection[str]) -> str | None:
    """A key for the set of people that a post is tagged with, where they are several."""
    tagged = {one for one, mention in linked if mention.field == "tag" and one in people}
    return digest(squash(" ".join(sorted(tagged)))) if len(tagged) > 1 else None
