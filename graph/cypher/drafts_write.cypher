// A draft is a property and nothing more: it never feeds the graph.
UNWIND $rows AS row
MATCH (p:Post {key: row[0]})
SET p.draft = row[1];
