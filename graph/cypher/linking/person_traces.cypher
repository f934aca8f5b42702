// A person's spellings, and the posts that mean them by a surname alone.
MATCH (e:Entity {id: $id})
RETURN [(e)<-[:ALIAS_OF]-(a) | a.key] + [(e)-[:SAME_AS]->()<-[:LABELS {rank: 0}]-(l) | l.key] AS keys,
  COLLECT {
    MATCH (p:Post)-[:USES {surname: $surname}]->()
    WHERE $id IN p.links
    RETURN p.key AS key
    UNION
    // A surname that is also a word ("Coach Baker") has been read as a name of no known type.
    MATCH (p:Post)-[:USES]->(a:Alias)-[:ALIAS_OF]->(:Entity {type: 'Miscellaneous'})
    WHERE a.key ENDS WITH $surname AND EXISTS {
      MATCH (e)<-[:ALIAS_OF]-()<-[:USES]-(other:Post)
      WHERE abs(other.time - p.time) <= $half_window AND any(tag IN other.tags WHERE tag IN p.tags)
    }
    RETURN p.key AS key
  } AS posts;
