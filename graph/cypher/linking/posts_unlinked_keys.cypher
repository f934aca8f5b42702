MATCH (p:Unlinked)
RETURN p.key AS key LIMIT $limit;
