"""Which of a table's headings, or of a record's names, holds which field of a post."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from cutline.core.spelling import squash

# Each field's headings, squashed, the surest first.
_HEADINGS = {
    "id": "id photoid imageid identifier objectid assetid accessionnumber accessionno objectnumber "
    "referencenumber referenceno refno reference ref catalognumber cataloguenumber catalogno catalogueno "
    "inventorynumber itemid itemnumber negativenumber photonumber photono imagenumber number no",
    "title": "title headline objectname phototitle imagetitle",
    "description": "description caption captionabstract imagedescription photodescription photocaption "
    "imagecaption cutline scopeandcontent desc",
    "tags": "tags keywords tag keyword hashtags subjects subject subjectterms subjectheadings",
    "people": "people personinimage personshown personsshown peopleshown persons person names who",
    "taken": "taken datetaken takenat takendate datetimeoriginal capturedate datecaptured capturetime "
    "photodate shootdate dateofphoto dateofphotograph datecreated creationdate date datetime dates when "
    "createdate timestamp",
    "year": "year",
    "month": "month",
    "day": "day",
    "time": "time timetaken",
    "lat": "lat latitude gpslatitude",
    "lon": "lon longitude lng long gpslongitude",
    "image": "image imagepath filepath sourcefile path imagefile imagefilename filename file photo picture",
    "event": "event eventname occasion",
    "venue": "venue sublocation location place",
    "city": "city town",
    "state": "state province provincestate",
    "country": "country",
    "credit": "credit creditline photocredit",
    "owner": "owner photographer creator author artist byline",
    "url": "url link sourceurl pageurl permalink imageurl",
    "license": "license licence rights copyright",
    "rating": "rating stars",
    "label": "label colourlabel colorlabel",
    "album": "album albums folder series",
}
FIELDS = tuple(_HEADINGS)
CONTENT = frozenset({"title", "description", "tags", "people", "image"})  # A list of photos has one of these.
AND = "+"  # It joins the headings that are mapped to one field.
LISTS = ("tags", "people")
_RANKED = {
    heading: (field, rank)
    for field, listed in _HEADINGS.items()
    for rank, heading in enumerate(listed.split())
}


@lru_cache(maxsize=4_096)
def _known(heading: str) -> tuple[str, int] | None:
    """A heading's field and rank, ignoring prefixes and suffixes: "dc:title", "Date (est.)", "Subject 2"."""
    parts = re.split(r"[(\[]", heading)[0].replace(":", ".").strip(" .*").split(".")
    cores = map(squash, (heading, "".join(parts[-2:]), parts[-1]))
    if known := next(filter(None, map(_RANKED.get, cores)), None):
        return known
    numbered = re.fullmatch(r"(.*[^\W\d_])[\W_]*\d\d?", heading)
    known = _known(numbered[1]) if numbered else None
    return known if known and known[0] in LISTS else None


def find_columns(headings: Sequence[str], mapped: Mapping[str, str]) -> dict[str, int]:
    """Each field's first column. A field mapped to a heading that is not there has none."""
    return {field: places[0] for field, places in all_columns(headings, mapped).items()}


def all_columns(headings: Sequence[str], mapped: Mapping[str, str]) -> dict[str, list[int]]:
    """Each field's columns: those that repeat its surest heading, and for `tags` all that hold keywords."""
    keys = [squash(heading[:200]) for heading in headings]
    columns = {}
    for field, name in mapped.items():
        wanted = [squash(one) for one in ([name] if squash(name) in keys else name.split(AND))]
        if name and set(wanted) <= set(keys):
            columns[field] = [at for one in wanted for at, key in enumerate(keys) if key == one]
    taken = {at for places in columns.values() for at in places}
    ranks: dict[str, int] = {}
    ranked = ((known, at) for at, heading in enumerate(headings) if (known := _known(heading[:200])))
    for (field, rank), at in sorted(ranked):
        if (
            field not in mapped
            and at not in taken
            and (ranks.setdefault(field, rank) == rank or field == "tags")
        ):
            columns.setdefault(field, []).append(at)
    return columns
