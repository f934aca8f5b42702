"""DBpedia's vocabulary: its names for things, and which of its triples are worth keeping."""

import re
from dataclasses import dataclass
from typing import Literal
from urllib.parse import unquote

MAX_NAME = 500  # Longer than any title, and shorter than the longest key that Neo4j can index.
_RESOURCE = re.compile(r"https?://(?:[\w-]+\.)?dbpedia\.org/resource/")
_ONTOLOGY = re.compile(r"https?://dbpedia\.org/ontology/([^/]+)")
_DISAMBIGUATOR = re.compile(r"(?<=\S) \([^()]*\)$")
# Wikipedia's own pages, and the numbered nodes that hold one stage of a career.
_NOT_A_THING = re.compile(r"^(?:Category|File|Template):|__\d+$")

_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_SUBCLASS = "http://www.w3.org/2000/01/rdf-schema#subClassOf"
_THING = "http://www.w3.org/2002/07/owl#Thing"
_NAMES = frozenset(
    {
        "http://www.w3.org/2000/01/rdf-schema#label",
        "http://xmlns.com/foaf/0.1/name",
        *(f"http://dbpedia.org/ontology/{name}" for name in ("alias", "birthName", "longName")),
    }
)


@dataclass(frozen=True, slots=True)
class RdfStatement:
    """One thing that a file says, of a resource or (for "subclass") of a class."""

    about: Literal["name", "anchor", "redirect", "type", "fact", "subclass"]
    subject: str
    value: str
    predicate: str = ""

    def __post_init__(self) -> None:
        names = (self.subject,) if self.about in ("name", "anchor") else (self.subject, self.value)
        if not all(0 < len(name) <= MAX_NAME for name in names):
            raise ValueError(f"a name is empty or longer than {MAX_NAME} characters")


def resource_id(written: str) -> str:
    """The decoded local name of a resource, given as its address or as that name."""
    return unquote(_RESOURCE.sub("", written.strip().removeprefix("<").removesuffix(">"))).replace(" ", "_")


def display_name(title: str) -> str:
    return _DISAMBIGUATOR.sub("", title.replace("_", " ").strip())


def ontology_name(iri: str) -> str | None:
    return found[1] if (found := _ONTOLOGY.fullmatch(iri)) else None


def is_dbpedia(iri: str) -> bool:
    return bool(_RESOURCE.match(iri) or _ONTOLOGY.match(iri))


def from_triple(subject: str, predicate: str, value: str, literal: bool) -> RdfStatement | None:
    """The name, type or relation that an RDF triple states. None for others, such as abstracts and links."""
    if predicate == _SUBCLASS:
        child, parent = ontology_name(subject), "Thing" if value == _THING else ontology_name(value)
        return RdfStatement("subclass", child, parent) if child and parent else None
    if not (head := _thing(subject)):
        return None
    relation = ontology_name(predicate)
    if literal:
        if relation == "wikiPageWikiLinkText":
            return RdfStatement("anchor", head, value)
        return RdfStatement("name", head, value) if predicate in _NAMES else None
    if predicate == _TYPE:
        return RdfStatement("type", head, name) if (name := ontology_name(value)) else None
    return related(head, relation, tail) if relation and (tail := _thing(value)) else None


def related(head: str, relation: str, tail: str) -> RdfStatement | None:
    if relation == "wikiPageRedirects":
        return RdfStatement("redirect", head, tail) if head != tail else None
    return None if relation.startswith("wikiPage") else RdfStatement("fact", head, tail, relation)


def _thing(iri: str) -> str | None:
    name = resource_id(iri) if _RESOURCE.match(iri) else ""
    return name if name and not _NOT_A_THING.search(name) else None
