MATCH (r:Roster {key: $key})
FOREACH (a IN [(r)-[:USES]->(a) | a] | SET a:Unweighed)
DETACH DELETE r;
