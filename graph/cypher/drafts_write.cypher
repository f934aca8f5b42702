// A draft is a property and nothing more: it never feeds the graph.
MATCH (p:Post {key: $key})
SET p.draft = $row;
