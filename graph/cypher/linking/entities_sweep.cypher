MATCH (e:Loose)
WITH e LIMIT $limit
REMOVE e:Loose
WITH e
CALL (e) {
  WITH e WHERE NOT (e)<-[:ALIAS_OF]-() AND NOT (e)<-[:MENTIONS|RELATED]-()
  DETACH DELETE e
}
RETURN count(*) AS done;
