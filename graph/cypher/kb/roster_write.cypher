MATCH (:Roster {key: $key})-[u:USES]->(a:Alias)
SET a:Unweighed
DELETE u;

MERGE (r:Roster {key: $key})
SET r.name = $name, r.source = $source
WITH r
UNWIND $uses AS use
MERGE (a:Alias {key: use.alias})
SET a:Unweighed
CREATE (r)-[u:USES]->(a)
SET u = use.vote;
