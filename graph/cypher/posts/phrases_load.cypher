UNWIND $keys AS key
MATCH (p:Post {key: key})
WHERE p.phrases IS NOT NULL
RETURN key, p.phrases AS phrases;
