"""Amends the weighed names with the picture's evidence. What people have stated is never overruled."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from cutline.captions.gather.candidates import Candidate
from cutline.captions.gather.neighbours import Context, Neighbour
from cutline.captions.gather.picture_evidence import COMPANY, SIGNS, PictureEvidence, PictureReading
from cutline.captions.gather.roster_members import are_together, role_of
from cutline.captions.graph_reader import GraphReader
from cutline.captions.mask import Mask
from cutline.captions.recognition.name_order import region_sightings, with_picture_order
from cutline.captions.recognition.prominence import main_faces, main_figures, ranked
from cutline.captions.weigh.name_probabilities import threshold_for
from cutline.captions.weigh.scored_names import Names, Scored
from cutline.core.records import Member
from cutline.core.spelling import squash
from cutline.models.logistic import log_odds, probability

_LEAST = {"number": 0.5, "text": 0.6, "face": 0.7}  # The chance from which a person is printed.
_LEAST_OTHER = 0.28
_CLOSEST = 3
_OFFERED = 0.08
_CONTEXT = 0.4  # The weight of the context's log-odds beside a face's.
_FAR = 0.05  # The chance of somebody whom the context does not offer.
_USUAL, _MOST = 0.25, 0.6  # And of one whom it does. To be mentioned that week is not yet to be shown.
_SUBJECT = 0.8  # Of the main person's prominence.
_NOT_SEEN = "the faces in the picture are other people's"


class SeenNames:
    def __init__(self, graph: GraphReader, mask: Mask, boldness: float, roster_only: bool) -> None:
        self._graph, self._mask, self._boldness, self._roster_only = graph, mask, boldness, roster_only

    def amended(self, names: Names, view: PictureReading, context: Context, rostered: set[str]) -> Names:
        """The names with the picture's evidence applied. `rostered` has the keys of the rosters' names."""
        marked = list(region_sightings(context.photo, names))
        if not (marked or view.sightings or view.strangers):
            return names
        scored = dict(names.scored)
        seen: dict[str, list[PictureEvidence]] = {}
        for one in (*marked, *_not_overruled(view.sightings, marked, names)):
            seen.setdefault(one.entity.id, []).append(one)
        for identifier, found in seen.items():
            scored[identifier] = self._weighed(scored.get(identifier), found, rostered)
        sure = _sure(scored, seen, names, view)
        for identifier, found in seen.items():
            scored[identifier] = _merged(scored[identifier], names.scored.get(identifier), identifier in sure)
            if identifier in sure and (member := next((one.member for one in found if one.member), None)):
                self._apply_roster(scored, identifier, member)
        for identifier in view.strangers & scored.keys() - seen.keys():
            scored[identifier] = replace(scored[identifier], absent=not _is_own(scored[identifier]))
        for identifier in _rest_of_group(scored, sure, names, view, context):
            candidate = scored[identifier].candidate
            scored[identifier] = replace(
                scored[identifier], candidate=replace(candidate, own=frozenset({COMPANY}))
            )
        names = _with_shortlist(replace(names, scored=scored), sure, view)
        return with_picture_order(
            replace(names, notes=(*names.notes, *_notes(names, view))), context.photo, view
        )

    def _weighed(self, known: Scored | None, found: Sequence[PictureEvidence], rostered: set[str]) -> Scored:
        """The name with its probability from the picture. Signs of different kinds count as independent."""
        entity, person = found[0].entity, found[0].entity.kind == "Person"
        chances: dict[str, float] = {}
        for one in found:
            chances[one.sign] = max(chances.get(one.sign, 0.0), _in_context(one, known))
        least = min(_LEAST.get(sign, 0.5) for sign in chances) if person else _LEAST_OTHER
        chance = 1 - math.prod(1 - one for one in chances.values())
        if known is None:
            peers = tuple(
                Neighbour(photo, {}, 0.0, frozenset(), None, False)
                for one in found
                for photo in one.like
                if one.sign == "face"
            )
            known = Scored(
                Candidate(entity, {}, frozenset(), peers), 0.0, 1.0, listed=squash(entity.name) in rostered
            )
            if self._mask.excludes(entity):
                known = replace(known, barred="it is excluded")
            elif self._roster_only and person and not known.listed:
                known = replace(known, barred="roster_only is set and no roster has this person")
        threshold = threshold_for(least, self._boldness)
        return replace(known, probability=min(chance, 0.99), threshold=threshold, seen=tuple(found))

    def _apply_roster(self, scored: dict[str, Scored], identifier: str, member: Member) -> None:
        """Give a person in `scored` the roster's role, team and number, and score the team too."""
        person = scored[identifier]
        ids = (
            self._graph.named([member.team], "Organization").get(squash(member.team), [])
            if member.team
            else []
        )
        scored[identifier] = replace(
            person,
            role=role_of(member) or person.role,
            teams=tuple(ids) or person.teams,
            number=member.codes[0],
            listed=True,
            phrase=member.phrase,
        )
        for team in self._graph.entities(ids).values():
            side = scored.get(team.id) or Scored(Candidate(team, {}, frozenset({"roster"}), ()), 0.0, 0.5)
            barred = "it is excluded" if self._mask.excludes(team) else side.barred
            scored[team.id] = replace(
                side, probability=max(side.probability, person.probability), barred=barred
            )


