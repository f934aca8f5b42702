import bz2
import gzip
from itertools import permutations

import pytest

from cutline.core.errors import CutlineError
from cutline.core.progress import silent
from cutline.ingest.knowledge import kb_loading
from cutline.ingest.knowledge.kb_loading import is_roster, kb_files, load_kb
from cutline.ingest.knowledge.taxonomy import Taxonomy

R, O = "http://dbpedia.org/resource/", "http://dbpedia.org/ontology/"  # noqa: E741
TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
ADA = f"{R}Ada_Van%C3%A9_(pitcher)"

DUMP = f"""# started
<{ADA}> <{LABEL}> "Ada Van\\u00e9 (pitcher)"@en .
<{ADA}> <http://xmlns.com/foaf/0.1/name> "Adelaide Vane"@en .
<{ADA}> <{O}wikiPageWikiLinkText> "Adelaide Vane"@en .
<{ADA}> <{O}wikiPageWikiLinkText> "Vane"@en .
<{ADA}> <{O}abstract> "She throws."@en .
<{ADA}> <{TYPE}> <{O}BaseballPlayer> .
<{ADA}> <{TYPE}> <http://schema.org/Person> .
<{ADA}> <{O}team> <{R}Harbour_Owls> .
<{ADA}> <{O}wikiPageWikiLink> <{R}Baseball> .
<{ADA}> <{O}careerStation> <{ADA}__1> .
"""
ONTOLOGY = f"""<?xml version="1.0"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
  xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns:owl="http://www.w3.org/2002/07/owl#">
  <owl:Class rdf:about="{O}Sailor"><rdfs:subClassOf rdf:resource="{O}Person"/>
    <rdfs:subClassOf rdf:resource="http://schema.org/Actor"/></owl:Class>
  <owl:Class rdf:about="{O}Holiday"><rdfs:subClassOf rdf:resource="http://www.w3.org/2002/07/owl#Thing"/></owl:Class>
</rdf:RDF>
"""


@pytest.fixture
def load(database, tmp_path):
    def load(*contents):
        files = [tmp_path / f"part{number}" for number in range(len(contents))]
        for file, content in zip(files, contents, strict=True):
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        problems = []
        load_kb(database, files, silent, problems.append)
        return problems

    return load


def run(database, query):
    with database.session() as session:
        return sorted(map(tuple, session.run(query).values()))


def edges(database):
    return run(
        database,
        "MATCH (a)-[r]->(b) RETURN coalesce(a.key, a.id, a.name), "
        "coalesce(r.predicate, toString(r.rank), type(r)), coalesce(b.id, b.name)",
    )


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress])
def test_a_dump_gives_names_types_and_relations(database, load, pack):
    assert load(pack(DUMP.encode())) == []
    ada = "Ada_Vané_(pitcher)"
    assert run(database, "MATCH (r:Resource) RETURN r.id, r.name") == [
        (ada, "Ada Vané"),
        ("Harbour_Owls", "Harbour Owls"),
    ]
    assert edges(database) == [
        (ada, "INSTANCE_OF", "BaseballPlayer"),
        (ada, "team", "Harbour_Owls"),
        ("adavane", "0", ada),
        ("adelaidevane", "1", ada),
        ("harbourowls", "0", "Harbour_Owls"),
        ("vane", "2", ada),
    ]


def test_only_what_is_new_is_left_for_the_linker(database, load):
    def touched(*contents):
        load(*contents)
        return [key for (key,) in run(database, "MATCH (a:Unweighed) REMOVE a:Unweighed RETURN a.key")]

    run(database, "UNWIND ['adavane', 'vane', 'harbourowls', 'other'] AS key CREATE (:Alias {key: key})")
    assert touched(DUMP) == ["adavane", "harbourowls", "vane"]
    assert touched("entity,classes\nHarbour_Owls,{'SportsTeam'}\n") == ["harbourowls"]
    assert touched(ONTOLOGY) == ["adavane", "harbourowls", "vane"]
    before = edges(database)
    assert touched(DUMP, ONTOLOGY) == []
    assert edges(database) == before


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_redirect_names_its_target_in_any_order(database, load, order):
    files = [
        f'<{R}The_Owls> <{LABEL}> "Those Owls"@en .\n',
        f"<{R}The_Owls> <{O}wikiPageRedirects> <{R}Harbour_Owls> .\n",
        f'<{R}Harbour_Owls> <{O}wikiPageWikiLinkText> "the Owls"@en .\n',
    ]
    assert load(*(files[at] for at in order)) == []
    assert edges(database) == [("harbourowls", "0", "Harbour_Owls"), ("theowls", "1", "Harbour_Owls")]


