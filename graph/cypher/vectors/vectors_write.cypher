UNWIND $entities AS row
MATCH (e:Entity {id: row[0]})
SET e:Embedded
WITH e, row
CALL db.create.setNodeVectorProperty(e, 'embedding', row[1]);

// A resource's vector goes to the entities that stand for it, and with none to the resource itself.
UNWIND $resources AS row
MATCH (r:Resource {id: row[0]})
OPTIONAL MATCH (e:Entity)-[:SAME_AS]->(r)
WITH coalesce(e, r) AS n, row
SET n:Embedded
WITH n, row
CALL db.create.setNodeVectorProperty(n, 'embedding', row[1]);
