import random

from desk import post
from query_cost import hits

from cutline import Library
from cutline.graph.statements import statements
from cutline.models.text.spacy_tagger import SpacyTagger

POSTS = [
    post("a", ["splashdown"], "Pilot Victor J. Glover waves at Heron Quay."),
    post("b", ["splashdown"], "A diver greets astronaut Glover at Heron Quay."),
    post("c", ["splashdown", "#victorglover"]),
    post("d", ["regatta"], "Rower Anna Marsh meets coach Peter Marsh in Henley."),
    post("e", ["regatta"], "The crowd cheers for rower Marsh."),
]
DERIVED = """
    MATCH (a)-[r:MENTIONS|CO_OCCURS|NAMES|ALIAS_OF]->(e)
    RETURN [coalesce(a.id, a.key), type(r), e.id, e.name, e.type, toString(r.post IS NULL)] AS edge
    UNION ALL MATCH (e:Entity) RETURN [e.id] AS edge"""


def mentioned(desk, id):
    return set(desk.column("MATCH (:Post {id: $id})-[:MENTIONS]->(e {kind: 'Person'}) RETURN e.name", id=id))


def test_a_surname_a_full_name_and_a_hashtag_are_one_entity(desk):
    desk.load(*POSTS)
    assert mentioned(desk, "a") == mentioned(desk, "b") == {"Victor J. Glover"}
    assert desk.column("MATCH (:Hashtag {key: 'victorglover'})-[:NAMES]->(e) RETURN e.name") == [
        "Victor J. Glover"
    ]


def test_two_people_with_one_surname_stay_two_and_the_surname_alone_means_neither(desk):
    desk.load(*POSTS)
    assert mentioned(desk, "d") == {"Anna Marsh", "Peter Marsh"}
    assert mentioned(desk, "e") == {"Marsh"}


def test_other_middle_initials_make_another_person(desk):
    desk.load(
        post("a", ["club"], "Treasurer John A. Vane speaks."), post("b", ["club"], "Rower John B. Vane rows.")
    )
    assert (mentioned(desk, "a"), mentioned(desk, "b")) == ({"John A. Vane"}, {"John B. Vane"})


def test_loading_twice_changes_nothing(desk):
    desk.load(*POSTS)
    before = sorted(desk.column(DERIVED))
    assert desk.load(*POSTS).written == 0
    assert sorted(desk.column(DERIVED)) == before != []


def test_the_order_of_loading_does_not_matter(desk, empty_database):
    desk.load(*POSTS)
    at_once = sorted(desk.column(DERIVED))
    with empty_database.session() as session:
        session.run("MATCH (n) WHERE NOT n:Library DETACH DELETE n").consume()
    for one in random.Random(3).sample(POSTS, len(POSTS)):
        desk.load(one)
    assert sorted(desk.column(DERIVED)) == at_once


def test_a_changed_post_leaves_nothing_of_its_old_self(desk):
    desk.load(post("a", ["regatta"], "Rower Anna Marsh meets coach Peter Vane in Henley."))
    assert desk.load(post("a", ["rowing"], "Rower Anna Marsh rests in Oxford.")).written == 1
    assert sorted(desk.column("MATCH (e:Entity) RETURN e.name")) == ["Anna Marsh", "Oxford"]
    assert desk.column("MATCH ()-[c:CO_OCCURS]->() RETURN count(c)") == [1]
    assert desk.column("MATCH (h:Hashtag) RETURN h.key") == ["rowing"]


def test_two_files_may_use_one_id(desk):
    desk.load(post("1", ["regatta"]), file="spring.jsonl")
    desk.load(post("1", ["regatta"]), file="autumn.jsonl")
    assert desk.column("MATCH (p:Post) RETURN p.id") == ["1", "1"]


def test_a_knowledge_base_links_again_without_tagging(desk, monkeypatch):
    desk.load(post("a", ["gig"], "Fans wait for Anna Marsh in the rain."))
    types = desk.folder / "types.csv"
    types.write_text("entity,classes\nAnna_Marsh,\"{'Person', 'Cyclist'}\"\n")
    monkeypatch.delattr(SpacyTagger, "tag")
    with Library(desk.library.path) as library:
        library.load_knowledge(types)
    assert desk.column("MATCH (e:Entity)-[:SAME_AS]->() RETURN e.type") == ["Cyclist"]


def test_drafts_do_not_feed_the_graph(desk):
    desk.load(*POSTS)
    before = sorted(desk.column(DERIVED))
    assert "Glover" in desk.draft("c").caption
    assert sorted(desk.column(DERIVED)) == before


def test_the_cost_of_a_window_does_not_grow_with_the_history(desk, empty_database):
    def cost():
        [at] = desk.column("MATCH (p:Post {id: 'a'}) RETURN p.time")
        span = {"since": at - 3e5, "before": at, "at": at, "until": at + 3e5}
        with empty_database.session() as session:
            result = session.run(
                f"CYPHER replan=force PROFILE {statements('context/window')[0]}",
                tags=["regatta"],
                spans=[span],
                limit=40,
                accepted=False,
            )
            assert len(result.single()["posts"]) == 2
            return hits(result.consume().profile)

    # A new library's index is sampled while empty, which tempts the planner to scan all of it.
    desk.load(post("uncaptioned", ["regatta"], taken="1600-06-01"))
    with empty_database.session() as session:
        session.run("CALL db.prepareForReplanning()").consume()
    desk.load(
        post("a", ["regatta"], "Boats wait."), post("b", ["regatta"], "Boats race."), file="today.jsonl"
    )
    before = cost()
    old = (post(f"old{day}", ["regatta"], "Boats wait.", taken=f"{1700 + day}-06-01") for day in range(300))
    desk.load(*old, file="history.jsonl")
    assert cost() <= before + 2
