UNWIND $resources AS row
MERGE (r:Resource {id: row[0]})
ON CREATE SET r.name = row[1];

UNWIND $labels AS row
MATCH (r:Resource {id: row[0]})
MERGE (l:Label {key: row[1]})
MERGE (l)-[labels:LABELS]->(r)
SET labels.rank = CASE WHEN labels.rank < row[2] THEN labels.rank ELSE row[2] END;

UNWIND $types AS row
MATCH (r:Resource {id: row[0]})
MERGE (c:Class {name: row[1]})
MERGE (r)-[:INSTANCE_OF]->(c);

UNWIND $facts AS row
MATCH (head:Resource {id: row[0]}), (tail:Resource {id: row[2]})
MERGE (head)-[:FACT {predicate: row[1]}]->(tail);

UNWIND $subclasses AS row
MERGE (child:Class {name: row[0]})
MERGE (parent:Class {name: row[1]})
MERGE (child)-[:SUBCLASS_OF]->(parent);

// Whatever this touches is left for the linker.
UNWIND $resources AS row
MATCH (:Resource {id: row[0]})<-[:LABELS]-(l)
MATCH (a:Alias {key: l.key})
SET a:Unweighed;
