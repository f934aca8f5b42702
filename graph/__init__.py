"""Neo4j: the server, the schema and every Cypher statement."""
