"""The features of one photo that completion draws on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from cutline.captions.completion.corpus import Corpus, Floats
from cutline.captions.gather.style import Introduction
from cutline.captions.methods.method import Outcome
from cutline.captions.templates.introductions import introduce
from cutline.core.dates import DAY, Taken
from cutline.core.records import Member
from cutline.core.spelling import squash

# The kinds of the photo's own phrases.
KEYWORD, PERSON, NAME, FIELD, DRAFT = range(KINDS := 5)
# The ways in which the library's sentences are weighed for a photo. The last follows what has been typed.
WINDOW, ALIKE_AND_NEAR, ALIKE, NEAR, PICTURE, ANY, TYPED = range(CHANNELS := 7)
_LEAST_NAME = 0.02
_DRAFTED, _ROSTERED = 0.7, 0.2


@dataclass(frozen=True)
class OwnPhrase:
    text: str
    kind: int
    weight: float = 1.0
    is_seen: bool = False  # A vision model has had a part in it.


@dataclass(frozen=True)
class PhotoFeatures:
    """What completion knows of a photo.

    `closeness` is by the keys of nearby posts, and `embeddings` by the paths of their pictures.
    The captions with the lead key `hidden` are the photo's own, and count for nothing.
    """

    taken: Taken | None
    time: float
    owner: str | None
    tags: frozenset[str]
    phrases: Sequence[OwnPhrase]
    closeness: Mapping[str, float]
    embeddings: Mapping[str, float] = field(default_factory=dict)
    hidden: str | None = None


def photo_features(
    outcome: Outcome,
    style: Introduction,
    members: Sequence[Member],
    embeddings: Mapping[str, float],
    drafted: str | None,
) -> PhotoFeatures:
    """Collect a photo's features. `drafted` is its stored draft, which may tell what a model has seen."""
    photo, names = outcome.context.photo, outcome.names
    post = photo.post
    phrases = [OwnPhrase(tag.lstrip("#"), KEYWORD) for tag in post.keywords if squash(tag)]
    fields = (photo.source.title, post.event, post.venue, post.city, post.credit, *post.batch.teams)
    phrases += [OwnPhrase(text, FIELD) for text in fields if text]
    for one in (one for one in names.scored.values() if not one.barred and one.confidence > _LEAST_NAME):
        phrases.append(OwnPhrase(one.entity.name, PERSON if one.is_person else NAME, one.confidence))
        if one.is_person and one.accepted:
            phrases.append(OwnPhrase(introduce(one, names, style).text, DRAFT, one.confidence))
    phrases += [OwnPhrase(one.name, PERSON, _ROSTERED) for one in members]
    phrases += [OwnPhrase(one.sentence.text, DRAFT, one.chance) for one in outcome.drafts[:1]]
    phrases += (
        [OwnPhrase(drafted, DRAFT, _DRAFTED, True)] if drafted and drafted != outcome.caption.caption else []
    )
    closeness = {one.photo.post.key: one.closeness for one in outcome.context.neighbours}
    hidden = photo.lead_key if photo.source.text else None
    return PhotoFeatures(
        post.taken, post.time, post.owner, photo.tags, phrases, closeness, embeddings, hidden
    )


def sentence_weights(corpus: Corpus, features: PhotoFeatures) -> Floats:
    """A row for each of the library's sentences, with its weight in each channel."""
    weights = np.zeros((len(corpus.posts), CHANNELS), np.float32)
    for key, closeness in features.closeness.items():
        if key in corpus.post_numbers:
            weights[corpus.post_numbers[key], WINDOW] = closeness**3
    alike, gap = corpus.tag_likeness(features.tags), np.abs(corpus.times - features.time)
    own = np.array([post.owner == features.owner for post in corpus.posts], bool)
    weights[:, ALIKE] = alike**4
    weights[:, ALIKE_AND_NEAR] = alike**2 / (1 + gap / DAY)
    weights[:, NEAR] = np.where(own, 1, 0.1) / (1 + gap / 300)
    if features.embeddings:
        weights[:, PICTURE] = np.exp(
            25 * (np.array([features.embeddings.get(post.image or "", -1) for post in corpus.posts]) - 1)
        )
    weights[:, ANY] = 1
    weights[np.array([post.lead_key == features.hidden for post in corpus.posts], bool)] = 0
    return corpus.of_sentences(weights)
