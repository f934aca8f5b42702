// A post that has been marked again meanwhile keeps its mark.
MATCH (p:Post {key: $key})
WHERE p.stale = $stale
REMOVE p.stale;
