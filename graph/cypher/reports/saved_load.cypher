MATCH (q:SavedQuery)
RETURN q.name AS name, q.cypher AS cypher, q.parameters AS parameters
ORDER BY toLower(name);
