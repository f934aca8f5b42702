// The entities that share a spelling with this one, itself included.
MATCH (:Entity {id: $id})<-[:ALIAS_OF]-()-[of:ALIAS_OF]->(e)
RETURN DISTINCT e.id AS id, e.name AS name, e.kind AS kind, e.type AS type, of.namesake AS namesake
UNION
MATCH (e:Entity {id: $id})<-[of:ALIAS_OF]-()
RETURN DISTINCT e.id AS id, e.name AS name, e.kind AS kind, e.type AS type, of.namesake AS namesake;
