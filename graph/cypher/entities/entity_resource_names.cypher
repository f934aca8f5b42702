MATCH (:Entity {id: $id})-[:SAME_AS]->(r)
WHERE r.name IS NOT NULL
RETURN r.name AS name;
