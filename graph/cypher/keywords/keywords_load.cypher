MATCH (k:Keyword)
RETURN k.key AS key, k.text AS text, k.meaning AS meaning,
  head([(k)-[u:USES]->(a) WHERE u.weight > 0 | [a.key, u.kind]]) AS name;
