// The posts that name it or are tagged with it: how many on each day, and a page of them, the latest first.
MATCH (e:Entity {id: $id})
CALL (e) {
  MATCH (e)<-[:MENTIONS]-(p) RETURN p
  UNION
  MATCH (e)<-[:ALIAS_OF]-()<-[:USES]-(p:Post) WHERE e.id IN p.links RETURN p
  UNION
  MATCH (e)<-[:NAMES]-(h)<-[:TAGGED]-(p:Post)
  WHERE NOT EXISTS { (p)-[:USES]->(:Alias {key: h.key}) } OR EXISTS { (:Keyword {key: h.key}) }
  RETURN p
}
WITH p, p.time AS time ORDER BY time DESC
WITH collect(p) AS posts, collect(time) AS times
RETURN times, [p IN posts[$skip..$skip + $limit] | p.key] AS keys;
