// A person's spellings, and the posts that mean them by a surname alone.
MATCH (e:Entity {id: $id})
RETURN [(e)<-[:ALIAS_OF]-(a) | a.key] + [(e)-[:SAME_AS]->()<-[:LABELS {rank: 0}]-(l) | l.key] AS keys,
  COLLECT {
    MATCH (p:Post)-[:USES {surname: $surname}]->()
    WHERE $id IN p.links
    RETURN DISTINCT p.key
  } AS posts;
