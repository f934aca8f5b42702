"""A private Neo4j for each library: fetched, started and stopped on demand."""
