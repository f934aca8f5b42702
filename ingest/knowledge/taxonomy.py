"""Map a resource's DBpedia classes to its coarse kind and its fine type."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from cutline.core.records import Kind
from cutline.models.text import lexicon

# The nearest of these above a class gives its kind. They are no fine types: they say no more than the kind.
_ROOTS: dict[str, Kind] = {
    "Person": "Person",
    "Place": "Location",
    "Location": "Location",
    "Organisation": "Organization",
    "Organization": "Organization",
}
_UNINFORMATIVE = frozenset({"Thing", "Agent", "Unknown"})
# The ontology's upper classes, for a library that has not loaded it.
_UPPER = {
    **dict.fromkeys(("Artist", "Athlete", "Cleric", "Politician", "SportsManager", "Writer"), "Person"),
    **dict.fromkeys(("ArchitecturalStructure", "NaturalPlace", "PopulatedPlace"), "Place"),
    **dict.fromkeys(("Country", "Region", "Settlement"), "PopulatedPlace"),
    **dict.fromkeys(("City", "Town", "Village"), "Settlement"),
    **dict.fromkeys(("Building", "Infrastructure", "SportFacility", "Venue"), "ArchitecturalStructure"),
    **dict.fromkeys(("Company", "EducationalInstitution", "Group", "SportsTeam"), "Organisation"),
    **dict.fromkeys(("Event", "MeanOfTransportation", "Species", "Work"), "Thing"),
    "Band": "Group",
    "SocietalEvent": "Event",
}
_LAST_WORD = re.compile(r"[A-Z][a-z]+$")


class Taxonomy:
    def __init__(self, parents: Mapping[str, str]) -> None:
        self._has_ontology = bool(parents)
        # The ontology files characters under Person, but no camera has seen one.
        self._parents = {**_UPPER, **parents, "FictionalCharacter": "Thing"}
        self._known = {*self._parents, *self._parents.values(), *_ROOTS}

    def classify(self, classes: Iterable[str]) -> tuple[Kind | None, str | None]:
        """The kind that most of the classes imply, and the most specific class of that kind.

        A tie, such as a band that is also a musician, gives neither.
        """
        kinds = {name: self._kind(name) for name in sorted(set(classes) - _UNINFORMATIVE)}
        votes = Counter(filter(None, kinds.values())).most_common(2)
        if not votes or (len(votes) == 2 and votes[0][1] == votes[1][1]):
            return None, None
        kind = votes[0][0]
        matching = [name for name in kinds if kinds[name] in (kind, None) and name not in _ROOTS]
        return kind, max(matching, key=self._specificity, default=None)

    def _lineage(self, name: str) -> list[str]:
        lineage = [name]
        while (parent := self._parents.get(lineage[-1])) and parent not in lineage:
            lineage.append(parent)
        return lineage

    def _kind(self, name: str) -> Kind | None:
        if name in self._known:
            return next((_ROOTS[above] for above in self._lineage(name) if above in _ROOTS), "Miscellaneous")
        head = _LAST_WORD.search(name)
        return "Person" if head and lexicon.role_noun(head[0]) else None

    def _specificity(self, name: str) -> tuple[bool, int]:
        """A sort key. A class outside the ontology ranks lowest, or highest if none is loaded."""
        known = name in self._known
        return known == self._has_ontology, len(self._lineage(name) if known else name)
