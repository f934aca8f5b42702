MATCH (p:Post {collection: $collection})
RETURN p.key AS key, p.id AS id, p.image AS image, coalesce(p.paths, []) AS paths, p.caption_state AS state
ORDER BY p.time, key;
