UNWIND $keys AS key
MATCH (p:Post {key: key})
WHERE p.links IS NOT NULL
RETURN key, p.source AS source, p.links AS links, p.story AS story, p.cast AS cast, p.wording AS wording;
