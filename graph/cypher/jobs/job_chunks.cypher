MATCH (c:Chunk {job: $job})
WHERE c.state IS NOT NULL AND c.queue IS NOT NULL AND c.rank IS NOT NULL AND c.step = $step
RETURN c.key AS key, c.state AS state, c.rank AS rank, c.items AS items
ORDER BY rank, key;
