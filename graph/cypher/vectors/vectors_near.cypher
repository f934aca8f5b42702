// The index gives (1 + cosine) / 2. It searches better for a larger number.
CALL db.index.vector.queryNodes('embedding', $limit + 100, $vector) YIELD node, score
WHERE elementId(node) <> $node
RETURN node.name AS name,
  coalesce(node.type, head([(node)-[:INSTANCE_OF]->(c) | c.name])) AS type,
  round(2 * score - 1, 3) AS similarity,
  CASE WHEN node:Entity THEN node.id END AS id
ORDER BY score DESC, name
LIMIT $limit;
