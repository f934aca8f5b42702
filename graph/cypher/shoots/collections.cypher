MATCH (p:Post)
WHERE p.collection IS NOT NULL
RETURN DISTINCT p.collection AS collection;
