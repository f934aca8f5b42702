MATCH (p:Post)
WHERE p.stale IS NOT NULL
RETURN p.key AS key, p.stale AS stale
ORDER BY p.sure, key
LIMIT $limit;