def test_wikidata_ids_are_mapped_though_the_mapping_comes_last(database, load):
    problems = load(
        "Q1\tteam\tQ2\nQ1\tteam\tQ3\n",
        "entity,classes\nQ1,\"{'Sailor', 'Person'}\"\nNowhere,set()\n",
        'entity,dbpedia\nQ1,Ada_Vane\nQ2,"Owls,_Quayside"\n',
    )
    assert [(problem.place, problem.cause[:19]) for problem in problems] == [
        ("line 2", "Q3 is a Wikidata id")
    ]
    assert edges(database) == [
        ("Ada_Vane", "INSTANCE_OF", "Person"),
        ("Ada_Vane", "INSTANCE_OF", "Sailor"),
        ("Ada_Vane", "team", "Owls,_Quayside"),
        ("adavane", "0", "Ada_Vane"),
        ("nowhere", "0", "Nowhere"),
        ("owlsquayside", "0", "Owls,_Quayside"),
    ]


def test_the_ontology_feeds_the_taxonomy(database, load):
    assert load(gzip.compress(ONTOLOGY.encode())) == []
    parents = {row["name"]: row["parent"] for row in database.read("kb/kb_classes")}
    assert parents == {"Sailor": "Person", "Holiday": "Thing"}
    assert Taxonomy(parents).classify(["Holiday"]) == ("Miscellaneous", "Holiday")


def test_turtle_with_prefixes_loads_up_to_its_first_error(database, load):
    (problem,) = load(
        f"@prefix r: <{R}> .\n@prefix o: <{O}> .\nr:Ada a o:Sailor ;\n o:team r:Owls .\nr:Tom ?\n"
    )
    assert problem.place == "line 5"
    assert ("Ada", "team", "Owls") in edges(database)


def test_bad_lines_are_reported_and_the_rest_loads(database, load):
    good = f"<{R}Ada> <{O}team> <{R}Owls> .\n".encode()
    bad = [
        f'<{R}Ada> <{LABEL}> "cut'.encode(),
        b"\xff",
        b"x" * 2_000_000,
        good.strip().replace(b"Ada", b"A" * 600),
    ]
    problems = load(good * 4 + b"\n".join(bad) + b"\n" + good.replace(b"Ada", b"Tom"))
    assert [problem.place for problem in problems] == ["line 5", "line 6", "line 7", "line 8"]
    for problem, cause in zip(problems, ("not valid RDF", "not UTF-8", "bytes", "characters"), strict=True):
        assert cause in problem.cause
    assert ("Tom", "team", "Owls") in edges(database)


def test_reports_are_capped(load):
    problems = load("Ada\tteam\tOwls\n" * 30 + "Ada\tteam\n" * 25)
    assert len(problems) == kb_loading.MAX_REPORTS + 1
    assert problems[-1].cause == "5 more bad lines were left out"


def test_a_cut_archive_keeps_its_beginning(database, load, monkeypatch):
    monkeypatch.setattr(kb_loading, "BATCH", 100)
    whole = gzip.compress("".join(f"Player_{number}\tteam\tOwls\n" for number in range(1000)).encode())
    (problem,) = load(whole[: len(whole) // 2])
    assert "damaged" in problem.cause
    assert 300 < run(database, "MATCH ()-[f:FACT]->() RETURN count(f)")[0][0] < 1000


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(b"Dear diary", mtime=0), "is not RDF"),
        ("<urn:a> <urn:b> <urn:c> .\n", "about a DBpedia resource"),
    ],
)
def test_a_file_with_nothing_to_load_says_so(load, content, cause):
    (problem,) = load(content)
    assert cause in problem.cause


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (DUMP, False),
        (ONTOLOGY, False),
        ("Ada_Vane\tteam\tHarbour_Owls\n", False),
        ("entity,classes\n", False),
        ("name,number\nAda Vane,7\n", True),
        ("name\trole\tteam\nZico\tforward\tOwls\n", True),
        ("h7\tAda Vane\tpitcher\n", True),
        ("h7\tZico\tforward\n", True),
    ],
)
def test_rosters_are_told_by_content(tmp_path, text, expected):
    (tmp_path / "file.txt").write_text(text, "utf-8")
    assert is_roster(tmp_path / "file.txt") is expected


def test_folders_are_expanded_without_their_paperwork(tmp_path):
    for name in ("b.ttl", "sub/a.txt", "README.md", "LICENSE", "licence.txt", ".DS_Store", ".git/config"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert kb_files([tmp_path, tmp_path / "b.ttl"]) == [tmp_path / "b.ttl", tmp_path / "sub/a.txt"]
    with pytest.raises(CutlineError, match="gone does not exist"):
        kb_files([tmp_path / "gone"])
