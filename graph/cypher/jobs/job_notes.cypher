MATCH (c:Chunk {job: $job})
WHERE c.state IS NOT NULL AND c.queue IS NOT NULL AND c.rank IS NOT NULL AND c[$kind] <> []
RETURN c[$kind] AS notes
ORDER BY c.turn, c.items IS NOT NULL, c.rank, c.key;
