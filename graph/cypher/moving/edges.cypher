MATCH ()-[r]->()
WHERE r.post CONTAINS $mark
RETURN elementId(r) AS id, {post: r.post} AS properties;
