MATCH (p:Post)
USING INDEX SEEK p:Post(shooter, time)
WHERE p.shooter = $shooter AND p.time >= $since AND p.time <= $until
RETURN p.key AS key
ORDER BY p.time, key
LIMIT $limit;
