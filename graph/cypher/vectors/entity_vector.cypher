MATCH (e:Entity {id: $id})
WHERE e.embedding IS NOT NULL
RETURN elementId(e) AS node, e.embedding AS vector;
