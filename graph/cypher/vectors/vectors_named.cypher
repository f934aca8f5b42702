// The library's entity of this name, or else the knowledge base's resource.
CALL () {
  MATCH (:Alias {key: $key})-[of:ALIAS_OF]->(n)
  RETURN n, CASE WHEN of.main THEN -2 ELSE -1 END AS rank
  UNION ALL
  MATCH (:Label {key: $key})-[labels:LABELS]->(r)
  OPTIONAL MATCH (e:Entity)-[:SAME_AS]->(r)
  RETURN coalesce(e, r) AS n, labels.rank AS rank
}
RETURN elementId(n) AS node, n.embedding AS vector
ORDER BY rank, n.id
LIMIT 1;
