MATCH (e:Entity)
RETURN e.type AS type, min(e.kind) AS kind;
