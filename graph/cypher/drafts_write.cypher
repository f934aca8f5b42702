// A draft is a property and nothing more: it never feeds the graph.
MATCH (p:Post {key: $key})
WHERE NOT p:Captioned
SET p.draft = $row;
