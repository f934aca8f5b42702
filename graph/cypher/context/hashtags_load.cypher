UNWIND $keys AS key
MATCH (h:Hashtag {key: key})
RETURN key, COUNT { (h)<-[:TAGGED]-() } AS posts, head([(h)-[:NAMES]->(e) | e.id]) AS entity;
