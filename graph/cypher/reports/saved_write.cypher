MERGE (q:SavedQuery {name: $name})
ON CREATE SET q.cypher = $cypher, q.parameters = $parameters
FOREACH (_ IN CASE WHEN $replace THEN [1] ELSE [] END | SET q.cypher = $cypher, q.parameters = $parameters)
RETURN q.cypher = $cypher AND q.parameters = $parameters AS saved;
