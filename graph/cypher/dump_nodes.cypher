MATCH (n)
WHERE NOT n:Library
RETURN elementId(n) AS id, labels(n) AS labels, properties(n) AS properties;
