MATCH (head)-[r]->(tail)
RETURN type(r) AS type, elementId(head) AS head, elementId(tail) AS tail, properties(r) AS properties;
