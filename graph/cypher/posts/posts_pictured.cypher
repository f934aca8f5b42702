UNWIND $keys AS key
MATCH (p:Post {key: key})
RETURN count(p.image) AS count;
