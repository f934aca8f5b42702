"""How much work Neo4j does for a statement, by its own count."""

from cutline.graph.statements import statements


def hits(plan):
    return plan["dbHits"] + sum(map(hits, plan.get("children", ())))


def cost_of(database, name, **parameters):
    with database.session() as session:
        return sum(
            hits(session.run(f"PROFILE {one}", parameters).consume().profile) for one in statements(name)
        )
