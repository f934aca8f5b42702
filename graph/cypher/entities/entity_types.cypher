MATCH (e:Entity)
RETURN DISTINCT e.type AS type;
