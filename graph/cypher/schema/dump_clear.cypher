MATCH ()-[r]->()
WITH r LIMIT $limit
DELETE r;

MATCH (n)
WHERE NOT n:Library|Worker AND NOT EXISTS { ()-[]->() }
WITH n LIMIT $limit
DELETE n;

RETURN COUNT { () } - COUNT { (:Worker) } - 1 AS left;
