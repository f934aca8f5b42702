UNWIND $events AS row
MERGE (e:Event {id: row.id})
SET e = row;

UNWIND $members AS row
MATCH (p:Post {key: row[0]})
WHERE p.event IS NULL OR p.event <> row[1]
SET p.event = row[1];
