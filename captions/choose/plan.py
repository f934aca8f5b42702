"""The claims that have been chosen for one draft."""

from dataclasses import dataclass

from cutline.captions.choose.action import Action
from cutline.captions.text.sentence import Sentence
from cutline.captions.weigh.phrase_chances import Option
from cutline.captions.weigh.scored_names import Scored
from cutline.models.text import lexicon


@dataclass(frozen=True)
class Plan:
    """The subject is the `cast`, the `title` or a phrase. `others` are the actions that were not taken."""

    cast: tuple[Scored, ...] = ()
    title: Sentence | None = None
    subject: Option | None = None
    action: Action | None = None
    others: tuple[Action, ...] = ()
    companions: tuple[Scored, ...] = ()  # The photo's own ship or band, where somebody else is the subject.
    framing: Option | None = None
    opponent: Scored | None = None
    teams: tuple[Scored, ...] = ()  # Both sides, where the subject is on neither.
    stage: Option | None = None
    setting: tuple[Option, ...] = ()
    is_empty: bool = False  # It says nothing of what is to be seen.

    @property
    def lead(self) -> list[Option]:
        return [one for one in (self.subject, self.action and self.action.option) if one]

    @property
    def names_the_picture(self) -> bool:
        """Whether the subject is the photo itself, as in "a view of Leeds"."""
        return self.subject is not None and self.subject.phrase.main.lemma in lexicon.PICTURES

    @property
    def entities(self) -> set[str]:
        people = (*self.cast, *self.companions, *self.teams, *filter(None, [self.opponent]))
        found = {one.entity.id for one in people}.union(self.title.entities if self.title else ())
        return found.union(*(one.phrase.entities for one in (*self.lead, *self.setting)))
