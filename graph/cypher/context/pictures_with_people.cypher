MATCH (p:Post)
WHERE p.image IS NOT NULL
  AND EXISTS { (p)-[:USES]->(:Alias)-[:ALIAS_OF]->(:Entity {kind: 'Person'}) }
RETURN p.key AS key
ORDER BY p.time DESC, key;
