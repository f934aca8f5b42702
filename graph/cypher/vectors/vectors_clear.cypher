MATCH (n:Embedded)
WITH n LIMIT $limit
REMOVE n:Embedded, n.embedding
RETURN count(*) AS done;
