UNWIND $keys AS key
MATCH (p:Post {key: key})
RETURN key, COUNT { (p)--() } AS edges;
