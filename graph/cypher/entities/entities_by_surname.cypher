MATCH (:Alias {surname: $surname})-[:ALIAS_OF]->(e)
RETURN DISTINCT e.id AS id
ORDER BY id;
