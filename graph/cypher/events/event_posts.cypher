MATCH (p:Post {event: $event})
RETURN p.key AS key
ORDER BY p.time, key;
