"""Neo4j: the server, the schema and every Cypher statement. No other package runs one."""
