MATCH (l:Label)
WHERE l.key > $after
RETURN l.key AS key
ORDER BY key
LIMIT $limit;
