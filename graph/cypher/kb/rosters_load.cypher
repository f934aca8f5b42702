MATCH (r:Roster)
RETURN r.key AS key, r.source AS source
ORDER BY r.key;
