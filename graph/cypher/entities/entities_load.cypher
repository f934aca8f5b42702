UNWIND $ids AS id
MATCH (e:Entity {id: id})
RETURN id, e.name AS name, e.kind AS kind, e.fine AS fine, e.frame AS frame,
  e.aliases AS aliases,
  COLLECT {
    MATCH (e)-[:SAME_AS]->()-[f:FACT]->(team)
    WHERE e.kind = 'Person' AND f.predicate IN $memberships
    RETURN team.name ORDER BY team.name
  } AS teams;
