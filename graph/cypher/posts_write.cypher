// A changed post replaces its old self. The aliases it used and uses are left for the linker.
UNWIND $posts AS row
MATCH (:Post {key: row.key})-[u:USES]->(a:Alias)
SET a:Unweighed
DELETE u;

UNWIND $posts AS row
MATCH (:Post {key: row.key})-[t:TAGGED]->(h:Hashtag)
DELETE t
WITH DISTINCT h
WHERE NOT (h)<-[:TAGGED]-()
DETACH DELETE h;

UNWIND $posts AS row
MERGE (p:Post {key: row.key})
WITH p, row, CASE WHEN p.basis = row.properties.basis THEN p.draft END AS draft
SET p = row.properties, p.key = row.key, p.draft = draft, p:Unlinked
REMOVE p:Captioned
FOREACH (_ IN CASE WHEN row.captioned THEN [1] ELSE [] END | SET p:Captioned)
WITH p, row
CALL (p, row) {
  UNWIND row.tags AS tag
  MERGE (h:Hashtag {key: tag.key})
  ON CREATE SET h:Unnamed
  CREATE (p)-[:TAGGED {tag: tag.key, text: tag.text, post: row.key, written: row.written}]->(h)
}
CALL (p, row) {
  UNWIND row.twins AS key
  MERGE (t:Twin {key: key})
  MERGE (t)-[:TWIN_OF]->(p)
}
CALL (p, row) {
  UNWIND row.uses AS use
  MERGE (a:Alias {key: use.alias})
  SET a:Unweighed
  CREATE (p)-[u:USES]->(a)
  SET u = use.vote
};
