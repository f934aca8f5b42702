MATCH (child:Class)-[:SUBCLASS_OF]->(parent)
RETURN child.name AS name, min(parent.name) AS parent;
