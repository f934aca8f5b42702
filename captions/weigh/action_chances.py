"""What makes an action true of this frame, beyond its words: a keyword, the picture, or the same moment."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from cutline.captions.archive import Record
from cutline.captions.gather.context import Context
from cutline.captions.gather.keywords import ordinary_keywords
from cutline.captions.gather.offers import PhraseOffer
from cutline.captions.text.phrase import PEOPLE, Phrase, stems
from cutline.captions.text.tagging import in_noun_phrase
from cutline.captions.weigh.phrase_chances import Option
from cutline.core.spelling import squash
from cutline.models.text import lexicon
from cutline.models.text.wordnet import Sort, WordNet

_SPELLED = 0.95  # The keyword is the action's verb or its object.
_ASSOCIATED = 0.8  # The keyword goes with the action, in other words.
_PICTURED = 0.75
_BORNE_OUT = 0.3  # Enough to be offered as another wording.
_RULED_OUT = 0.15
_MOMENT_SECONDS = 60
_CLEAR = 0.8  # The share of the picture's preference that settles it.
_ALIKE = 0.8
_CLOSE = 0.5
_ONE_CAPTION = 0.55  # What a single caption says of its frame, where no picture shows another to be like it.
_RIVALS = 6
_SHOWN_WORDS = 10
_CONCRETE = ("person", "animal", "thing", "place")


def with_keywords(
    options: Sequence[Option], offers: Sequence[PhraseOffer], context: Context, wordnet: WordNet
) -> list[Option]:
    """Raise the actions that the photo's keywords stand for, and lower those that its facts speak against."""
    keywords = ordinary_keywords(context, wordnet)
    actions = [one for one in offers if one.phrase.part == "action" and one.record]
    result, cut = [], set()
    for option in options:
        offer = option.offer
        if option.phrase.part != "action" or option.ground == "burst":
            result.append(option)
        elif offer.origin == "keyword":
            result.append(replace(option, chance=_as_activity(option.phrase, context), ground="keyword"))
        elif offer.origin == "model":
            result.append(_as_modelled(option))
        else:
            shortest = id(offer) not in cut
            cut.add(id(offer))
            meant = [
                (_meant_by(text, sort, option, actions, context), text) for text, sort in keywords.items()
            ]
            chance, keyword = max(meant, default=(0.0, "")) if shortest else (0.0, "")
            if chance:
                phrase = _as_far_as_known(option, keyword, wordnet)
                result.append(
                    replace(option, phrase=phrase, chance=max(option.chance, chance), ground="keyword")
                )
            else:
                result.append(_vetoed(option, context))
    if any(one.ground == "keyword" and one.offer.source and one.chance >= _SPELLED for one in result):
        verbs = {one.phrase.key for one in result if one.ground == "keyword"}
        return [
            _capped(one)
            if one.phrase.part == "action" and one.ground != "burst" and one.phrase.key not in verbs
            else one
            for one in result
        ]
    return result


def rival_wordings(options: Sequence[Option]) -> dict[str, list[Option]]:
    """The actions that the picture is to choose among, under the words that it is shown."""
    if any(
        one.phrase.part == "action" and one.ground in ("burst", "keyword") and one.chance > _PICTURED
        for one in options
    ):
        return {}
    shortest: dict[int, Option] = {}
    for option in options:
        if option.phrase.part == "action" and option.offer.subject:
            shortest.setdefault(id(option.offer), option)
    rivals: dict[tuple[str, ...], list[Option]] = {}
    for option in sorted(shortest.values(), key=lambda one: not _looks_alike(one)):
        rivals.setdefault(option.phrase.key, []).append(option)
    alike = any(_looks_alike(one) for one in shortest.values())
    return {_shown(found[0]): found for found in list(rivals.values())[:_RIVALS]} if alike else {}


def with_picture(
    options: Sequence[Option],
    rivals: Mapping[str, Sequence[Option]],
    shares: Mapping[str, float],
    context: Context,
) -> list[Option]:
    """An action that the picture clearly prefers is raised, and one that it rejects is lowered."""
    share_of = {found[0].phrase.key: shares[text] for text, found in rivals.items() if text in shares}
    shortest = {id(one) for found in rivals.values() for one in found}
    result = []
    for option in options:
        share = share_of.get(option.phrase.key) if option.phrase.part == "action" else None
        if share is not None and share >= _CLEAR and id(option) in shortest and _looks_alike(option):
            raised = replace(option, chance=max(option.chance, _PICTURED), ground="picture")
            option = _vetoed(raised, context)
        elif share is not None and share < (1 - _CLEAR) / 10 and max(share_of.values()) >= _CLEAR:
            option = replace(option, chance=option.chance / 2)
        result.append(option)
    return result


def _looks_alike(option: Option) -> bool:
    if (source := option.offer.source) is None:
        return option.offer.borne_out
    return (source.look or 0) >= _ALIKE and source.closeness >= _CLOSE


