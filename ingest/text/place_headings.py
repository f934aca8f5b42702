"""Places as catalogues write them, each with the region that it lies in."""

import re
from dataclasses import replace

from cutline.core.records import FIRM_WEIGHT, SUBDIVISION, Mention
from cutline.core.spelling import squash
from cutline.ingest.text.headings import qualified
from cutline.ingest.text.known_names import KnownPlace, is_ordinary, region_named
from cutline.ingest.text.name_types import guess_type, head_word
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import place_type, regions_of
from cutline.models.text.wordnet import WordNet


def place_heading(text: str, wordnet: WordNet) -> list[Mention]:
    """The place and what it lies in, of "Butte (Mont.)", "Butte, Montana" or "Mines--Montana--Butte"."""
    if len(parts := SUBDIVISION.split(text)) > 1:
        first = next((at for at, part in enumerate(parts) if region_named(part, wordnet)), len(parts))
        names = [part for part in reversed(parts[first:]) if not _is_topic(part, wordnet)][:2]
    else:
        name, asides = qualified(text)
        names = [part.strip() for part in ",".join([name, *asides]).split(",")]
    # A river may run through several states: "Snake River (Wyo.-Wash.)".
    regions = [region_named(one, wordnet) for one in re.split(r"(?<=\.)-| and ", names[-1])] if names else []
    if not (1 < len(names) < 4 and regions[0] and all(name[:1].isupper() for name in names)):
        return []
    if len(names[0].split()) > 1 and (guess := guess_type(names[0].split())) and guess.kind != "Location":
        return []
    found = [] if regions[1:] else [_region(regions[0])]
    for name in reversed(names[:-1]):
        town = regions_of(name) & {one.alias for one in found}
        fine = "City" if town else place_type(name, 10**7) or lexicon.HEADS.get(head_word(name.split()) or "")
        fine = fine if fine and lexicon.KIND_OF_FINE[fine] == "Location" else "City"
        place = Mention(name, squash(name), "Location", "tag", fine=fine, weight=FIRM_WEIGHT)
        found.insert(0, replace(place, affiliation=found[0].alias if found else None))
    return found


def _region(place: KnownPlace) -> Mention:
    return Mention(place.name, squash(place.name), "Location", "tag", fine=place.fine, weight=FIRM_WEIGHT)


def _is_topic(part: str, wordnet: WordNet) -> bool:
    """Whether a heading's part is a topic, not a place. Topics have one capital, and places one a word."""
    words = part.split()
    named = bool(words) and words[-1].istitle() and not re.search(r"\d", part)
    return not named or (len(words) == 1 and is_ordinary(part, wordnet) and not place_type(part))
