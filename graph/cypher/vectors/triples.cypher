// A node is "r " and a resource's id, "e " and that of an entity with no resource, or "c " and a class.
MATCH (head:Resource)-[f:FACT]->(tail)
RETURN 'r ' + head.id AS head, f.predicate AS relation, 'r ' + tail.id AS tail
UNION ALL
MATCH (r:Resource)-[:INSTANCE_OF]->(c)
RETURN 'r ' + r.id AS head, $type AS relation, 'c ' + c.name AS tail
UNION ALL
MATCH (e:Entity)
UNWIND [e.kind, e.type] AS type
RETURN coalesce(head([(e)-[:SAME_AS]->(r) | 'r ' + r.id]), 'e ' + e.id) AS head, $type AS relation, 'c ' + type AS tail
UNION ALL
MATCH (e:Entity)
WITH e, coalesce(head([(e)-[:SAME_AS]->(r) | 'r ' + r.id]), 'e ' + e.id) AS head
CALL (e) {
  MATCH (e)-[:CO_OCCURS]-(other)
  WITH other, count(*) AS posts
  RETURN other ORDER BY posts DESC, other.id LIMIT $partners
}
RETURN head, $together AS relation, coalesce(head([(other)-[:SAME_AS]->(r) | 'r ' + r.id]), 'e ' + other.id) AS tail
UNION ALL
MATCH (e:Entity)-[r:RELATED]->(other)
WITH DISTINCT e, r.predicate AS relation, other
RETURN coalesce(head([(e)-[:SAME_AS]->(r) | 'r ' + r.id]), 'e ' + e.id) AS head, relation,
  coalesce(head([(other)-[:SAME_AS]->(r) | 'r ' + r.id]), 'e ' + other.id, 'c ' + other.name) AS tail;
