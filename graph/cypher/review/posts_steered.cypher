UNWIND $keys AS key
MATCH (p:Post {key: key})
WHERE p.review IS NOT NULL
RETURN key, p.review AS review;
