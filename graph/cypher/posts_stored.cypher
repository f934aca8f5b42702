UNWIND $keys AS key
MATCH (p:Post {key: key})
RETURN key, p.digest AS digest, p.source AS source;
