MATCH (p:Post)
WHERE p.key > $after AND p.sure IS NOT NULL
RETURN p.key AS key, p.draft AS draft
ORDER BY key LIMIT $limit;