def _is_own(one: Scored | None) -> bool:
    return one is not None and (one.required or bool(one.candidate.own - SIGNS))


def _not_overruled(
    sightings: Sequence[PictureEvidence], marked: Sequence[PictureEvidence], names: Names
) -> Iterator[PictureEvidence]:
    """The sightings, less those that a named region, a keyword or an editor has given to somebody else."""
    for one in sightings:
        rivals = [other for other in sightings if other.box == one.box and other.entity != one.entity]
        stated = one.sign == "number" and any(_is_own(names.scored.get(other.entity.id)) for other in rivals)
        named = one.sign == "face" and any(other.box.meets(one.box) for other in marked)
        if not named and (not stated or _is_own(names.scored.get(one.entity.id))):
            yield one


def _in_context(sighting: PictureEvidence, known: Scored | None) -> float:
    """A sighting's chance, with a face's adjusted by how far that week's captions expect the person."""
    if sighting.sign != "face":
        return sighting.chance
    before = (
        min(max(known.probability, _USUAL), _MOST) if known and (known.near or known.candidate.own) else _FAR
    )
    odds = {"face": log_odds(sighting.chance), "context": log_odds(before) - log_odds(_USUAL)}
    return probability({"face": 1.0, "context": _CONTEXT}, odds)


def _sure(
    scored: Mapping[str, Scored],
    seen: Mapping[str, Sequence[PictureEvidence]],
    names: Names,
    view: PictureReading,
) -> set[str]:
    """The ids of the names that the picture is sure of. Two people matched to one body cancel out."""
    likely = {
        one for one in seen if not scored[one].barred and scored[one].probability >= scored[one].threshold
    }
    # Whoever has typed a frame's people has said whom it is of, and its other numbers are bystanders'.
    typed = any(one.entity.id not in names.shortlist and not one.required for one in names.cast)
    sure = set()
    for identifier in likely:
        own = [one for one in seen[identifier] if one.figure]
        rivals = [
            other
            for rival in likely - {identifier}
            for other in seen[rival]
            if any(
                (one.figure == other.figure and one.sign != other.sign and other.sign != "text")
                or (
                    one.box == other.box
                    and not (one.member and other.member and are_together([one.member, other.member]))
                )
                for one in own
            )
        ]
        bystander = typed and all(one.sign == "number" for one in seen[identifier])
        if _is_own(scored[identifier]) or not (rivals or bystander):
            sure.add(identifier)
    return sure


