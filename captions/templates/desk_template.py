"""Fills the gaps of a desk's template, and changes nothing else. A gap that cannot be filled stays."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from cutline.captions.gather.neighbours import Context
from cutline.captions.gather.roster_members import code_key, code_texts, members_for
from cutline.captions.gather.style import Introduction
from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.captions.mask import Mask
from cutline.captions.templates.from_left import has_positions, in_picture_order, with_true_positions
from cutline.captions.templates.introductions import introduce_all
from cutline.captions.templates.parse import STAND_INS, slot_types
from cutline.captions.templates.slots import SlotFiller
from cutline.captions.templates.variables import value_of
from cutline.captions.text.name_frames import framed
from cutline.captions.text.people_lists import Group, ListedPerson
from cutline.captions.text.sentence import Edit, Mark, Sentence, series
from cutline.captions.text.us_states import split_place
from cutline.captions.weigh.match_teams import AGAINST, side_of
from cutline.captions.weigh.scored_names import Scored
from cutline.core.records import Kind
from cutline.core.spelling import squash
from cutline.ingest.text.placeholders import Gap, find_gaps
from cutline.ingest.text.wire_wrapping import dateline_end
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import state_at

LONGEST_TEMPLATE = 2_000
_TYPE_OF_FIELD = {"name": "person", "caption": "person", "opponent": "team"}
_AFTER_WORD = {"at": "venue", "in": "city", "against": "opponent"}
_GIVE = {
    "venue": "--venue",
    "event": "--event",
    "city": "--city",
    "team": "--team",
    "opponent": "--team",
    "date": "--taken",
}
_AFTER_PERSON = re.compile(
    r"(?:\x01|\b[A-Z][\w'’-]+ [A-Z][\w'’-]+|\(\w{1,3}\)|#\d+(?: of (?:the )?[^,:;]{1,40})?),? $"
)


@dataclass(frozen=True)
class FilledTemplate:
    """A filled template and its doubts. `action` is the span where the action's words are, or are to go."""

    text: str
    doubts: tuple[str, ...]
    action: tuple[int, int] | None


def template_of(context: Context) -> str | None:
    """The photo's template: its batch's, or else its own description if that has gaps.

    A batch description may also begin with "during", and leave the rest to be typed in front of it.
    """
    photo, own = context.photo, context.photo.post.description or ""
    if photo.post.batch.template or len(own) > LONGEST_TEMPLATE:
        return photo.post.batch.template
    if photo.source.unfilled:
        return own
    start = dateline_end(own)
    return (
        f"{own[:start]}<<caption>> {own[start:].lstrip()}"
        if context.stamped and own[start:].lstrip().startswith("during ")
        else None
    )


