"""For each word, the chance that this photo's own caption would have it."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cache

from cutline.captions.gather.candidates import neighbour_weights
from cutline.captions.gather.keywords import subject_words
from cutline.captions.gather.neighbours import Context, overlap
from cutline.captions.graph_reader import LinkedPost
from cutline.core.spelling import squash
from cutline.models.logistic import Weights, log_odds, probability
from cutline.models.text.lexicon import stems
from cutline.models.text.wordnet import WordNet

_RUN_TOGETHER = 4  # Letters. A word this long inside a hashtag is hardly there by chance.


class WordScorer:
    """Scores stems for one photo. `own` has those of its keywords and fields, true whatever their chance."""

    def __init__(self, context: Context, wordnet: WordNet, weights: Weights) -> None:
        self.context, self._wordnet = context, wordnet
        photo = context.photo
        self.own = photo.tag_stems | (frozenset() if photo.source.text else photo.lead_stems)
        self._neighbour_weights = neighbour_weights(context.neighbours)
        self._alike = [(one.photo, overlap(photo, one.photo) ** 2) for one in context.sources]
        self._keywords = {stem: tag for tag in reversed(photo.post.keywords) for stem in stems(tag)}
        self._kinds = {
            stem: mention
            for _, mention in photo.mentions
            if mention.field == "tag"
            for stem in stems(mention.text)
        }
        self._hashtags = " ".join(tag.lower() for tag in photo.post.tags if tag.lstrip("#").isalnum())
        self._around = _around(context)
        self.signals = cache(self._signals)
        self.chance = cache(lambda stem: probability(weights, self.signals(stem)))

    def reweighed(self, weights: Weights) -> "WordScorer":
        """A copy with other weights, which shares the cached signals."""
        other = copy(self)
        other.chance = cache(lambda stem: probability(weights, self.signals(stem)))
        return other

    def is_bracketed(self, stems: Iterable[str]) -> bool:
        """Whether the shoot's captions just before and just after the photo both have these words."""
        return bool(self._around) and all(one.text_stems.issuperset(stems) for one in self._around)

    def _signals(self, stem: str) -> dict[str, float]:
        own = stem in self.own
        found = {
            "bias": 1.0,
            "number": float(stem[0].isdigit()),
            **self._of_window(stem),
            **self._of_library(stem),
        }
        if stem in self._keywords:
            found |= self._of_keyword(stem, self._keywords[stem])
        else:
            found["in_hashtag"] = float(len(stem) >= _RUN_TOGETHER and stem in self._hashtags)
        return {f"{'own' if own else 'other'}.{name}": value for name, value in found.items() if value}

    def _of_window(self, stem: str) -> dict[str, float]:
        neighbours, say = self.context.neighbours, self._neighbour_weights
        if not neighbours:
            return {"no_context": 1.0}
        having = [at for at, one in enumerate(neighbours) if stem in one.photo.text_stems]
        leading = [at for at in having if stem in neighbours[at].photo.lead_stems]
        opening = [at for at in leading if stem in neighbours[at].photo.opening_stems]
        total = sum(say) + 0.01
        share, lead_share, open_share = (
            sum(say[at] for at in some) / total for some in (having, leading, opening)
        )
        nearest = neighbours[0].closeness
        return {
            "share": share,
            "lead_share": lead_share,
            "open_share": open_share,
            "close_share": share * nearest,
            "close_open_share": open_share * nearest,
            "closest": max((neighbours[at].closeness for at in having), default=0.0),
            "captions": math.log1p(len(having)) / 2,
            "agreed": share**2 * min(1.0, math.log(len(having) or 1) / 1.5),
            "passed_over": nearest * (0 not in having),
            "before_and_after": float(self.is_bracketed([stem])),
        }

    def _of_library(self, stem: str) -> dict[str, float]:
        having = [(photo, say) for photo, say in self._alike if stem in photo.text_stems]
        total = sum(say for _, say in self._alike) + 0.05
        rates = [
            sum(stem in one.photo.text_stems for one in peers) / (len(peers) + 1)
            for peers in self.context.peers.values()
            if peers
        ]
        foreign = sum(say for photo, say in having if stem in photo.tag_stems and stem not in self.own)
        return {
            "alike_share": sum(say for _, say in having) / total,
            "alike_open_share": sum(say for photo, say in having if stem in photo.opening_stems) / total,
            "most_alike": math.sqrt(max((say for _, say in having), default=0.0)),
            "best_tag": max(rates, default=0.0) ** 2,
            "all_tags": sum(rates) / (len(rates) or 1),
            "tag_missing_here": foreign / (sum(say for _, say in having) or 1),
        }

    def _of_keyword(self, stem: str, tag: str) -> dict[str, float]:
        """A keyword's features: how the captions that carry it treat it, and what sort of word it is."""
        peers = [one.photo for one in self.context.peers.get(squash(tag), ())]
        keywords = self.context.photo.post.keywords
        mention, hashtag = self._kinds.get(stem), self.context.hashtags.get(squash(tag))
        sort = mention.fine or mention.kind if mention and mention.weight > 0.1 else None
        sort = "Person" if mention and mention.kind == "Person" else sort
        return {
            "track": _rate(stem in one.text_stems for one in peers),
            "open_track": _rate(stem in one.opening_stems for one in peers),
            "untried": float(not peers),
            "among": math.log(len(keywords)) / 2,
            "place_in_list": keywords.index(tag) / len(keywords),
            "common": math.log(hashtag.posts if hashtag else 1) / 5,
            "long": math.log(len(stems(tag))),
            "name": float(mention is not None),
            f"is_{sort or self._wordnet.sort(subject_words(tag))}": 1.0,
        }


def _rate(hits: Iterable[bool]) -> float:
    counts = Counter(hits)
    return log_odds((counts[True] + 0.5) / (counts.total() + 1)) / 2


def _around(context: Context) -> Sequence[LinkedPost]:
    """The shoot's captioned frames just before the photo and just after it, if it has both."""
    time = context.photo.post.time
    frames = sorted((one.photo for one in context.shoot), key=lambda one: one.post.time)
    before, after = (
        [one for one in frames if one.post.time < time],
        [one for one in frames if one.post.time > time],
    )
    return (before[-1], after[0]) if before and after else ()
