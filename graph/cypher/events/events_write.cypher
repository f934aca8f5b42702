UNWIND $events AS row
MERGE (e:Event {id: row.id})
SET e = row;

UNWIND $members AS row
MATCH (p:Post {key: row[0]})
// With OR, Neo4j would scan the index of events for each post.
WHERE coalesce(p.event, '') <> row[1]
SET p.event = row[1];
