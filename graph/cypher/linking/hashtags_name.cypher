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
  OPTIONAL MATCH (decision:Keyword {key: h.key})
  OPTIONAL MATCH (decision)-[u:USES]->()-[sense:ALIAS_OF]->(decided)
  WHERE u.weight > 0 AND u.kind IN sense.kinds AND coalesce(sense.namesake, 0) = 0
  WITH CASE WHEN decision IS NULL THEN coalesce(spelled, stemmed) ELSE decided END AS e
  WHERE e IS NOT NULL
  CREATE (h)-[:NAMES]->(e)
}
RETURN count(*) AS done;
