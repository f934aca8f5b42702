"""What a sentence shows a name to be: "pitcher Joe Kelly", "the ferry Alma", "in Burke, Idaho"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from cutline.core.records import AGAINST_WEIGHT, FIRM_WEIGHT, IDLE_WEIGHT, Kind, Mention
from cutline.core.spelling import squash
from cutline.ingest.text.known_names import (
    KnownPlace,
    class_of,
    guess_known,
    is_fragment,
    is_ordinary,
    region_named,
)
from cutline.ingest.text.name_spans import DESCRIBING, NameWord, is_headline
from cutline.ingest.text.name_types import (
    Guess,
    bare,
    could_be_person,
    is_acronym,
    is_bare_surname,
    is_person_or_place,
    is_plain_given,
    is_plain_personal,
    is_role,
    shortens,
    small_town,
)
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import place_type, regions_of
from cutline.models.text.parse import Parse
from cutline.models.text.wordnet import WordNet

KINDS: dict[str, Kind] = {
    **dict.fromkeys(("PERSON", "PER"), "Person"),
    **dict.fromkeys(("GPE", "LOC", "FAC", "LOCATION"), "Location"),
    **dict.fromkeys(("ORG", "ORGANIZATION"), "Organization"),
}
_FINES = {"EVENT": "Event"}
_REGION_AFTER = re.compile(r",? ([A-Z][A-Za-z.]*+)(?: ([A-Z][a-z]++))?(?!['’-]| [A-Z][a-z])")
_TOWN = 50_000  # People. After "in", so large a town outweighs a word of the same spelling.
_RIDING = ("riding", "rides", "astride")
_OPPONENTS = ("vs", "v", "versus")


def is_placed(words: Sequence[NameWord], first: int) -> bool:
    return first > 0 and words[first - 1].text.lower() in ("at", "in", "inside", "near", "outside", "the")


def describes_role(before: Sequence[str]) -> bool:
    """Whether the last of these words belongs to the role that follows, as in "Mission Specialist"."""
    word = before[-1]
    head = lexicon.HEADS.get(bare(word))
    ends_name = head is not None and (head != "Event" or (len(before) > 1 and before[-2].istitle()))
    ordinary = lexicon.is_common(word) and not is_acronym(word) and not ends_name
    return is_role(word) or (ordinary and not word.endswith("s") and word[0].isupper())


@dataclass(frozen=True)
class NameInUse:
    """A name in its sentence: the words from `first` up to `last`. `previous` is the name before it."""

    parse: Parse
    words: Sequence[NameWord]
    first: int
    last: int
    previous: Mention | None
    wordnet: WordNet

    @property
    def start(self) -> int:
        return self.words[self.first].start

    @property
    def end(self) -> int:
        last = self.words[self.last - 1]
        return last.start + len(DESCRIBING.sub("", last.text))

    @cached_property
    def name(self) -> str:
        return self.parse.text[self.start : self.end]

    @cached_property
    def texts(self) -> list[str]:
        return [DESCRIBING.sub("", word.text) for word in self.words[self.first : self.last]]

    @cached_property
    def region(self) -> KnownPlace | None:
        """The state that the name abbreviates, usually after a town, or None."""
        before = self.previous
        follows = (
            before and before.kind != "Person" and self.parse.text[before.end : self.start] in (", ", " ")
        )
        short = follows or (self.name.endswith(".") and bare(self.name) in lexicon.SHORT_REGIONS)
        if not short or place_type(self.name) or self._modifies or len(self.name) > 6:
            return None
        # Letters after a name are a degree as often as a state.
        lettered = self.name.isupper() and squash(self.name) in lexicon.LETTERS
        unsure = (
            before is not None and before.kind != "Location" and (lettered or before.end + 1 == self.start)
        )
        # An address goes from the narrowest place to the widest, so these letters belong to the street.
        after = _REGION_AFTER.match(self.parse.text, self.end)
        if before and before.fine == "Facility" and after and place_type(after[1]) in ("City", "Region"):
            return None
        found = None if unsure else region_named(self.name, self.wordnet)
        return found if found and found.fine == "Region" else None

    @cached_property
    def role(self) -> Sequence[NameWord]:
        """The role and titles directly before it: "starting pitcher", "Lt. Col."."""
        words, index = self.words, self.first
        if not (self._before and could_be_person(self.texts)):
            return ()
        if not (is_role(self._before) or bare(self._before) in lexicon.LOOSE_ROLES):
            return ()
        index -= 1
        while index and words[index].joined and self.first - index < 4:
            word = words[index - 1]
            if word.text[0].isupper():
                belongs = words[index].text[0].isupper() and describes_role([word.text])
                belongs |= index == 1 and word.span < 0 and lexicon.is_common(word.text) and word.pos != "DET"
            else:
                after_name = index > 1 and words[index - 2].text[0].isupper() and word.joined
                belongs = word.tag in ("NN", "JJ") or (word.tag == "VBG" and after_name) or is_role(word.text)
            if not belongs or word.pos in ("ADP", "NUM", "SCONJ"):
                break
            index -= 1
        return words[index : self.first]

    @property
    def may_be_surname(self) -> bool:
        """Whether the name could be a surname, as in "Coach West", or "Hall" after Anna Hall is named."""
        return lexicon.is_surname(self.name) and self.name.istitle() and (bool(self.role) or self._is_bare)

    @cached_property
    def is_fragment(self) -> bool:
        return is_fragment(self.name, self.wordnet)

    def guess(self) -> Guess:
        spelled = guess_known(self.texts, self.wordnet)
        if spelled and is_person_or_place(self.texts) and is_placed(self.words, self.first):
            spelled = replace(spelled, weight=2)
        sure = spelled is not None and spelled.kind != "Person" and spelled.weight >= 2
        # "Mayor Jordan" is a person, and "rower Canada" and "coach Heron Park" are not.
        outweighed = sure and bool(
            self.texts[1:] or not (self._before.istitle() or lexicon.is_given_name(self.name))
        )
        if self.role and not (outweighed or is_acronym(self.name)):
            return Guess("Person", None, FIRM_WEIGHT)
        if self.is_fragment:
            return Guess("Miscellaneous", None, IDLE_WEIGHT)
        if self._before.lower() in _RIDING and not self._modifies:
            return Guess("Miscellaneous", None, FIRM_WEIGHT)
        if self._shortens_a_term():
            return Guess("Miscellaneous", None, AGAINST_WEIGHT)
        return self._by_class(spelled) or self._as_place(spelled) or self._by_tagger(spelled)

    @cached_property
    def _is_ordinary(self) -> bool:
        return is_ordinary(self.name, self.wordnet)

    @cached_property
    def _before(self) -> str:
        return self.words[self.first - 1].text if self.first and self.words[self.first].joined else ""

    @cached_property
    def _after(self) -> NameWord | None:
        return next((word for word in self.words[self.last : self.last + 1] if word.joined), None)

    @property
    def _modifies(self) -> bool:
        """Whether the name modifies a noun: "the Ayr ferry", "the Ayr 10k race"."""
        after = self._after
        return after is not None and (after.pos == "NOUN" or bool(re.match(r"\d+[a-z-]", after.text)))

    @cached_property
    def _follows_determiner(self) -> bool:
        return self._before.lower() in ("the", "its", "s") or self._before.endswith(("'s", "’s"))

    @cached_property
    def _is_bare(self) -> bool:
        """Whether it follows a verb or preposition with no article or noun, as only a name can."""
        before = self.words[self.first - 1] if self._before else None
        free = before is not None and before.text.islower() and before.pos in ("ADP", "VERB", "SCONJ")
        return free and not (self._modifies or self._follows_determiner or self._in_headline)

    @cached_property
    def _in_headline(self) -> bool:
        others = [word.text for word in (*self.words[: self.first], *self.words[self.last :])]
        return is_headline([word.text for word in self.words]) or not any(map(str.islower, others))

    def _shortens_a_term(self) -> bool:
        """Whether it is the acronym of a lower-case term, as in "high dynamic range (HDR)"."""
        if not (is_acronym(self.name) and self.parse.text[self.start - 1] == "("):
            return False
        before = [word.text for word in self.words[max(self.first - len(self.name), 0) : self.first]]
        return any(
            all(map(str.islower, before[at:])) and shortens(self.name, before[at:])
            for at in range(len(before))
        )

    def _by_class(self, spelled: Guess | None) -> Guess | None:
        """Guess the type from the noun before the name, or less surely the one after: "a Boeing aircraft"."""
        if spelled and spelled.fine == "Ship" and spelled.weight >= FIRM_WEIGHT:
            return spelled
        words, person = self.words, spelled is not None and spelled.kind == "Person" and spelled.weight > 1
        gap = self.parse.text[words[self.first - 1].end : self.start] if self.first else ""
        nouns = [word for word in words[max(self.first - 2, 0) : self.first] if word.text.islower()]
        if (
            nouns
            and nouns[-1] is words[self.first - 1]
            and nouns[-1].tag in ("NN", "NNP")
            and not self._modifies
        ):
            fine = class_of(" ".join(word.text for word in nouns), self.wordnet)
            quoted = gap in (' "', " “", " '", " ‘")
            adjacent = (
                gap == " "
                or quoted
                or (gap == ", " and fine == "Animal" and words[self.first - 2].tag == "PRP$")
            )
            doubtful = is_acronym(self.name) or (person and fine in ("Work", "Vehicle") and not quoted)
            headed = spelled is not None and spelled.fine in ("Facility", "Organization") and not quoted
            headed |= spelled is not None and spelled.fine == "HeavenlyBody" and nouns[-1].text == "satellite"
            if fine and adjacent and fine not in ("Equipment", "Mission") and not (doubtful or headed):
                return Guess.of(fine, FIRM_WEIGHT)
        following = [word for word in words[self.last : self.last + 2] if word.joined and word.text.islower()]
        if not (
            self._after
            and self._after.text.islower()
            and (self._follows_determiner or re.search(r"\d", self.name))
        ):
            return None
        fine = next(
            filter(None, (class_of(" ".join(w.text for w in following[:n]), self.wordnet) for n in (2, 1))),
            None,
        )
        if fine in (None, "Animal", "HeavenlyBody", "Work") or self._after.tag == "NNS":
            return None
        if spelled and spelled.fine == "HeavenlyBody":  # A rocket may be named after a planet.
            return Guess.of(fine, FIRM_WEIGHT) if self._after.text in ("rocket", "capsule") else None
        return None if (spelled and spelled.weight > 1) or is_acronym(self.name) else Guess.of(fine, 1.5)

    def _as_place(self, spelled: Guess | None) -> Guess | None:
        region = self._region_after()
        located = self._before in ("in", "near") and not self._modifies
        if region and not (spelled and spelled.fine in ("Region", "Country", "HeavenlyBody")):
            known = any(bare(region.name).replace(" ", "") == one for one in regions_of(self.name))
            if (
                known
                or spelled is None
                or (spelled.weight < 1 and spelled.kind != "Person")
                or (located and spelled.kind == "Person")
            ):
                plain = is_acronym(self.name) or re.search(r"\d", self.name) or len(self.texts) > 3
                return None if plain else Guess.of("City", FIRM_WEIGHT if known or located else 1.5)
        if spelled and spelled.kind == "Location" and (region or located):
            return replace(spelled, weight=FIRM_WEIGHT) if spelled.weight >= 2 else spelled
        if spelled and spelled.fine == "HeavenlyBody" and self._is_bare:
            return replace(spelled, weight=FIRM_WEIGHT)
        if spelled or not located or self._in_headline:
            return None
        venue = self.previous if self.previous and self.previous.fine == "Facility" else None
        holds = (
            venue
            and self.parse.text[venue.end : self.start] == " in "
            and self.name.replace(" ", "").isalpha()
        )
        if place_type(self.name, _TOWN) or (holds and not (self._is_ordinary or is_acronym(self.name))):
            return Guess.of("City", 0.9)
        return small_town(self.texts)

    def _region_after(self) -> KnownPlace | None:
        found = _REGION_AFTER.match(self.parse.text, self.end)
        if (
            not found
            or found[0][0] != ","
            or (found[1].isupper() and squash(found[1]) in lexicon.LETTERS and "." in found[1])
        ):
            return None
        spellings = (f"{found[1]} {found[2]}",) if found[2] else (found[1], found[1].removesuffix("."))
        return next(filter(None, (region_named(one, self.wordnet) for one in spellings)), None)

    def _by_tagger(self, spelled: Guess | None) -> Guess:
        spans = {word.span for word in self.words[self.first : self.last]}
        label = self.parse.spans[self.words[self.last - 1].span].label if -1 not in spans else ""
        seen, ordinary = KINDS.get(label, "Miscellaneous"), self._is_ordinary
        if seen == "Person" and (spelled is None or spelled.weight < 1) and self._may_be_person():
            return Guess("Person", None, 0.7)
        if spelled:
            return spelled
        if seen != "Location" and is_plain_personal(self.texts) and not self._modifies:
            return Guess("Person", None, 0.6)
        owns = self.parse.text.startswith(("'s ", "’s "), self.end)
        if owns and is_acronym(self.name):
            return Guess("Organization", None, 0.8)
        if self._before.lower() in ("aboard", "onboard") and not (self._modifies or owns):
            return Guess("Miscellaneous", None, 1.5)
        if rival := self._as_opponent():
            return rival
        if not self._shows_a_name(ordinary):
            return Guess("Miscellaneous", None, IDLE_WEIGHT)
        # The tagger takes most of what it does not know for an organisation.
        if (
            seen == "Person"
            or re.search(r"\d", self.name)
            or (ordinary and (seen == "Organization" or self.texts[1:]))
        ):
            return Guess("Miscellaneous", None, 0.3)
        return Guess(seen, _FINES.get(label), 0.5)

    def _as_opponent(self) -> Guess | None:
        """Guess the type of a name after "vs": a person if a person comes before, or else a team."""
        other = self.previous
        if not other or bare(self.parse.text[other.end : self.start].strip()) not in _OPPONENTS:
            return None
        if other.kind == "Person":
            return Guess("Person", None, 1) if could_be_person(self.texts) or self.texts[1:] else None
        return Guess.of("SportsTeam", 1) if other.fine == "SportsTeam" or not self._in_headline else None

    def _shows_a_name(self, ordinary: bool) -> bool:
        """Whether it is capitalised because it is a name, and not for a headline or a sentence's start."""
        if not ordinary:
            alone = self._in_headline or (not self.first and not (self._after and self._after.text.islower()))
            alone |= len(self.name) < 4 or self.parse.text[self.start - 1] == "("
            return not (alone and self.name.istitle() and self.name.isalpha())
        if (
            self._in_headline
            or self.texts[0].endswith("ly")
            or (self.texts[1:] and self.name.endswith("ing"))
        ):
            return False
        return (
            self._is_bare
            or (
                len(self.texts) > 1
                and not (self._before and self.words[self.first - 1].pos in ("NOUN", "NUM"))
            )
            or (self._follows_determiner and self.name.endswith("s") and not self._modifies)
        )

    def _may_be_person(self) -> bool:
        known = self.texts[1:] or lexicon.is_surname(self.name) or lexicon.is_given_name(self.name)
        modifies = self._modifies and not (self.texts[1:] and is_plain_given(self.texts[0]))
        nicknamed = len(self.texts) == 2 and is_bare_surname(self.texts[1]) and not self._follows_determiner
        return (
            bool(known)
            and (could_be_person(self.texts) or nicknamed)
            and not (is_acronym(self.name) or modifies)
        )
