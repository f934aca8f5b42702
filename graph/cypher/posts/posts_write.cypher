// A changed post replaces its old self. The aliases it used and uses are left for the linker.
UNWIND $keys AS key
MATCH (:Post {key: key})-[u:USES]->(a:Alias)
SET a:Unweighed
DELETE u;

UNWIND $keys AS key
MATCH (:Post {key: key})-[t:TAGGED]->(h:Hashtag)
DELETE t
WITH DISTINCT h
WHERE NOT (h)<-[:TAGGED]-()
DETACH DELETE h;

UNWIND $posts AS row
MERGE (p:Post {key: row.key})
WITH p, row, coalesce(p.basis = row.properties.basis, false) AS same
// A draft is kept while its basis is, and awaits review until the post gains or changes its caption.
WITH p, row, same, p {.review, .event} AS kept,
  CASE WHEN same THEN p {.draft, .leans, .stale} ELSE {} END AS drafted,
  CASE WHEN same AND [coalesce(p.caption, ''), coalesce(p.caption_state, '')]
    = [coalesce(row.properties.caption, ''), coalesce(row.properties.caption_state, '')] THEN p.sure END AS sure
SET p = row.properties, p += kept, p += drafted, p.key = row.key, p.sure = sure, p:Unlinked
FOREACH (_ IN CASE WHEN same THEN [] ELSE [1] END | SET p:Unplaced REMOVE p:Leaning)
REMOVE p:Captioned
FOREACH (_ IN CASE WHEN row.captioned THEN [1] ELSE [] END | SET p:Captioned)
FOREACH (key IN row.twins | MERGE (t:Twin {key: key}) MERGE (t)-[:TWIN_OF]->(p));

// A post is reached by its number: Neo4j would count a variable that held all of it once for each of its tags.
UNWIND range(0, size($keys) - 1) AS at
MATCH (p:Post {key: $keys[at]})
UNWIND $tags[at] AS tag
MERGE (h:Hashtag {key: tag.key})
ON CREATE SET h:Unnamed
CREATE (p)-[:TAGGED {tag: tag.key, text: tag.text, post: $keys[at], written: $written[at]}]->(h);

UNWIND range(0, size($keys) - 1) AS at
MATCH (p:Post {key: $keys[at]})
UNWIND $uses[at] AS use
MERGE (a:Alias {key: use.alias})
SET a:Unweighed
CREATE (p)-[u:USES]->(a)
SET u = use.vote;
