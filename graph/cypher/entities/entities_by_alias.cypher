UNWIND $keys AS key
CALL (key) {
  MATCH (:Alias {key: key})-[:ALIAS_OF]->(e) RETURN e
  UNION
  MATCH (e:Entity {id: key}) RETURN e
  UNION
  MATCH (:Label {key: key})-[:LABELS]->()<-[:SAME_AS]-(e) RETURN e
}
RETURN key, e.id AS id, e.kind AS kind
ORDER BY NOT EXISTS { (:Alias {key: key})-[:ALIAS_OF {main: true}]->(e) }, id;
