from query_cost import cost_of


def test_placing_posts_costs_no_more_when_others_have_been_placed(database):
    """Neo4j plans the statement once, while no post has an event, and keeps that plan."""

    def cost(keys):
        return cost_of(database, "events/events_write", events=[], members=[[key, "a"] for key in keys])

    keys = [str(at) for at in range(400)]
    with database.session() as session:
        session.run("UNWIND $keys AS key CREATE (:Post {key: key})", keys=keys).consume()
        session.run("CALL db.prepareForReplanning()").consume()
    first = cost(keys[:200])
    assert 0 < cost(keys[200:]) <= first
