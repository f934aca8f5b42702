MATCH (:Entity {id: $id})-[:SAME_AS]->(r)-[f:FACT]-(other)
WITH r, f, other LIMIT 500
OPTIONAL MATCH (known:Entity)-[:SAME_AS]->(other)
RETURN f.predicate AS predicate, startNode(f) = r AS outgoing, coalesce(known.name, other.name) AS name,
  known.id AS id
ORDER BY id IS NULL, NOT outgoing, predicate, name
LIMIT $limit;
