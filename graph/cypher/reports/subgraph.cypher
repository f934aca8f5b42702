UNWIND $keys AS key
MATCH (p:Post {key: key})
RETURN key, p {.id, .title, .caption, .caption_state, .taken, .date_doubt, .owner, .url, .lat, .lon} AS post,
  [(p)-[:TAGGED]->(h) | {key: h.key, names: head([(h)-[:NAMES]->(e) | e {.id, .name, .kind, .type}])}] AS tags,
  [(p)-[:MENTIONS]->(e) | e {.id, .name, .kind, .type}] AS entities,
  COLLECT { MATCH (head)-[:CO_OCCURS {post: key}]->(tail) RETURN [head.id, tail.id] } AS pairs;
