MATCH (a:Alias)
WHERE a.key > $after
WITH a ORDER BY a.key LIMIT $limit
SET a:Unweighed
RETURN max(a.key) AS last;
