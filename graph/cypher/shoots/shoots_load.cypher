MATCH (s:Shoot)
RETURN s.source AS source;
