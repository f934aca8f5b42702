UNWIND $keys AS key
MATCH (p:Post {key: key})
RETURN key, coalesce(p.links, []) AS links;
