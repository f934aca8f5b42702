MATCH (e:Entity {id: $id})
RETURN e.id AS id, e.name AS name, e.kind AS kind, e.type AS type,
  COLLECT {
    MATCH (e)<-[:ALIAS_OF]-(a)
    OPTIONAL MATCH (r:Ruling {alias: a.key})
    WITH a, r, COUNT { MATCH (a)<-[:USES]-(p) RETURN DISTINCT p } AS uses
    RETURN {key: a.key, reading: a.reading, uses: uses, merged: r.merged} ORDER BY uses DESC, a.key
  } AS aliases;
