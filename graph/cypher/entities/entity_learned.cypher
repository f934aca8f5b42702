// What the library's own captions say of an entity, with their dates and the latest of them.
MATCH (e:Entity {id: $id})-[r:RELATED]-(other)
WITH r, other, startNode(r) = e AS outgoing ORDER BY r.time DESC, r.post
WITH r.predicate AS predicate, outgoing, other, count(DISTINCT r.story) AS captions, collect(r.post)[..$evidence] AS posts,
  collect(CASE WHEN r.time > $undated THEN r.post END) AS ordered
ORDER BY NOT outgoing, captions DESC, predicate, other.name LIMIT $limit
RETURN predicate, outgoing, other.name AS name, other.id AS id, captions,
  COLLECT { MATCH (p:Post {key: ordered[-1]}) RETURN p.taken }[0] AS first,
  COLLECT { MATCH (p:Post {key: ordered[0]}) RETURN p.taken }[0] AS last,
  COLLECT { UNWIND posts AS key MATCH (p:Post {key: key}) RETURN p {.ref, .id} } AS evidence;
