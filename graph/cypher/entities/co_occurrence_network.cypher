// The commonest entities of some posts, each with the posts that name it.
// A hub has too many posts to read, so `ref`, a hash, picks a fair sample of them.
CALL () {
  MATCH (:Entity {id: $entity})<-[:MENTIONS]-(p) RETURN p
  UNION ALL
  MATCH (:Hashtag {key: $tag})<-[:TAGGED]-(p) WHERE $entity IS NULL RETURN p
  UNION ALL
  UNWIND CASE WHEN $entity IS NULL AND $tag IS NULL THEN [0] ELSE [] END AS _
  MATCH (p:Post) WHERE p.time >= $since AND p.time < $until AND EXISTS { (p)-[:MENTIONS]->() } RETURN p
}
WITH p WHERE p.time >= $since AND p.time < $until AND ($tag IS NULL OR $tag IN p.tags)
WITH p ORDER BY p.ref
WITH collect(p) AS found
WITH size(found) AS posts, found[..$sample] AS sample
CALL (sample) {
  UNWIND range(0, size(sample) - 1) AS at
  WITH at, sample[at] AS p
  MATCH (p)-[:MENTIONS]->(e)
  WITH e, collect(at) AS members
  WHERE $type IS NULL OR $type IN [toLower(e.kind), toLower(e.type)] OR e.id = $entity
  WITH e, members ORDER BY e.id <> $entity, size(members) DESC, e.id LIMIT $limit
  RETURN collect(e {.id, .name, .kind, .type, members: members}) AS entities
}
RETURN posts, size(sample) AS sampled, entities;
