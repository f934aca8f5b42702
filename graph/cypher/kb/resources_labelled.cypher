UNWIND $keys AS key
MATCH (:Label {key: key})-[l:LABELS]->(r:Resource)
RETURN DISTINCT r.id AS id, r.name AS name, l.rank AS rank, [(r)-[:INSTANCE_OF]->(c) | c.name] AS classes;