def _merged(now: Scored, before: Scored | None, sure: bool) -> Scored:
    """Merge a name's score with its score from the picture. A doubtful sighting adds or removes no name."""
    earlier = before.probability if before else 0.0
    if sure:
        signs = {
            one.sign
            for one in now.seen
            if one.sign in SIGNS and (now.is_person or not (before and before.accepted))
        }
        candidate = replace(now.candidate, own=now.candidate.own | signs)
        borrowed = now.is_person and not _is_own(before)
        return replace(
            now,
            candidate=candidate,
            probability=now.probability if borrowed else max(now.probability, earlier),
        )
    if before and (before.accepted or _is_own(before)):
        return replace(now, probability=earlier, threshold=before.threshold)
    return replace(now, probability=max(min(now.probability, 0.98 * now.threshold), earlier))


def _rest_of_group(
    scored: Mapping[str, Scored], sure: set[str], before: Names, view: PictureReading, context: Context
) -> set[str]:
    """The unrecognised rest of a group in a close caption, if half is recognised and the head count fits.

    Otherwise, to recognise two of a crew would drop the two whose heads are turned.
    """
    found = {one for one in sure if scored[one].is_person}
    if len(found) < 2 or before.cast or not all("face" in scored[one].candidate.own for one in found):
        return set()
    for other in (one.photo for one in context.neighbours[:_CLOSEST]):
        group = {one for one, mention in other.in_lead if mention.kind == "Person" and " " in mention.text}
        rest = group - found
        fits = (
            found < group
            and len(rest) <= len(found)
            and 0 <= len(main_figures(view.figures)) - len(group) <= 1
        )
        if fits and all(before.admits(one) and not scored[one].absent for one in rest):
            matched = {seen.box for one in group for seen in scored[one].seen if seen.sign == "face"}
            strange = any(
                one.vector is not None and one.box not in matched
                for one in main_faces(view.faces, view.figures)
            )
            return set() if strange else rest
    return set()


def _with_shortlist(names: Names, sure: set[str], view: PictureReading) -> Names:
    """Update the shortlist: recognised people leave it, and doubtful sightings join it.

    If every main person is recognised, the rest of the old shortlist are barred.
    """
    scored, people = dict(names.scored), {one for one in sure if names.scored[one].is_person}
    left = [one for one in names.shortlist if one not in people]
    singly = names.shown_singly
    if people.intersection(names.shortlist) and left:
        main = main_figures(view.figures)
        found = {one.figure for person in people for one in scored[person].seen}
        singly = singly or (bool(main) and len(main) < len(names.shortlist))
        if main and found.issuperset(main) and len(view.faces) <= len(people):
            scored |= {
                one: replace(scored[one], barred=_NOT_SEEN) for one in left if not scored[one].required
            }
            left = []
    cast = replace(names, shortlist=tuple(left), shown_singly=singly).cast
    offered = [
        identifier
        for identifier, one in scored.items()
        if one.is_person
        and one.seen
        and not (one.barred or one in cast or (one.accepted and not cast))
        and max(each.chance for each in one.seen) >= _OFFERED
    ]
    ordered = dict(sorted(scored.items(), key=lambda item: (-item[1].probability, item[0])))
    return replace(
        names, scored=ordered, shortlist=tuple(dict.fromkeys((*left, *offered))), shown_singly=singly
    )


def _notes(names: Names, view: PictureReading) -> list[str]:
    """Notes for the editor: why nobody is named, or that the main person or other faces are unnamed."""
    if not (cast := names.cast):
        offered = (names.scored[one] for one in names.shortlist)
        return list(
            dict.fromkeys(one.seen[0].reason for one in offered if one.seen and not one.candidate.own)
        )
    shares = ranked(view.figures)
    standing = [shares[seen.figure] for one in cast for seen in one.seen if seen.figure]
    aside = not any(map(_is_own, cast)) and max(standing, default=1) < _SUBJECT
    others = all(one.is_read for one in cast) and len(main_faces(view.faces, view.figures)) > len(cast)
    return ["the main person in the picture is not named"] * aside or [
        "other faces in the picture are not named"
    ] * others