@dataclass(frozen=True)
class TemplateFiller:
    """Fills one template for one photo. `values` are the photo's own, by field or variable."""

    text: str
    photo: LinkedPost
    graph: GraphReader
    chooser: SlotFiller
    mask: Mask
    style: Introduction
    values: Mapping[str, str]

    def fill(self, action: str | None, instead: Mapping[str, str] | None = None) -> FilledTemplate:
        """Fill the gaps, with a doubt for each that stays. `instead` maps a gap's value to other words."""
        text, position, doubts, span = "", 0, list(self._doubts()), None
        for gap in self._gaps:
            value = self._value(gap)
            value = value and (instead or {}).get(value, value)
            value = None if value and self.mask.forbids(value) else value
            if gap.field == "action" or (gap.field == "caption" and value):
                value = " ".join(filter(None, [value, action])) or None
            text += self.text[position : gap.start]
            if not value:
                doubts.append(_unfilled_doubt(gap, len(self.people)))
            is_opening = not text.strip() or text.endswith((". ", ": "))
            text += (
                (value[0].upper() + value[1:] if is_opening and gap.field in ("name", "caption") else value)
                if value
                else _unfilled_text(gap)
            )
            if gap.field in ("action", "caption") and not span and (value or gap.field == "action"):
                span = len(text) - len(action or ("" if value else _unfilled_text(gap))), len(text)
            position = gap.end
        return FilledTemplate(text + self.text[position:], tuple(dict.fromkeys(doubts)), span)

    @cached_property
    def people(self) -> list[Scored]:
        written = [
            one for one in self.chooser.names.cast if one in self._coded or one.entity.name in self.text
        ]
        return [*written, *(one for cast in self._casts.values() for one in cast)]

    @cached_property
    def _gaps(self) -> list[Gap]:
        """The template's gaps with their fields. A blank's or a marker's follows from the words around it."""
        gaps: list[Gap] = []
        masked, position = "", 0
        for gap in find_gaps(self.text, in_template=bool(self.photo.post.batch.template)):
            masked += self.text[position : gap.start]
            if gap.form == "code" and not (self._replacement(gap) or self._wearers(gap) or masked.strip()):
                gap = replace(
                    gap, field="name"
                )  # The photo's own people can stand in for an unknown first code.
            elif gap.field == "team" and AGAINST.search(masked):
                gap = replace(gap, field="opponent")
            if gap.form in ("blank", "marker", "aside") and gap.field in (None, "caption"):
                gap = replace(gap, field=_field_between(masked[-80:], self.text[gap.end :]))
            elif gap.form == "slot" and self._type(gap)[0] == "Person" and not gap.field:
                gap = replace(gap, field="name")
            is_person = gap.field in ("name", "number") or (gap.form == "code" and self._wearers(gap))
            masked, position = masked + ("\1" if is_person else "Xx"), gap.end
            gaps.append(gap)
        return gaps

    def _type(self, gap: Gap) -> tuple[Kind | None, str | None]:
        types, key = slot_types(self.graph.types), squash(gap.text.partition(":")[0])
        if gap.field not in (None, "team", "event", "venue", "city", *_TYPE_OF_FIELD) or (
            gap.form == "code" and not gap.field
        ):
            return None, None
        return types.get(key) or types.get(_TYPE_OF_FIELD.get(gap.field or "", gap.field or ""), (None, None))

    @cached_property
    def _slots(self) -> tuple[Sentence, dict[Gap, Mark]]:
        """The template with a stand-in name in each gap that asks for a name, and each such gap's mark."""
        typed = [(gap, kind, fine) for gap in self._gaps for kind, fine in [self._type(gap)] if kind]
        sentence = Sentence(self.text).edit(
            Edit(gap.start, gap.end, Sentence.name(STAND_INS[kind], kind, None, fine))
            for gap, kind, fine in typed
        )
        return sentence, {gap: mark for (gap, _, _), mark in zip(typed, sentence.marks, strict=True)}

    @cached_property
    def _casts(self) -> dict[Gap, list[Scored]]:
        """The people for each gap: one each, in the picture's order, and any left over in the first."""
        names, (sentence, marks) = self.chooser.names, self._slots
        gaps = [gap for gap, mark in marks.items() if mark.kind == "Person"]
        if not gaps:
            return {}
        several = marks[gaps[0]].fine == "People" or gaps[0].field == "caption"
        free = [
            one
            for one in names.cast
            if one not in self._coded
            and one.entity.name not in self.text
            and (one.required or several or one.entity.id not in names.shortlist)
        ]
        first = max(len(free) - len(gaps), 0) + 1
        casts = [free[:first], *(free[at : at + 1] for at in range(first, first + len(gaps) - 1))]
        return dict(zip(gaps, in_picture_order(casts, sentence, names), strict=True))

    @cached_property
    def _things(self) -> dict[Gap, str]:
        """The entity for each gap that is not a person's, chosen by QCV. A repeated field gets one value."""
        sentence, marks = self._slots
        first: dict[object, Gap] = {}
        wanted = [gap for gap, mark in marks.items() if mark.kind != "Person" and gap.field != "opponent"]
        owners = {
            gap: first.setdefault(gap.field if gap.field not in (None, "team") else gap, gap)
            for gap in wanted
        }
        people = [marks[gap] for gap in self._casts]
        asked = replace(
            sentence,
            marks=tuple(
                sorted((*people, *(marks[gap] for gap in first.values())), key=lambda one: one.start)
            ),
        )
        chosen = self.chooser.choose(
            asked, [Group((ListedPerson(one, one.start, one.end),)) for one in people]
        )
        return {gap: entity for gap, owner in owners.items() if (entity := chosen.get(marks[owner]))}

    @cached_property
    def _coded(self) -> list[Scored]:
        names = {squash(one) for gap in self._gaps if gap.form == "code" for one, _ in self._wearers(gap)}
        return [one for one in self.chooser.names.cast if squash(one.entity.name) in names]

    def _wearers(self, gap: Gap) -> list[tuple[str, tuple[str, ...]]]:
        members = members_for(self.graph.rosters, self.photo.post)
        found = {
            one.name: one.cells or (one.name,)
            for one in members
            if code_key(gap.code) in map(code_key, one.codes)
        }
        return list(found.items())

    def _replacement(self, gap: Gap) -> tuple[str, ...]:
        return code_texts(self.graph.rosters, self.photo.post).get(code_key(gap.code), ())

    def _value(self, gap: Gap) -> str | None:
        names = self.chooser.names
        if gap.form == "code" and not gap.field:
            return self._code_value(gap)
        if gap in self._casts:
            return self._introduced(gap) if self._casts[gap] else None
        if gap.field in ("number", "position"):
            people = self._nearest(gap)
            value = (
                (people[0].number if gap.field == "number" else people[0].role) if len(people) == 1 else None
            )
        elif gap.field == "team" and (self._casts or self.people):
            own = {side_of(one, names) or next(iter(one.teams), "") for one in self._nearest(gap)}
            value = self._named(gap, own.pop()) if len(own) == 1 else None
        elif gap.field == "opponent":
            ours = {side_of(one, names) for one in next(filter(None, self._casts.values()), self.people)}
            teams = [one for one in names.sides if one not in ours and names.admits(one)]
            value = self._named(gap, teams[0]) if len(teams) == 1 else None
        else:
            value = self._place(gap) or self._named(gap, self._things.get(gap, ""))
        return value_of(gap, {**self.values, **({gap.field or squash(gap.text): value} if value else {})})

    def _code_value(self, gap: Gap) -> str | None:
        """A code's replacement, as in Photo Mechanic: the first column, or the one that "#2" asks for."""
        admitted = {squash(one.entity.name) for one in self._coded}
        wearers = [cells for name, cells in self._wearers(gap) if squash(name) in admitted]
        cells = wearers[0] if len(wearers) == 1 else self._replacement(gap)
        column = int(gap.text[1:-1].partition("#")[2] or 1)
        return next(iter(cells[column - 1 : column]), None)

    def _place(self, gap: Gap) -> str | None:
        """The venue, city or state for a gap. The photo's own fields are printed as they were typed."""
        post, names = self.photo.post, self.chooser.names
        if any(
            one.barred == "it is excluded" and one.candidate.own and one.entity.kind == "Location"
            for one in names.scored.values()
        ):
            return None
        city, state = split_place(post.city or "")
        if gap.field == "state":
            regions = [one.entity.name for one in names.accepted if one.use == "Region"]
            there = state_at(post.lat, post.lon) if post.lat is not None and post.lon is not None else None
            return post.state or state or there or (regions[0] if len(regions) == 1 else None)
        has_state = any(one.field == "state" for one in self._gaps)
        return {"venue": post.venue, "city": city if has_state else post.city}.get(gap.field or "")

    def _named(self, gap: Gap, identifier: str) -> str | None:
        if not self.chooser.names.admits(identifier):
            return None
        entity = self.chooser.names.scored[identifier].entity
        takes_article = gap.form == "slot" and re.search(
            r"\b(?:at|in|of|for|during|against|on) $", self.text[: gap.start]
        )
        return "the " * bool(takes_article and framed(entity).text.startswith("the ")) + entity.name

    def _nearest(self, gap: Gap) -> Sequence[Scored]:
        nearest = min(self._casts, key=lambda one: abs(one.start - gap.start), default=None)
        return self._casts[nearest] if nearest else self.people

    def _introduced(self, gap: Gap) -> str:
        """The words for a gap's people, without a team, position or number that the template gives itself."""
        fields, style, people = {one.field for one in self._gaps}, self.style, self._casts[gap]
        before, after = self.text[: gap.start], self.text[gap.end :]
        is_described = re.search(r"(?:[>}]|\b[A-Z]\w+)(?:['’]s?)? (?:[a-z]+ )?$", before) or re.match(
            r" of\b", after
        )
        if is_described or fields & {"position", "number"} or lexicon.role_noun(["", *before.split()][-1]):
            plain = Introduction(
                "", "", *(("", "") if "number" in fields else (style.number_before, style.number_after))
            )
            bare = [replace(one, phrase=None, listed=True) for one in people]
            return introduce_all(bare, self.chooser.names, plain).text
        words = introduce_all(people, self.chooser.names, style).text
        return words if re.match(r" \w| [X<{]", after) else words.removesuffix(",")

    def _doubts(self) -> Iterator[str]:
        names, (sentence, marks) = self.chooser.names, self._slots
        for gap, people in self._casts.items():
            verb = re.match(r" ([a-z]+)\b", self.text[gap.end :])
            is_singular = (
                verb
                and (lemma := lexicon.verb_of(verb[1]))
                and verb[1] in (lexicon.inflect(lemma, "VBZ"), "is")
            )
            if people[1:] and is_singular:
                yield "the template is worded for one person, and this photo has several"
        yield from (f"no roster has the code {gap.text}" for gap in self._casts if gap.form == "code")
        if has_positions(sentence):
            named = sentence.edit(
                Edit(
                    marks[gap].start,
                    marks[gap].end,
                    series([Sentence.name("A", "Person", one.entity.id) for one in people]),
                )
                for gap, people in self._casts.items()
            )
            if with_true_positions(named, names.rows) != named:
                yield "the template says where people stand, and the picture does not show that"
        elif len([one for one in self._casts.values() if one]) > 1:
            yield "nothing says which person belongs in which gap"
        if self.people and re.search(r"\b(?:s?he|his|her)\b", self.text):
            yield "the template's pronoun may not be this person's"


