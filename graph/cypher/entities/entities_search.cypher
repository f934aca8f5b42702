CALL () {
  MATCH (e:Entity) WHERE e.id CONTAINS $key RETURN e
  UNION
  MATCH (a:Alias) WHERE $key <> '' AND a.key CONTAINS $key
  MATCH (a)-[:ALIAS_OF]->(e) RETURN e
}
WITH e WHERE ($kind IS NULL OR e.kind = $kind) AND NOT EXISTS { (e)<-[:ALIAS_OF {namesake: 0}]-() }
WITH e, COUNT { (e)<-[:MENTIONS]-() } AS mentions
ORDER BY e.id <> $key, mentions DESC, e.id SKIP $skip LIMIT $limit
RETURN e.id AS id, e.name AS name, e.kind AS kind, e.type AS type, mentions,
  COUNT { (e)<-[:NAMES]-()<-[:TAGGED]-() } AS tagged;
