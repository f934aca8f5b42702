// The words of a name may come in any order, as in "Vane, Ada".
CALL () {
  MATCH (e:Entity) WHERE e.id CONTAINS $longest AND all(word IN $words WHERE e.id CONTAINS word) RETURN e
  UNION
  MATCH (a:Alias) WHERE $key <> '' AND a.key CONTAINS $longest AND all(word IN $words WHERE a.key CONTAINS word)
  MATCH (a)-[:ALIAS_OF]->(e) RETURN e
}
WITH e WHERE ($kind IS NULL OR e.kind = $kind) AND NOT EXISTS { (e)<-[:ALIAS_OF {namesake: 0}]-() }
WITH e, COUNT { (e)<-[:MENTIONS]-() } AS mentions
ORDER BY e.id <> $key, NOT e.id CONTAINS $key, mentions DESC, e.id SKIP $skip LIMIT $limit
RETURN e.id AS id, e.name AS name, e.kind AS kind, e.type AS type, mentions,
  COUNT { MATCH (e)<-[:NAMES]-()<-[:TAGGED]-(p) RETURN DISTINCT p } AS tagged;
