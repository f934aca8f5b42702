UNWIND $keys AS key
MATCH (p:Post {key: key})
MATCH (s:Shoot {key: p.collection})
WHERE s.wording IS NOT NULL
RETURN key, s.wording AS wording;