def _shown(option: Option) -> str:
    """Without names, since the model would go by a name that it can read in the picture."""
    subject = [option.offer.subject.main] if option.offer.subject else []
    words = [*subject, *option.phrase.words[:_SHOWN_WORDS]]
    plain = [
        ("people" if one.is_plural else "a person") if one.tag == PEOPLE else one.text.split()[-1]
        for one in words
        if not (one.marks and one.spare)
    ]
    return " ".join(plain)


def _meant_by(
    keyword: str, sort: Sort | None, option: Option, actions: Sequence[PhraseOffer], context: Context
) -> float:
    """The chance of an action, by what the captions that carry a keyword say is happening."""
    key, phrase = squash(keyword), option.phrase
    carrying = [one for one in actions if one.record and key in one.record.tags]
    same = sum(one.phrase.key == phrase.key for one in carrying)
    peers = [one.record for one in context.peers.get(key, ())]
    spoken = sum(phrase.main.stems[0] in one.lead_stems for one in peers) if phrase.main.stems else 0
    if 2 * same < len(carrying) or 2 * spoken < len(peers):
        return 0.0
    if not context.is_particular(key):
        return 0.0
    verb = lexicon.verb_of(keyword) == phrase.main.lemma or stems(keyword) == phrase.main.stems
    if verb or (set(stems(keyword)) <= _object_stems(phrase) and sort not in _CONCRETE):
        return _SPELLED if carrying or verb or sort == "activity" else 0.0
    elsewhere = any(one.phrase.key == phrase.key for one in actions if one not in carrying)
    only = carrying and same == len(carrying) == len(peers) and not elsewhere
    akin = keyword[:4] == phrase.main.lemma[:4]
    return _ASSOCIATED if only and (akin or sort == "activity" or (same > 1 and len(actions) > same)) else 0.0


def _object_stems(action: Phrase) -> set[str]:
    """Of the verb's own object, or of what follows a preposition that it needs: "poses for a portrait"."""
    words = action.words[action.head + 1 :]
    words = words[1:] if words and words[0].tag in ("IN", "RP") else words
    return {stem for word in takewhile(in_noun_phrase, words) for stem in word.stems}


def _as_far_as_known(option: Option, keyword: str, wordnet: WordNet) -> Phrase:
    """ "Celebration" vouches for "celebrates", and not for "celebrates a try". A ball comes with its verb."""
    phrase, own = option.phrase, set(stems(keyword))
    rest = [word for word in phrase.words[phrase.head + 1 :] if word.is_noun and not word.marks]
    unknown = [word for word in rest if own.isdisjoint(word.stems) and wordnet.sort(word.text) != "thing"]
    agreed = len(option.witnesses) > 1 and all(phrase.stems <= one.lead_stems for one in option.witnesses)
    in_object = any(not own.isdisjoint(word.stems) for word in rest)
    return phrase.upto(phrase.head + 1) if unknown and not (agreed or in_object) else phrase


def _as_modelled(option: Option) -> Option:
    """Keywords can vouch for a trained model's words, and not for how it has put them together."""
    chance = min(max(option.chance, _BORNE_OUT * option.offer.borne_out), _PICTURED)
    return _unless_once(replace(option, chance=chance, ground="model"))


def _unless_once(option: Option) -> Option:
    return _capped(option) if option.phrase.main.lemma in lexicon.HAPPENS_ONCE else option


def _as_activity(phrase: Phrase, context: Context) -> float:
    """ "Rowing" may name the whole shoot's sport. Captions that carry it and say something else show that."""
    if not context.is_particular(key := squash(phrase.main.text)):
        return 0.0
    peers = [one.record for one in context.peers.get(key, ())]
    return _ASSOCIATED * (sum(phrase.stems <= one.lead_stems for one in peers) + 1) / (len(peers) + 1)


def _vetoed(option: Option, context: Context) -> Option:
    photo, source, phrase = context.photo, option.offer.record, option.phrase
    if source is None:
        return _unless_once(option)
    theirs = bool(phrase.stems & source.tag_stems - photo.tag_stems)
    once = phrase.main.lemma in lexicon.HAPPENS_ONCE and not _same_moment(photo, source)
    if theirs or once:
        return _capped(option)
    alone = len(option.witnesses) < 2 and not _looks_alike(option) and not _same_moment(photo, source)
    return replace(option, chance=min(option.chance, _ONE_CAPTION)) if alone else option


def _capped(option: Option) -> Option:
    return replace(option, chance=min(option.chance, _RULED_OUT))


def _same_moment(photo: Record, other: Record) -> bool:
    timed = all(one.post.taken and one.post.taken.precision == "second" for one in (photo, other))
    return timed and abs(photo.post.time - other.post.time) <= _MOMENT_SECONDS
