MATCH (h:Unnamed)
WITH h LIMIT $limit
REMOVE h:Unnamed
WITH h
CALL (h) {
  MATCH (h)-[names:NAMES]->()
  DELETE names
}
CALL (h) {
  OPTIONAL MATCH (:Alias {key: h.key})-[of:ALIAS_OF]->(spelled)
  WHERE coalesce(of.main, true)
  OPTIONAL MATCH (stemmed:Entity {id: h.key, kind: 'Person'})
  WITH coalesce(spelled, stemmed) AS e
  WHERE e IS NOT NULL
  CREATE (h)-[:NAMES]->(e)
}
RETURN count(*) AS done;
