MATCH (p:Post {collection: $collection})
WHERE p.image STARTS WITH $folder AND (p.caption_state IN ['accepted', 'edited'] OR p.sure >= $ready)
RETURN p.key AS key, p.digest AS digest
ORDER BY p.time, key;
