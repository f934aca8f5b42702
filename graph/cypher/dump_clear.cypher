MATCH ()-[r]->()
WITH r LIMIT $limit
DELETE r;

MATCH (n)
WHERE NOT n:Library AND NOT EXISTS { ()-[]->() }
WITH n LIMIT $limit
DELETE n;

RETURN COUNT { () } - 1 AS left;
