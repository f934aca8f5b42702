// A ref is a hash, so its order is a fixed shuffle.
MATCH (p:Post {collection: $collection})
WITH p ORDER BY p.ref LIMIT $limit
RETURN p.source AS source;
