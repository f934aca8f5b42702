MATCH (n)
WHERE NOT n:Library|Job|Chunk|Worker
RETURN elementId(n) AS id, labels(n) AS labels, properties(n) AS properties;
