// Each statement leaves the aliases that it affects for the linker, and only where something is new.
UNWIND $resources AS row
WITH row WHERE NOT EXISTS { (:Resource {id: row[0]}) }
MERGE (r:Resource {id: row[0]})
SET r.name = row[1]
WITH r, row WHERE row[2] <> ''
MERGE (l:Label {key: row[2]})
MERGE (l)-[:LABELS {rank: 0}]->(r)
WITH row
MATCH (a:Alias {key: row[2]})
SET a:Unweighed;

// The dumps label a redirect like any page. It keeps no label, or it would hide its target.
UNWIND $redirects AS row
MERGE (r:Resource {id: row[0]})
SET r.name = row[1], r.redirect = true
WITH r
MATCH (r)<-[labels:LABELS]-(l)
DELETE labels
WITH l
MATCH (a:Alias {key: l.key})
SET a:Unweighed;

UNWIND $labels AS row
MATCH (r:Resource {id: row[0]})
WHERE r.redirect IS NULL
MERGE (l:Label {key: row[1]})
MERGE (l)-[labels:LABELS]->(r)
WITH row, labels WHERE labels.rank IS NULL OR labels.rank > row[2]
SET labels.rank = row[2]
WITH row
MATCH (a:Alias {key: row[1]})
SET a:Unweighed;

UNWIND $types AS row
MERGE (c:Class {name: row[0]})
WITH c, row
UNWIND row[1] AS id
MATCH (r:Resource {id: id})
WHERE NOT EXISTS { (r)-[:INSTANCE_OF]->(c) }
MERGE (r)-[:INSTANCE_OF]->(c)
WITH DISTINCT r
MATCH (r)<-[:LABELS]-(l)
MATCH (a:Alias {key: l.key})
SET a:Unweighed;

// Facts are read when a caption is drafted, so they need no linking.
UNWIND $facts AS row
MATCH (head:Resource {id: row[0]})
MATCH (tail:Resource {id: row[2]})
MERGE (head)-[:FACT {predicate: row[1]}]->(tail);

// A new class may change the type of anything that the knowledge base names.
UNWIND $subclasses AS row
MERGE (child:Class {name: row[0]})
MERGE (parent:Class {name: row[1]})
WITH child, parent WHERE NOT EXISTS { (child)-[:SUBCLASS_OF]->(parent) }
MERGE (child)-[:SUBCLASS_OF]->(parent)
WITH count(*) AS added WHERE added > 0
MATCH (a:Alias)
WHERE EXISTS { (:Label {key: a.key}) }
SET a:Unweighed;
