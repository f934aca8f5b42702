// What the captions nearest in time say of each entity. No entity is expanded, since it may be a hub.
UNWIND $ids AS id
CALL (id) {
  MATCH ()-[r:RELATED]->(tail)
  USING INDEX SEEK r:RELATED(head, time, post)
  WHERE r.head = id AND r.time >= $at AND r.post IS NOT NULL
  RETURN r, tail ORDER BY r.head, r.time, r.post LIMIT $limit
  UNION ALL
  MATCH ()-[r:RELATED]->(tail)
  USING INDEX SEEK r:RELATED(head, time, post)
  WHERE r.head = id AND r.time < $at AND r.post IS NOT NULL
  RETURN r, tail ORDER BY r.head DESC, r.time DESC, r.post DESC LIMIT $limit
}
WITH id, r, tail ORDER BY abs(r.time - $at), r.post, r.predicate, tail.name
RETURN id, collect([r.predicate, coalesce(tail.id, tail.name), r.post, r.story, r.time]) AS facts;
