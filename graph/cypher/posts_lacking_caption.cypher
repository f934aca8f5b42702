UNWIND $keys AS key
MATCH (p:Post {key: key})
WHERE NOT p:Captioned
RETURN key;