def _field_between(before: str, after: str) -> str | None:
    """Infer a blank's field from the words around it. After a person, for example, it is their action."""
    if _AFTER_PERSON.search(before):
        return "action"
    if field := _AFTER_WORD.get(["", *re.sub(r"\bthe $", "", before).split()][-1]):
        return field
    if re.search(r"\b(?:during|of|on|for) (?:an? |the )?$", before):
        return None
    following = re.match(r" ([a-z]+)\b| [X<{\[]", after)
    has_verb = following and (
        not following[1]
        or (lexicon.verb_of(following[1]) and following[1] not in lexicon.function_words())
        or following[1] in ("is", "are", "and")
    )
    return "name" if has_verb or re.search(r"[a-z] $", before) else "caption"


def _unfilled_text(gap: Gap) -> str:
    """The text for an unfilled gap. Variables become plain words, and XXX, like a numeral, gets brackets."""
    if gap.form == "variable":
        return (
            f"[{gap.field or 'date'}]"
            if gap.field or re.search(r"(?i)d(?:ay|ow)|m(?:onth|n)|y(?:ea)?r", gap.text)
            else gap.text
        )
    return "[XXX]" if gap.text == "XXX" else gap.text


def _unfilled_doubt(gap: Gap, people: int) -> str:
    advice = f" (give {_GIVE[gap.field]})" if gap.field in _GIVE else ""
    if gap.field == "action":
        advice = (
            " (say which of them does what)"
            if people > 1
            else " (add an action keyword that Cutline knows, or a code)"
        )
    return f"nothing fills the gap {_unfilled_text(gap)}{advice}"
