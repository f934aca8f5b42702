UNWIND $ids AS id
MATCH (r:Resource {id: id})
WITH r, [(r)<-[:LABELS]-(l) | l] AS labels
DETACH DELETE r
WITH labels
UNWIND labels AS l
WITH DISTINCT l
CALL (l) {
  MATCH (a:Alias {key: l.key})
  SET a:Unweighed
}
WITH l WHERE NOT (l)-[:LABELS]->()
DELETE l;
