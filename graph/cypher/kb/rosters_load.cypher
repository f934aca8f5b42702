MATCH (r:Roster)
RETURN r.source AS source
ORDER BY r.key;
