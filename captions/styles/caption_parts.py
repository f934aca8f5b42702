"""Splits a caption into its dateline, sentences, place, date and credit."""

import re
from dataclasses import dataclass

from cutline.captions.text.date_wording import DATE, is_full_date
from cutline.captions.text.grammar import cut, tidy
from cutline.captions.text.sentence import Sentence
from cutline.captions.text.us_states import is_state, state_pattern
from cutline.ingest.text.clean import sentences
from cutline.ingest.text.wire_wrapping import unwrapped
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import place_type

_NAME = r"(?:[A-Z][\w.'’-]*+ ){0,3}[A-Z][\w.'’-]*+"


@dataclass(frozen=True)
class Parts:
    """A caption's parts. `lead` is `first` without `date` (as written) or a place that `ends` it."""

    dateline: str
    first: str
    lead: str
    background: str
    credit: str
    date: str | None
    city: str | None
    state: str | None
    country: str | None
    ends: bool


def parts_of(caption: str, city: str | None = None) -> Parts:
    """Split a caption into its parts. `city` is the photo's own, which the gazetteer need not have."""
    dateline, body, credit = unwrapped(" ".join(caption.split()))
    first, *rest = sentences(body) or [""]
    lead = Sentence(first)
    date = next((one for one in DATE.finditer(first) if is_full_date(one[0])), None)
    if date:
        lead = tidy(lead.edit([cut(lead, *date.span())]))
    is_abbreviated = re.search(rf", {state_pattern()}$", lead.text)
    text = lead.text if is_abbreviated else lead.text.removesuffix(".")
    found = [
        one
        for one in _places(text)
        if one["city"] == city or one["state"] or place_type(one["city"]) == "City"
    ]
    place = found[-1] if found else None
    ends = bool(place and not text[place.end() :].strip(" ,."))
    country = place and place["country"]
    return Parts(
        dateline,
        first,
        text[: place.start()].rstrip(",") if place and ends else text,
        " ".join(rest),
        credit,
        date["date"] if date else None,
        place["city"] if place else None,
        place["state"] if place else None,
        country if country and not is_state(country) else None,
        ends,
    )


def photographer_in(credit: str) -> str | None:
    """The name after "by", or else the first that begins with a given name."""
    names = re.finditer(
        r"\b(?=([A-Z][\w'’]+(?: [A-Z]\.)?(?: [A-Z][\w'’]+(?:-[A-Z][a-z]+\b(?! [A-Z]))?)+))", credit
    )
    return next(
        (
            one[1]
            for one in names
            if credit[: one.start()].endswith("by ") or lexicon.is_given_name(one[1].split()[0])
        ),
        None,
    )


def dateline_place(dateline: str) -> re.Match[str] | None:
    """Match a dateline's place, skipping dates: group 1 is the town, and group 2 the state or country."""
    undated = re.sub(
        rf"(?i)\b(?:{'|'.join(one[:3] for one in lexicon.MONTHS)})[a-z]*\.? \d+|FILE",
        lambda found: "_" * len(found[0]),
        dateline,
    )
    return re.search(rf"\b({_NAME})(?:, ({_NAME}))?", undated)


def _places(text: str) -> list[re.Match[str]]:
    pattern = rf" in (?P<city>{_NAME})(?:, (?P<state>{state_pattern()}))?(?:, (?P<country>{_NAME}))?"
    short = re.compile(pattern.rpartition("(?:, ")[0] + "(?P<country>)")
    return [
        one
        if not one["country"] or one["country"] in ("U.S", "U.S.") or place_type(one["country"]) == "Country"
        else short.match(text, one.start()) or one
        for one in re.finditer(pattern, text)
    ]
