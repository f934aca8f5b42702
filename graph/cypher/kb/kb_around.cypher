// What the knowledge base says of the resources that these words label.
UNWIND $keys AS key
MATCH (:Label {key: key})-[labels:LABELS]->(r)
WITH key, r ORDER BY labels.rank, r.id
WITH key, head(collect(r)) AS r
CALL (r) {
  MATCH (r)-[link:FACT|INSTANCE_OF]->(other)
  RETURN coalesce(link.predicate, 'type') AS predicate, coalesce(other.id, other.name) AS other
  ORDER BY predicate, other
  LIMIT $limit
}
RETURN key, predicate, other;
