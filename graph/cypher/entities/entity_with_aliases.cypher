MATCH (e:Entity {id: $id})
RETURN e.id AS id, e.name AS name, e.kind AS kind, e.type AS type,
  COLLECT {
    MATCH (e)<-[:ALIAS_OF]-(a)
    WITH a, COUNT { (a)<-[:USES]-() } AS uses
    RETURN {key: a.key, reading: a.reading, uses: uses} ORDER BY uses DESC, a.key
  } AS aliases;
